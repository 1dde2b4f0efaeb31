"""Floors, the comparison with the previous run, and the command's verdict."""

import pytest

from benchmarks.accuracy import __main__ as command
from benchmarks.accuracy import cases, floors, pages, wild
from benchmarks.accuracy.cases import Case, Score
from benchmarks.accuracy.reader import fresh_reader


@pytest.fixture
def gate(tmp_path, monkeypatch, capsys):
    """Reports a saved quick run, with floors of its own. Returns the exit code and the output."""
    monkeypatch.setattr(command, "BUILD", tmp_path)
    monkeypatch.setattr(floors, "FILE", tmp_path / "floors.json")
    floors.FILE.write_text("{}")

    def report(run, *flags):
        cases.save(tmp_path / "quick.json", run)
        return command.main(["--quick", "--last", *flags]), capsys.readouterr().out

    return report


def run_with(wrong_edges=0, without=None):
    """Ten cases of each measure, all right but for the first few of `edges_found`."""
    return [
        Case(measure, measure != "edges_found" or i >= wrong_edges, f"thing {i}", page="a.png")
        for measure in pages.MEASURES
        for i in range(10)
        if measure != without
    ]


def test_one_turned_case_passes_and_two_fail(gate):
    assert gate(run_with(), "--raise-floors")[0] == 0
    assert gate(run_with(wrong_edges=1))[0] == 0
    code, output = gate(run_with(wrong_edges=2))
    assert (code, output.splitlines()[-1]) == (1, "Failed: edges_found.")


def test_raising_never_lowers_a_floor(gate):
    gate(run_with(), "--raise-floors")
    assert gate(run_with(wrong_edges=5), "--raise-floors")[0] == 1
    assert floors.load("quick")["edges_found"] == 0.9


def test_a_measure_without_cases_or_without_a_floor_fails(gate):
    code, output = gate(run_with(without="fill"), "--raise-floors")
    assert (code, output.count("no cases")) == (1, 1)
    code, output = gate(run_with())
    assert (code, output.count("no floor")) == (1, 1)


def test_the_change_and_the_new_faults_are_shown(gate, tmp_path):
    cases.save(tmp_path / "quick.previous.json", run_with(wrong_edges=1))
    lines = gate(run_with(wrong_edges=2))[1].splitlines()
    assert lines[:4] == ["Newly wrong", "a.png", "  edges_found: thing 1", ""]
    row = next(line for line in lines if line.startswith("edges_found"))
    assert row.split()[1:6] == ["0.800", "8", "10", "-", "-0.100"]


def test_the_worst_pages_come_first(gate):
    run = [*run_with(wrong_edges=1), *[Case("fill", 0, "Save", "read None", "b.png")] * 2]
    output = gate(run, "--worst", "1", "--faults", "fill")[1]
    assert "  fill: Save; read None\n" in output
    assert "Worst pages\n    2  b.png  (fill 2)\n\n" in output


@pytest.mark.parametrize(
    ("score", "floor"),
    [(Score(0, 10), 0), (Score(30, 40), 0.725), (Score(90, 100), 0.88), (Score(1800, 2000), 0.895)],
)
def test_the_margin_is_a_case_or_two_or_half_a_percent(score, floor):
    assert floors.floor_under(score) == floor


def test_a_target_is_held_once_it_is_met():
    scores = {"met": Score(26, 27), "unmet": Score(5, 10)}
    assert floors.raised({}, scores, {"met": 0.95, "unmet": 0.9}) == {"met": 0.95, "unmet": 0.4}


def test_the_wild_suite_is_skipped_where_it_is_absent(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(wild, "FOLDER", tmp_path)
    assert command.main(["--wild"]) == 0
    assert capsys.readouterr().out.startswith("Skipped")


def test_the_reader_ignores_the_users_settings(monkeypatch):
    monkeypatch.setenv("FOVEAL_OCR", "none")
    monkeypatch.setenv("FOVEAL_BACKEND", "mock")
    with fresh_reader() as reader:
        assert (reader.settings.ocr, reader.settings.backend) == ("auto", "local")


@pytest.mark.parametrize("run", ["quick", "full"])
def test_every_measure_has_a_floor(run):
    assert set(floors.load(run)) == set(pages.MEASURES)
