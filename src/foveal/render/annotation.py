"""A picture of what was found, for a person to check it against."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from foveal.evidence import Confidence, Observation

# From the Okabe-Ito palette, which colour-blind readers can tell apart.
_COLOURS: dict[Confidence, str] = {"high": "#009e73", "medium": "#e69f00", "low": "#d55e00"}
_MEANINGS: dict[Confidence, str] = {"high": "high: safe to copy", "medium": "medium", "low": "low"}
_PIXELS_PER_STROKE = 900


def annotate(image: Image.Image, observations: Sequence[Observation]) -> Image.Image:
    """The image with each observation boxed and numbered, above a key to the colours."""
    stroke = 1 + min(image.size) // _PIXELS_PER_STROKE
    font = ImageFont.load_default(size=11 * stroke)
    key_height = 24 * stroke
    canvas = Image.new("RGB", (image.width, image.height + key_height), "white")
    canvas.paste(image)
    pen = ImageDraw.Draw(canvas)

    def tag(x: float, y: float, text: str, colour: str) -> float:
        """Write `text` on a patch of colour, and return where the patch ends."""
        right = x + pen.textlength(text, font) + 4 * stroke
        pen.rectangle((x, y, right, y + 12 * stroke), fill=colour)
        pen.text((x + 2 * stroke, y + 6 * stroke), text, "black", font, anchor="lm")
        return right

    for seen in observations:
        if seen.pixel_box:
            x1, y1, x2, y2 = seen.pixel_box
            colour, number = _COLOURS[seen.confidence], seen.id.removeprefix("obs_")
            pen.rectangle((x1 - stroke, y1 - stroke, x2, y2), outline=colour, width=stroke)
            # Beside the box, since above it is the line before.
            tag(
                min(x2, image.width - pen.textlength(number, font) - 4 * stroke), y1, number, colour
            )

    x = 0.0
    for confidence, meaning in _MEANINGS.items():
        x = tag(x + 6 * stroke, image.height + 6 * stroke, meaning, _COLOURS[confidence])
    return canvas
