"""Prints evidence for a person. Image text is only ever a rich `Text`, which has no markup."""

from rich.console import Console
from rich.text import Text

from foveal.render.claims import choose_claims, describe_claims
from foveal.render.doubts import split_doubts
from foveal.render.figures import FIGURE_KINDS, write_figure
from foveal.render.findings import describe_findings, is_finding
from foveal.render.headings import Headings
from foveal.render.notes import row_notes
from foveal.render.omissions import count, reference
from foveal.render.quoting import inert, inert_lines
from foveal.render.remarks import REMARK_KINDS, describe_pictures
from foveal.render.timeline import plain_timeline, told_by_timeline
from foveal.render.transcript import lay_out
from foveal.schema.evidence import Evidence, Observation

# Underlined as well, for terminals without colour. A mark in the margin would be copied along.
_UNSURE = "yellow underline"


def show(evidence: Evidence) -> None:
    """Print the evidence to the terminal, with doubtful text underlined."""
    # Soft wrapping leaves long lines to the terminal, so they are copied whole.
    console = Console(soft_wrap=True)

    def say(text: str, style: str = "") -> None:
        console.print(Text(inert_lines(text), style))

    lines = lay_out(evidence)
    headings, opened = Headings(evidence.panes or (), evidence.observations), set[str]()
    told = told_by_timeline(evidence.images)
    for image in (image for image in evidence.images if image.id not in told):
        page = f", page {image.page} of {image.page_count}" if image.page else ""
        page += "" if image.time is None else f", at {image.time:.1f} s"
        say(f"{reference(image)}, {image.width}x{image.height}{page}\n", "dim")
        own_lines = [line for line in lines if line.image_id == image.id]
        for number, line in enumerate(own_lines):
            console.line(line.blanks_before if number else 0)
            if line.pane_id != (own_lines[number - 1].pane_id if number else None):
                say("\n".join(headings.entering(line.pane_id, opened)), "dim")
            parts = ((inert(part), _UNSURE * is_unsure) for part, is_unsure in split_doubts(line))
            console.print(Text.assemble(*parts))
            for note in row_notes(line.pieces, []).render(set()):
                say(note, "cyan")
        console.line()
        own = [seen for seen in evidence.observations if seen.image_id == image.id]
        elements = [seen for seen in own if seen.kind not in ("text", *FIGURE_KINDS, *REMARK_KINDS)]
        elements = [seen for seen in elements if not is_finding(seen)]
        for seen in elements:
            say(_describe(seen), "cyan")
        console.line(bool(elements))
        if timeline := "\n".join(plain_timeline(evidence, image)):
            say(f"{timeline}\n")

    for seen in evidence.observations:
        if seen.kind in FIGURE_KINDS:
            figure = write_figure(seen, len(evidence.images) > 1)
            rows = figure.render(dict.fromkeys(range(len(figure.rows)), ()))
            say("\n".join(rows) + "\n", "cyan")
    for remark in (*describe_pictures(evidence), *describe_findings(evidence)):
        say(remark, "cyan")
    by_id = {seen.id: seen for seen in evidence.observations}
    for rank, name in enumerate(evidence.matches, 1):
        say(f"Match {rank}, {_describe(by_id[name])}", "bold")

    if evidence.answer:
        say(f"{evidence.answer}\n", "bold")
    for verdict in describe_claims(choose_claims(evidence)):
        say(verdict, "green" if verdict.startswith("confirmed") else "yellow")
    say(evidence.summary, "dim")
    if (spent := evidence.usage) and spent.calls:
        tokens = f"{spent.input_tokens} tokens in, {spent.output_tokens} out"
        say(f"{count(spent.calls, 'model call')}: {tokens}.", "dim")
    if unsure := sum(not line.safe_to_copy for line in lines):
        say(f"Check before copying: {count(unsure, 'underlined line')}.", "yellow")
    for doubt in evidence.uncertainties[bool(evidence.partial) :]:  # The failure is told last.
        say(doubt, "yellow")


def _describe(seen: Observation) -> str:
    facts = [
        None if seen.checked is None else "on" if seen.checked else "off",
        "disabled" if seen.disabled else None,
        *(mark.mark for mark in seen.marks or () if mark.mark != "disabled"),
        f'showing "{seen.value}"' if seen.value else None,
        f'on "{seen.attached_to}"' if seen.attached_to else None,
        f"in {seen.pane}" if seen.pane else None,
        "click at pixel {}, {}".format(*seen.click) if seen.click else None,
    ]
    named = f"{seen.role or seen.kind}: {seen.text} {list(seen.box or [])} ({seen.source})"
    return inert(", ".join([named, *filter(None, facts)]))
