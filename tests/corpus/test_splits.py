"""What is held out never reaches a training page, and both splits cover every kind of screen."""

import re
from pathlib import Path
from typing import get_args

import pytest

from corpus import fonts, scene
from corpus.content import code, shell, words
from corpus.dice import Dice
from corpus.icons import ICON_SETS
from corpus.labels import Category
from corpus.program import discover

PROGRAMS = list(discover().values())


def scenes(split):
    return [
        scene.choose(1, program.name, program.category, split, index)
        for program in PROGRAMS
        if program.split == split
        for index in range(30)
    ]


def used(split):
    programs = [program for program in PROGRAMS if program.split == split]
    return {
        *(name for each in programs for name in (each.name, *each.packages, *each.bundles)),
        *(part.name for each in scenes(split) for part in (each.font, each.mono, each.icon_set)),
    }


def test_the_splits_share_no_program_package_font_or_icon_set():
    assert not used("train") & used("held-out")


@pytest.mark.parametrize("split", ["train", "held-out"])
def test_a_split_covers_every_category_and_condition(split):
    assert {each.category for each in PROGRAMS if each.split == split} == set(get_args(Category))
    pages = scenes(split)
    assert len({(page.theme, page.encoding) for page in pages}) == 6
    assert {1, 1.5, 2, 3} <= {page.scale for page in pages}


def test_versions_are_exact():
    for each in (*PROGRAMS, *fonts.FONTS, *ICON_SETS):
        assert all(re.fullmatch(r"\d+\.\d+\.\d+", pin) for pin in each.packages.values()), each.name


def test_the_manual_lists_every_program_font_and_icon_set():
    manual = Path(scene.__file__).with_name("README.md").read_text(encoding="utf-8")
    assert [
        each.name for each in (*PROGRAMS, *fonts.FONTS, *ICON_SETS) if each.name not in manual
    ] == []


def test_content_is_the_same_on_every_machine():
    assert (
        words.fill(Dice(1), "@{name} @{noun1} @{Noun1} @{money}")
        == "Bjorn Tanaka folder Folder $22.95"
    )


def test_content_has_no_blank_left():
    for seed in range(100):
        dice = Dice(seed)
        assert "@{" not in "".join(shell.session(dice, 30)) + code.patch(dice, code.source(dice))
