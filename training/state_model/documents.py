"""Draws prose, source code and terminals. Each returns its bottom."""

import re
from dataclasses import replace

from corpus.content import code, shell
from corpus.content.words import fill
from foveal.schema.base import Box
from training.state_model import parts
from training.state_model.canvas import UNSURE, Canvas, Pen
from training.state_model.theme import AMBER, GREEN, RED, Theme, is_dark, mix, vivid


def prose(canvas: Canvas, theme: Theme, area: Box) -> float:
    """Draw a paragraph, a notice or a message, with links, inline code and selected words."""
    dice, pitch = canvas.dice, canvas.dice.uniform(1.25, 1.7)
    count = min(dice.integer(1, 4), int(area.height / pitch))
    block = Box(area.x1 + 0.5, area.y1, area.x2 - 0.5, area.y1 + count * pitch + 1)
    if dice.chance(0.35):
        colour = dice.choice((RED, GREEN, AMBER, theme.accent, theme.muted, theme.muted))
        theme = theme.on(
            mix(
                theme.paper,
                colour,
                dice.choice((dice.uniform(0.07, 0.25), dice.uniform(0.07, 0.25), 1)),
            )
        )
        canvas.rectangle(block, theme.paper, dice.choice((None, colour)), dice.choice((0, 0.4, 1)))
    plain = Pen(
        dice.choice((theme.ink, theme.ink, theme.shade(dice.uniform(0.42, 0.8)))),
        mono=dice.chance(0.12),
    )
    for row in range(count):
        x, y = block.x1 + 0.7, block.y1 + 0.5 + (row + 0.5) * pitch
        for _ in range(dice.integer(1, 3)):
            kind = dice.choice(
                (*["plain"] * 12, "link", "link", "bold", "code", "code", "marker", "selected")
            )
            text = fill(
                dice,
                "@{sentence}" if kind == "plain" else "@{snake}" if kind == "code" else "@{option}",
            )
            text, pen = text[: max(int((block.x2 - x) * 1.7), 0)].strip(), plain
            box = Box(x, y - 0.62, x + canvas.width(text, pen), y + 0.62)
            if kind == "selected":
                face, pen = parts.selection(canvas, theme, plain)
                canvas.rectangle(box, face)
            elif kind in ("code", "marker"):
                face = theme.shade(0.1) if kind == "code" else mix(theme.paper, (255, 235, 0), 0.5)
                canvas.rectangle(box._replace(x1=x - 0.2, x2=box.x2 + 0.25), face, None, 0.2)
            elif kind == "link" and dice.chance(0.5):
                canvas.rule(x, y + 0.5, box.x2, y + 0.5, theme.accent)
            pen = {"link": replace(pen, colour=theme.accent), "bold": replace(pen, weight=700)}.get(
                kind, pen
            )
            x = canvas.text(x, y, text, pen, "selected" if kind == "selected" else None) + 0.33
    return block.y2


