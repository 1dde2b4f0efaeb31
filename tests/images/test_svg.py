"""SVG files, drawn by the real resvg."""

import base64
import gzip
from contextlib import closing
from urllib.parse import quote

import pytest

import foveal
from foveal.images.formats import open_document
from foveal.images.resolve import Original
from tests.website import png, website

TEAL = (0, 128, 128)
NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
WORDS = '<text x="20" y="50" font-family="No Such Font" font-size="18">Déjà paid: 4711</text>'


def svg(body, size='width="300" height="100"', namespaces=NAMESPACES):
    return f"<svg {namespaces} {size}>{body}</svg>"


def image(address, attribute="href"):
    return f'<image {attribute}="{address}" width="64" height="48"/>'


def drawn(markup):
    with closing(open_document(Original(markup.encode()))) as document:
        return document.view(1)


def colours(view):
    return {colour for _, colour in view.picture.image.getcolors(2**16)}


@pytest.mark.parametrize(
    "data",
    [
        svg(WORDS, namespaces="").encode("utf-8-sig"),
        svg(WORDS).encode("utf-16"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>\r\n<!-- {"licence " * 400} -->\r\n'
        f'<!DOCTYPE svg [<!ENTITY a "b">]>{svg(WORDS)}'.encode("latin-1"),
        gzip.compress(svg(WORDS).encode()),
    ],
    ids=["inline", "utf-16", "prologue", "svgz"],
)
def test_text_is_read_however_the_file_was_saved(data):
    assert foveal.analyze(data, mode="ocr").to_text() == "Déjà paid: 4711"


def test_html_labels_are_read():
    label = '<div xmlns="http://www.w3.org/1999/xhtml"><p>Check <b>stock</b><br/>Ship it</p></div>'
    markup = svg(f'<foreignObject x="40" y="20" width="200" height="48">{label}</foreignObject>')
    assert foveal.analyze(markup.encode(), mode="ocr").to_text() == "Check stock\nShip it"


def test_a_label_of_draw_io_is_whole_and_its_warning_is_not_drawn():
    feature = 'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"'
    markup = svg(
        f'<switch><foreignObject width="100%" height="100%" {feature}>'
        '<div xmlns="http://www.w3.org/1999/xhtml" style="width: 118px; white-space: normal">'
        "Check the payment and reserve stock</div></foreignObject>"
        '<text x="150" y="44" font-size="12px" text-anchor="middle">Check the...</text></switch>'
        f'<switch><g {feature}/><text x="20" y="90">Text is not SVG</text></switch>'
    )
    text = foveal.analyze(markup.encode(), mode="ocr").to_text()
    assert text == "Check the payment\nand reserve stock"


def test_a_wide_gamut_colour_gives_way_to_its_fallback():
    style = "fill:#008080;fill:color(display-p3 0.2 0.5 0.5);fill-opacity:1;"
    view = drawn(svg(f'<rect width="9" height="9" style="{style}"/>'))
    assert TEAL in colours(view) and not view.notes


@pytest.mark.parametrize(
    ("size", "pixels"),
    [
        ('width="100%" viewBox="-8 -8 400 100"', (800, 200)),
        ('width="3in" height="72pt"', (576, 192)),
        ('viewBox="0,0,24,24"', (512, 512)),
        ('width="900000" height="300"', (30_000, 10)),
    ],
)
def test_the_size_suits_ocr(size, pixels):
    assert drawn(svg("", size)).picture.image.size == pixels


@pytest.mark.parametrize(
    "body",
    [
        '<g style="--a: var(--b); --b: teal"><rect width="9" height="9" fill="var(--a)"/></g>',
        '<rect width="9" height="9" style="--a: var(--a); fill: var(--a, rgb(0, 128, 128))"/>',
        '<rect width="9" height="9" style="fill: light-dark(teal, var(--dark, red))"/>',
        "<style>:root { --a: teal } rect { fill: var(--a) } .dark { --a: red }</style>"
        '<rect width="9" height="9"/>',
    ],
    ids=["inherited", "fallback", "light-dark", "sheet"],
)
def test_css_variables_are_expanded(body):
    assert TEAL in colours(drawn(svg(body)))


def test_an_embedded_picture_is_drawn():
    view = drawn(svg(image(f"data:image/png;base64,{base64.b64encode(png()).decode()}")))
    assert TEAL in colours(view) and not view.notes


def test_no_file_or_url_is_loaded(tmp_path):
    (file := tmp_path / "private.png").write_bytes(png())
    with website() as site:
        body = [
            *(image(one) for one in (file, file.as_uri(), site.url)),
            image(file, "xlink:href"),
            image(f"data:image/svg+xml,{quote(svg(image(file)))}"),
            f'<filter id="f"><feImage href="{file}"/></filter>',
            '<rect width="64" height="48" fill="white" filter="url(#f)"/>',
            f'<style>@import url({site.url});</style><use href="{site.url}#a"/>',
        ]
        view = drawn(f'<!DOCTYPE svg SYSTEM "{site.url}">{svg("".join(body))}')
        assert not site.visits
    assert TEAL not in colours(view)
    assert view.notes == ("Pictures that the SVG only links to were not loaded (5).",)


def test_no_external_entity_is_loaded(tmp_path):
    (file := tmp_path / "private.txt").write_text("private")
    with pytest.raises(foveal.DamagedImageError, match="SVG"):
        drawn(f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{file.as_uri()}">]>{svg("<text>&e;</text>")}')


def test_a_drawing_has_a_time_limit(monkeypatch):
    monkeypatch.setattr("foveal.images.svg.SECONDS_FOR_A_DRAWING", 0)
    with pytest.raises(foveal.LimitError, match="seconds to draw"):
        drawn(svg(WORDS))


def test_each_bad_gzip_file_has_its_own_error(monkeypatch):
    packed = gzip.compress(svg(WORDS * 20).encode())
    with pytest.raises(foveal.DamagedImageError, match="damaged SVG"):
        foveal.analyze(packed[:-6])
    with pytest.raises(foveal.UnsupportedFormatError, match="an archive"):
        foveal.analyze(gzip.compress(b"some notes"))
    for module in ("formats", "limits"):
        monkeypatch.setattr(f"foveal.images.{module}.MAX_BYTES", 1000)
    with pytest.raises(foveal.LimitError, match="unpacked"):
        foveal.analyze(packed)
