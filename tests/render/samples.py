"""Evidence made to order, and a reader for the lines of a context."""

from foveal.result import Result
from foveal.schema.base import Place
from foveal.schema.evidence import Backend, ImageInfo, Observation, Task


def piece(text, row=0, block=0, column=None, **fields):
    top = row * 4 % 990
    defaults = {"kind": "text", "confidence": "high", "source": "ocr", "image_id": "img_1"}
    defaults |= {
        "box": (10, top, 900, top + 3),
        "place": Place(block=block, row=row, column=column),
    }
    return Observation(text=text, **(defaults | fields))


def thing(name, number=0, **fields):
    defaults = {"kind": "object", "source": "vlm", "box": (number, 10, number + 50, 90)}
    return piece(name, place=None, **(defaults | fields))


def terminal(lines):
    return [
        piece(line.lstrip(" "), row, column=len(line) - len(line.lstrip(" ")))
        for row, line in enumerate(lines)
    ]


def image(number=1, **fields):
    size = {"width": 1200, "height": 800}
    return ImageInfo(id=f"img_{number}", sha256=f"{number:02x}" * 32, **(size | fields))


def result(observations, question=None, **fields):
    defaults = {"images": [image()], "task": Task(instruction=question), "summary": "Some text."}
    return Result(
        observations=[
            seen.model_copy(update={"id": f"obs_{number}"})
            for number, seen in enumerate(observations, 1)
        ],
        backend=Backend(id="local", model="test"),
        **(defaults | fields),
    )


def transcript(context):
    """The image's lines as a reader would copy them out."""
    return [line[2:] for line in context.splitlines() if line.startswith(("| ", "? "))]


def starting(context, prefix):
    return [line for line in context.splitlines() if line.startswith(prefix)]
