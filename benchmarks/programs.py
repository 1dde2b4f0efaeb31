"""Screenshots of the corpus's held-out programs, each with the same screen a moment later."""

import functools
import io
from dataclasses import replace

from PIL import Image

from benchmarks.screenshots import Shot
from corpus import browser, scene
from corpus.program import discover
from corpus.rendering import render

# Each at the density that it is most often seen at.
_SCREENS = {
    "Terminal": ("jquery-terminal", 1),
    "Editor at 2x": ("ace", 2),
    "Diff": ("diff2html", 1),
    "Admin page": ("bulma", 1),
    "Phone at 3x": ("ionic", 3),
    "Dashboard": ("plotly", 1),
}
_SEED = 1
# The two longest visible texts get new letters, as when a log line or a field is replaced.
_A_MOMENT_LATER = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), texts = [];
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    range.selectNode(node);
    const { width, top, bottom } = range.getBoundingClientRect();
    if (width && top >= 0 && bottom <= innerHeight) texts.push(node);
  }
  texts.sort((a, b) => b.data.trim().length - a.data.trim().length);
  for (const node of texts.slice(0, 2)) {
    node.data = node.data.replace(/\\w+/g, (word) => word.slice(1) + word[0]);
  }
}"""


@functools.cache
def program_shots(later: bool = False) -> dict[str, Shot]:
    """Render each screen as a PNG. With `later`, two of its texts have changed."""
    programs = {program.name: program for program in discover().values()}
    shots = {}
    with browser.launched("smooth") as chromium:
        for title, (name, scale) in _SCREENS.items():
            program = programs[name]
            conditions = scene.choose(_SEED, name, program.category, program.split, 0)
            png, labels = render(
                chromium, program, replace(conditions, scale=scale), change=_A_MOMENT_LATER * later
            )
            text = "\n".join(line.text for line in labels.lines)
            shots[title] = Shot(Image.open(io.BytesIO(png)).convert("RGB"), text)
    return shots
