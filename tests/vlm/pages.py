"""Inputs whose text is known to the character, and that need no OCR."""

from tests.pdfs import make_pdf, show

KEY = "sk-made-up-0123456789"


def page_of(*texts):
    pages = [show(text, 20, 50) for text in texts]
    return make_pdf(*pages, entries="/MediaBox [0 0 240 100]")


NOTICE = page_of("Order 4711 failed")
