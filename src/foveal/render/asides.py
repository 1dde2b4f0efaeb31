"""Words what a page holds apart from its text: comments, and a watermark."""

from collections.abc import Sequence

from foveal.geometry import gap
from foveal.render.neighbours import box_of
from foveal.render.notes import Note, NoteLine
from foveal.render.quoting import cite, quote_field
from foveal.schema.evidence import Evidence, Observation


def comment_line(comment: Observation) -> NoteLine:
    """Return a comment's `*` line. It may correct the page, so it is dropped last."""
    author = f" by {cite(comment.author)}" if comment.author else ""
    words = f" on {cite(comment.attached_to)}" if comment.attached_to else ""
    return NoteLine([Note(f"comment{author}{words}: {cite(comment.text)}", is_pointed=True)])


def commented_piece(comment: Observation, pieces: Sequence[Observation]) -> Observation | None:
    """Return the piece of text under which a comment stands."""
    last_word = (comment.attached_to or "").rpartition(" ")[2]
    return min(
        (piece for piece in pieces if piece.image_id == comment.image_id),
        key=lambda piece: (
            last_word not in piece.text,
            piece.text != comment.attached_to,
            gap(box_of(comment), box_of(piece)),
        ),
        default=None,
    )


def describe_watermarks(evidence: Evidence) -> list[str]:
    """Return a line for each watermark, however many pages bear it."""
    images: dict[str, list[str]] = {}
    for seen in evidence.observations:
        if seen.kind == "watermark":
            words = cite(seen.text) + " (unsure)" * (not seen.safe_to_copy)
            images.setdefault(words, []).append(quote_field(seen.image_id))
    return [
        "watermark: " + ("[{}] ".format(", ".join(ids)) if evidence.images[1:] else "") + words
        for words, ids in images.items()
    ]
