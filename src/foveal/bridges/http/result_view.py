"""A result as the page shows it."""

from collections.abc import Iterator
from typing import Any

from foveal.bridges.serving.replies import analysis
from foveal.render.timeline import events_of, plain_timeline
from foveal.render.transcript import lay_out
from foveal.result import Result


def result_view(result: Result) -> dict[str, Any]:
    """Return the result in all its forms, with each table's CSV and the text line by line."""
    csv = {
        seen.id: result.model_copy(update={"observations": [seen]}).to_csv()
        for seen in result.observations
        if seen.rows
    }
    lines = [
        {"imageId": image_id, "text": text, "isDoubtful": is_doubtful}
        for image_id, text, is_doubtful in _lines(result)
    ]
    return analysis(result) | {"csv": csv, "lines": lines}


def _lines(result: Result) -> Iterator[tuple[str, str, bool]]:
    """Yield each line of the text, with its image and whether it is unsafe to copy."""
    rows = lay_out(result)
    for image in result.images:
        own = [row for row in rows if row.image_id == image.id]
        for row in own:
            if row is not own[0]:
                yield from [(image.id, "", False)] * row.blanks_before
            yield image.id, row.text, not row.safe_to_copy
        if events := events_of(result, image).values():
            doubtful = [event.text for event in events if event.text and event.confidence != "high"]
            yield image.id, "", False
            for line in plain_timeline(result, image):
                yield image.id, line, any(text in line for text in doubtful)
