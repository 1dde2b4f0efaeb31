import json
from pathlib import Path

from tests.bridges.program import foveal, on_a_terminal, write_pdf


def lines_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_bad_file_does_not_stop_the_rest():
    Path("in/deep").mkdir(parents=True)
    Path("in/a.png").write_text("<html>Not found</html>")
    Path("in/notes.txt").write_text("Not an image, and not named like one.")
    Path("in/.DS_Store").write_bytes(b"\0")
    write_pdf("in/b.pdf", "The second file")
    Path(write_pdf("c.pdf", "The third file")).rename("in/deep/no extension")

    done = foveal("batch", "missing.png", "in", "--format", "text")
    found = [
        (Path(one["path"]).name, one.get("text") or one["error"]["code"]) for one in lines_of(done)
    ]
    assert found == [
        ("missing.png", "image_not_found"),
        ("a.png", "invalid_image"),
        ("b.pdf", "The second file"),
        ("no extension", "The third file"),
    ]
    assert (done.returncode, done.stderr) == (1, "2 read, 2 failed, 1 skipped as not images.\n")


def test_a_pattern_gives_the_evidence_of_each_match(shot, mock_backend):
    done = foveal("batch", "*.png", "--prompt", "What failed?")
    (line,) = lines_of(done)
    assert (done.returncode, line["path"], line["status"]) == (0, shot, "ok")
    assert line["evidence"]["task"]["instruction"] == "What failed?"


def test_a_bad_flag_is_refused_before_any_file(shot):
    done = foveal("batch", shot, "--budget", "1")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_folder_without_images_is_a_failure():
    done = foveal("batch", ".")
    assert done.returncode == 1
    assert "No image" in done.stderr


def test_a_terminal_gets_a_progress_bar(shot, mock_backend):
    shown = on_a_terminal("batch", shot)
    assert "1/1" in shown
    assert '{"path": "shot.png", "status": "ok"' in shown
