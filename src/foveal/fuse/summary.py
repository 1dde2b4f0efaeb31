"""Writes the sentences that say what was read, and what was not examined."""

from collections import Counter
from collections.abc import Sequence

from foveal.render.omissions import count
from foveal.render.timeline import recordings
from foveal.schema.evidence import ImageInfo, Observation
from foveal.schema.request import Request
from foveal.schema.vlm_response import VlmResponse

_SOURCES = {"ocr": "by OCR", "pdf": "from the PDF's text layer", "vlm": "from a model"}
_MODELS_WORD = "Answer, description and object names are the model's word, unless confirmed."
_COUNTED = ("change", "defect", "chart", "diagram", "table", "control", "code", "object")


def summarise(images: Sequence[ImageInfo], observations: Sequence[Observation]) -> str:
    """Return a summary of the images, with a count of their text lines and elements."""
    if len(images) == 1:
        subject = f"A {images[0].width}x{images[0].height} {'page' if images[0].page else 'image'}"
    else:
        subject = f"{len(images)} {'pages' if all(one.page for one in images) else 'images'}"
    texts = [seen for seen in observations if seen.kind == "text"]
    if (seconds := images[0].duration) and len(recordings(images)[0]) == len(images):
        size, frames = f"{images[0].width}x{images[0].height}", count(len(images), "key frame")
        unread = "" if texts else " No text was read in them."
        return f"A {size} recording of {seconds:.1f} s, with {frames}.{unread}"
    if not texts:
        return f"{subject}. No text was read.{_structure(observations)}"
    lines = len({_line_of(seen) for seen in texts})
    sources = dict.fromkeys(_SOURCES.get(seen.source, "from the pixels") for seen in texts)
    text = f"{lines} line{'s' * (lines != 1)} of text, {' and '.join(sources)}"
    return f"{subject} with {text}.{_structure(observations)}"


def _structure(observations: Sequence[Observation]) -> str:
    measured = [seen for seen in observations if seen.source in ("pixels", "detector")]
    kinds = Counter[str]("control" if seen.role else seen.kind for seen in measured)
    found = [f"{kinds[kind]} {kind}{'s' * (kinds[kind] > 1)}" for kind in _COUNTED if kinds[kind]]
    return f" Found: {', '.join(found)}." if found else ""


def not_possible(request: Request, page_counts: Sequence[int]) -> list[str]:
    """Return notes on what the mode promises and this request does not allow."""
    if request.mode == "locate" and not request.instruction:
        return ["Nothing was searched for. Say what to find in the instruction (--prompt)."]
    if request.mode != "compare":
        return []
    if sum(page_counts) < 2:
        return ["Nothing was compared. Give two images: the earlier, then the later."]
    if len(page_counts) == 2 and len(set(page_counts)) == 2:
        return [f"The files differ in length. Past page {min(page_counts)}, nothing was compared."]
    return []


def not_examined(request: Request, backend: str, response: VlmResponse | None = None) -> list[str]:
    """Return notes on what was not examined, so that silence is not taken for absence."""
    if backend == "mock":
        return ["This is made-up output of the mock backend. It says nothing about the image."]
    notes = []
    if request.mode == "ocr":
        if request.instruction and backend != "local":
            notes.append("Mode ocr only reads text, so the question was not put to the model.")
    elif response:
        notes += [*_unanswered(request, response), _MODELS_WORD]
    else:
        lack = "is configured" if backend == "local" else "answered"
        notes.append(f"No vision model {lack}: what is not listed here was not examined.")
    if request.model and backend == "local":
        notes.append("A model was named, but there is no backend to call it. Set FOVEAL_BACKEND.")
    return notes


def _unanswered(request: Request, response: VlmResponse) -> list[str]:
    if request.mode == "locate":
        return [] if response.things else ["The model found nothing that matches."]
    return ["The model gave no answer to the question."] * bool(
        request.instruction and not response.answer
    )


def _line_of(seen: Observation) -> object:
    return (seen.image_id, seen.place.block, seen.place.row) if seen.place else seen.id
