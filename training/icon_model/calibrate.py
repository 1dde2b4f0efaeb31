"""Show how often the shipped model names icons rightly, wrongly or not at all, by how sure it is.

python -m training.icon_model.calibrate FOLDER [--pages FOLDER]
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.accuracy.icons import means
from benchmarks.accuracy.matching import in_full_view
from corpus.icons import ICON_SETS
from corpus.labels import load
from foveal.page.icon_names.naming import Naming, name_icons
from foveal.page.icon_names.vocabulary import OTHER
from foveal.schema.base import Box
from training.icon_model.screens import on_a_screen
from training.icon_model.sets import CALIBRATION, Icon, load_icons

_THRESHOLDS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9)
Outcome = tuple[float, bool]
"""The probability of the best guess, and whether that guess is right."""


def _drawn(icons: Sequence[Icon]) -> Iterator[Outcome]:
    rng = random.Random(0)
    for icon in icons:
        picture, box, meaning = on_a_screen(rng, icon.pixels, icon.meaning)
        name, probability = _best(name_icons(picture, [box])[0])
        yield probability, name == meaning


def _labelled(pages: Path) -> Iterator[Outcome]:
    for path in sorted(pages.glob("**/held-out/*/*.json")):
        labels = load(path)
        if icons := [icon for icon in labels.icons if in_full_view(icon) and icon.name]:
            rgb = np.asarray(Image.open(path.with_name(labels.image)).convert("RGB"))
            namings = name_icons(rgb, [Box(*icon.box) for icon in icons])
            for icon, (name, probability) in zip(icons, map(_best, namings), strict=True):
                yield probability, means(name, icon.name)


def _best(naming: Naming) -> tuple[str, float]:
    return next(iter(naming.guesses), ("", 0.0))


def _print_table(title: str, outcomes: Sequence[Outcome]) -> None:
    print(f"\n{title}: {len(outcomes)} icons\n")
    print("| Sure from | Right | Wrong | Unnamed |\n|---|---|---|---|")
    for least in _THRESHOLDS:
        named = [is_right for probability, is_right in outcomes if probability >= least]
        counts = (sum(named), len(named) - sum(named), len(outcomes) - len(named))
        print(f"| {least} |", *(f"{count / len(outcomes):.1%} |" for count in counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the rasterised sets are kept")
    parser.add_argument("--pages", type=Path, help="pages made by `python -m corpus`")
    options = parser.parse_args()
    held_out = {one.name: one.version for one in ICON_SETS if one.split == "held-out"}
    for title, sets in {"calibration": CALIBRATION, "held-out": held_out}.items():
        icons = load_icons(sets, options.folder / f"{title}.pickle")
        known = [icon for icon in icons if icon.meaning != OTHER]
        others = [icon for icon in icons if icon.meaning == OTHER]
        _print_table(f"The {title} sets", list(_drawn(known)))
        _print_table(f"The {title} sets, outside the vocabulary", list(_drawn(others)))
    if options.pages:
        _print_table("Held-out programs, given the box", list(_labelled(options.pages)))


if __name__ == "__main__":
    main()
