"""The command: the same pages from the same seed, and none made twice."""

import pytest
from click.testing import CliRunner
from PIL import Image

from corpus import labels, make
from corpus.__main__ import main


@pytest.mark.heavy
def test_a_page_depends_on_its_seed_and_is_kept_until_it_is_stale(tmp_path):
    first, second = make(1, "train", 2, tmp_path / "a", ["xterm"])
    (again,) = make(1, "all", 1, tmp_path / "b", ["xterm"])
    page = labels.load(first)
    assert page == labels.load(again)
    assert first.with_name(page.image).read_bytes() == again.with_name(page.image).read_bytes()
    assert page.lines != labels.load(second).lines
    for path in (first, second):
        found = labels.load(path)
        with Image.open(path.with_name(found.image)) as image:
            assert image.size == (found.width, found.height)
        assert max(pane.box[2] for pane in found.panes) == pytest.approx(found.width, abs=1)

    written = second.stat().st_mtime_ns
    first.write_text(page.model_copy(update={"fingerprint": "older"}).model_dump_json(), "utf-8")
    make(1, "train", 2, tmp_path / "a", ["xterm"])
    assert labels.load(first) == page
    assert second.stat().st_mtime_ns == written


def test_a_program_of_the_other_split_is_refused(tmp_path):
    arguments = ["--split", "train", "--program", "ace", "--out", str(tmp_path)]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 1
    assert "Split train has no program 'ace'" in result.output
