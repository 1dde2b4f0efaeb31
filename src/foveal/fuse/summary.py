"""The sentences that say what was read, and what was not looked at."""

from collections.abc import Sequence

from foveal.evidence import ImageInfo, Mode, Observation, Request
from foveal.sight import Sight

_SOURCES = {"ocr": "by OCR", "pdf": "from the PDF's text layer", "vlm": "from a model"}
_MODELS_WORD = "Answer, description and object names are the model's word, unless confirmed."
_NOT_MEASURED: dict[Mode, str] = {
    "ui": "Controls were not detected",
    "table": "Tables were not put into rows and columns",
    "chart": "Chart values were not measured",
    "diagram": "Arrows and shapes were not traced",
    "locate": "Nothing was searched for",
    "compare": "The images were not compared",
}


def summarise(images: Sequence[ImageInfo], observations: Sequence[Observation]) -> str:
    if len(images) == 1:
        subject = f"A {images[0].width}x{images[0].height} {'page' if images[0].page else 'image'}"
    else:
        subject = f"{len(images)} {'pages' if all(one.page for one in images) else 'images'}"
    texts = [seen for seen in observations if seen.kind == "text"]
    if not texts:
        return f"{subject}. No text was read."
    lines = len({_line_of(seen) for seen in texts})
    sources = dict.fromkeys(_SOURCES.get(seen.source, "from the pixels") for seen in texts)
    return f"{subject} with {lines} line{'s' * (lines != 1)} of text, {' and '.join(sources)}."


def not_examined(request: Request, backend: str, ocr: str, sight: Sight | None = None) -> list[str]:
    """Silence must not pass for "nothing there"."""
    if backend == "mock":
        return ["This is made-up output of the mock backend. It says nothing about the image."]
    notes = []
    if ocr == "none":
        notes.append("OCR is turned off (FOVEAL_OCR=none), so text in the pixels was not measured.")
    if request.mode == "ocr":
        if request.instruction and backend != "local":
            notes.append("Mode ocr only reads text, so the question was not put to the model.")
    elif sight:
        notes += [*_unanswered(request, sight), _MODELS_WORD]
    else:
        if request.mode in _NOT_MEASURED:
            notes.append(f"{_NOT_MEASURED[request.mode]}: only text was read.")
        notes.append("No vision model was used: objects, colours and meaning were not examined.")
    if request.model and backend == "local":
        notes.append("A model was named, but there is no backend to call it. Set FOVEAL_BACKEND.")
    return notes


def _unanswered(request: Request, sight: Sight) -> list[str]:
    if request.mode == "locate":
        return [] if sight.things else ["The model found nothing that matches."]
    return ["The model gave no answer to the question."] * bool(
        request.instruction and not sight.answer
    )


def _line_of(seen: Observation) -> object:
    return (seen.image_id, seen.place.block, seen.place.row) if seen.place else seen.id