def editor(canvas: Canvas, theme: Theme, area: Box) -> float:
    """Draw code with a gutter, and with a selection, a current line or a diff's bands."""
    dice, pitch = canvas.dice, canvas.dice.uniform(1.2, 1.6)
    count, start = min(dice.integer(4, 13), int(area.height / pitch)), dice.integer(0, 15)
    lines = code.source(dice, 30).text.expandtabs(4).splitlines()[start : start + count]
    inks = [
        theme.ink,
        theme.ink,
        theme.shade(0.5),
        *(vivid(dice, on_dark=is_dark(theme.paper)) for _ in range(4)),
    ]
    kind, first = (
        dice.choice(("plain", "plain", "selection", "selection", "current", "diff", "diff")),
        dice.integer(0, max(count - 1, 0)),
    )
    last, gutter = first + dice.choice((0, 0, 1, 2, 4)), dice.choice((0, dice.uniform(2.6, 5)))
    plain, number = Pen(theme.ink, mono=True), dice.integer(1, 120)
    cell, face = canvas.width("0", plain), parts.selection(canvas, theme, plain)[0]
    if dice.chance(0.4):
        canvas.rectangle(area._replace(y2=area.y1 + count * pitch), theme.shade(0.05))
    for row, text in enumerate(lines):
        band, state = (
            Box(area.x1, area.y1 + row * pitch, area.x2, area.y1 + (row + 1) * pitch),
            None,
        )
        left, text = area.x1 + gutter + 0.5, text[: max(int((area.width - gutter) / cell) - 1, 0)]
        tokens, chosen = re.findall(r"\S+|\s+", text), range(0)
        if kind == "diff" and dice.chance(0.35):
            colour, share = dice.choice((RED, GREEN)), dice.uniform(0.1, 0.3)
            canvas.rectangle(band, mix(theme.paper, colour, share))
            x1, x2 = sorted(left + cell * dice.integer(0, len(text)) for _ in "ab")
            canvas.rectangle(band._replace(x1=x1, x2=x2), mix(theme.paper, colour, 2 * share))
        elif kind == "current" and row == first:
            share = dice.uniform(0.03, 0.22)
            canvas.rectangle(
                band, dice.choice((theme.shade(share), mix(theme.paper, face, 4 * share)))
            )
            state = "selected" if share > 0.11 else UNSURE
        elif kind == "selection" and first <= row <= last and tokens:
            begin = dice.integer(0, len(tokens) - 1) if row == first else 0
            chosen = range(
                begin, dice.integer(begin + 1, len(tokens)) if row == last else len(tokens)
            )
            x1, x2 = (
                left + cell * len("".join(tokens[:end])) for end in (chosen.start, chosen.stop)
            )
            canvas.rectangle(band._replace(x1=x1, x2=x2 + cell * (row < last)), face)
        if gutter:
            label = str(number + row)
            canvas.text(
                left - 1.5 - cell * len(label),
                band.centre[1],
                label,
                replace(plain, colour=theme.ink if row == first else theme.faded),
                state and UNSURE,
            )
        for index, token in enumerate(tokens):
            if token.strip():
                ink = (
                    inks[2]
                    if text.lstrip().startswith(("#", "//"))
                    else inks[sum(token.encode()) % len(inks)]
                )
                canvas.text(
                    left,
                    band.centre[1],
                    token,
                    replace(plain, colour=ink),
                    "selected" if index in chosen else state,
                )
            left += cell * len(token)
    return area.y1 + count * pitch


def terminal(canvas: Canvas, page: Theme, area: Box) -> float:
    """Draw a shell's output, with coloured words and labels in reverse video."""
    dice, pitch = canvas.dice, canvas.dice.uniform(1.15, 1.4)
    theme = page.on(dice.choice((page.paper, (0, 0, 0), mix((20, 20, 20), vivid(dice), 0.2))))
    count = min(dice.integer(3, 10), int(area.height / pitch))
    canvas.rectangle(area._replace(y2=area.y1 + count * pitch), theme.paper)
    plain = Pen(theme.ink, mono=True)
    cell, inks = (
        canvas.width("0", plain),
        [*[theme.ink] * 4, theme.faded, RED, GREEN, AMBER, theme.accent],
    )
    for row, line in enumerate(shell.session(dice, count)[:count]):
        x, y = area.x1 + 0.4, area.y1 + (row + 0.5) * pitch
        for piece in re.split(r"\x1b\[[\d;]*m", line):
            for token in re.findall(
                r"\S+(?: \S+)*|\s+", piece[: max(int((area.x2 - x) / cell), 0)]
            ):
                pen = replace(plain, colour=dice.choice(inks))
                if token.strip() and len(token) < 14 and dice.chance(0.08):
                    face = dice.choice((RED, GREEN, AMBER, vivid(dice)))
                    canvas.rectangle(
                        Box(x - cell, y - pitch / 2, x + cell * (len(token) + 1), y + pitch / 2),
                        face,
                    )
                    pen = replace(plain, colour=theme.on(face).ink)
                if token.strip():
                    canvas.text(x, y, token, pen)
                x += cell * len(token)
    return area.y1 + count * pitch
