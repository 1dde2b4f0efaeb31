"""What a file in corpus/programs declares, and how those files are found."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from corpus.labels import Category, Role, Split
from corpus.scene import Scene

FOLDER = Path(__file__).with_name("programs")


@dataclass(frozen=True)
class Widget:
    """A control that a library builds from several elements."""

    role: Role
    root: str
    """Selects the element that holds its label and its state."""
    part: str | None = None
    """Selects, inside the root, the element that is drawn, such as a checkbox's square."""


@dataclass(frozen=True)
class Selectors:
    """CSS selectors for the markup that a library writes itself.

    Native controls, ARIA roles and tables are found without them, and markup of our own carries
    `data-pane`, `data-title`, `data-control`, `data-label`, `data-icon` and `data-mark`.
    """

    panes: Mapping[str, str] = field(default_factory=dict)
    """Selector to role."""
    widgets: Sequence[Widget] = ()
    icons: Mapping[str, str] = field(default_factory=dict)
    """Selector to meaning, for the library's own icons."""
    marks: Mapping[str, str] = field(default_factory=dict)
    """Selector to mark, which goes to the text that lies in the element's box."""
    rows: str | None = None
    """Rows of a terminal or of code. Each is one line, however its spans are laid out."""
    syntax: str | None = None
    """Where colour is syntax colouring, and so not a mark."""
    table: str = "table"
    table_row: str = "tr"
    table_cell: str = "th, td"


@dataclass(frozen=True)
class Page:
    """A page to render. Files of the program's packages are at `/npm/PACKAGE/PATH`.

    The CSS variables `--font`, `--mono` and `--accent` hold the scene's choices.
    """

    body: str
    styles: Sequence[str] = ()
    scripts: Sequence[str] = ()
    css: str = ""
    root: str = ""
    """Attributes of the `html` element."""
    module: str | None = None
    """A file in corpus/programs. Its default export is awaited with `data`, once fonts are in."""
    data: object = None


@dataclass(frozen=True)
class Program:
    name: str
    category: Category
    split: Split
    packages: Mapping[str, str]
    """npm names with exact versions. Their dependencies are not fetched."""
    build: Callable[[Scene], Page]
    selectors: Selectors = Selectors()
    bundles: Sequence[str] = ()
    """The fonts and icon sets that the library brings along and draws."""


def discover() -> dict[Path, Program]:
    """The `PROGRAM` of each file in corpus/programs. Files that start with `_` are shared parts."""
    return {
        path: importlib.import_module(f"corpus.programs.{path.stem}").PROGRAM
        for path in sorted(FOLDER.glob("[!_]*.py"))
    }
