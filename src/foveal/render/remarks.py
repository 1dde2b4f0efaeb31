"""Writes what a context says of a picture as a whole: a watermark, its colours, a caption."""

from foveal.render.asides import describe_watermarks
from foveal.render.quoting import quote, quote_field
from foveal.schema.evidence import Evidence, Observation

REMARK_KINDS = ("color", "caption", "watermark")


def describe_pictures(evidence: Evidence) -> list[str]:
    lines = describe_watermarks(evidence)
    for image in evidence.images:
        own = [seen for seen in evidence.observations if seen.image_id == image.id]
        which = f"[{quote_field(image.id)}] " if evidence.images[1:] else ""
        captions = [seen for seen in own if seen.kind == "caption"]
        lines += [f"unverified_caption: {which}{quote(seen.text)}" for seen in captions]
        if colours := [_colour(seen) for seen in own if seen.kind == "color"]:
            lines.append(f"colors: {which}{', '.join(colours)}")
    return lines


def _colour(seen: Observation) -> str:
    if seen.share is None:
        return quote(seen.text)
    return f"{quote(seen.text)} {f'{seen.share:.0%}' if seen.share >= 0.01 else 'under 1%'}"
