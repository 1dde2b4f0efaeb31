"""Nothing stored is damaged, and the answer still comes."""

import json
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import foveal
from foveal.settings import config_path
from tests.hardening.limits import limited
from tests.pdfs import make_pdf, show

# With this signal at its default, the system ends the process inside the write that goes too far.
KILLED_WRITER = """
import signal, foveal
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
foveal.Foveal().store.keep_image("f" * 64, bytes(3_000_000))
"""


def write(name, text):
    """Padded, so that it cannot fit in room that the store has left over."""
    page = make_pdf(show(text, 5, 10) + " " * 50_000, entries="/MediaBox [0 0 150 30]")
    Path(name).write_bytes(page)
    return name


@pytest.fixture
def kept():
    return foveal.analyze(write("old.pdf", "Kept before"), mode="ocr").images[0].sha256


@pytest.fixture
def store(kept):
    return Path(foveal.Foveal().store.stats().location)


def analyze(*references, **limits):
    done = limited("-m", "foveal", "analyze", *references, "--mode=ocr", "--format=json", **limits)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return [seen["text"] for seen in json.loads(done.stdout)["observations"]], done.stderr


def assert_whole(store, kept):
    again = foveal.analyze(f"sha256:{kept}", mode="ocr")
    assert (again.to_text(), again.cache.hit) == ("Kept before", True)
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    later = foveal.analyze(write("later.pdf", "Kept after"), mode="ocr").images[0].sha256
    assert foveal.analyze(f"sha256:{later}", mode="ocr").cache.hit


@pytest.mark.parametrize("bytes_written", [2_000, 100_000, 2_900_000])
def test_a_process_killed_in_the_middle_of_a_write(store, kept, bytes_written):
    assert limited("-c", KILLED_WRITER, FSIZE=bytes_written).returncode == -signal.SIGXFSZ
    assert Path(f"{store}-journal").exists()
    with pytest.raises(foveal.ImageNotFoundError):
        foveal.analyze("sha256:ffffffff")
    assert_whole(store, kept)


def test_a_process_killed_while_it_creates_the_store():
    assert limited("-c", KILLED_WRITER, FSIZE=6000).returncode == -signal.SIGXFSZ
    hits = [foveal.analyze(write("a.pdf", "New"), mode="ocr").cache.hit for _ in range(2)]
    assert hits == [False, True]


@pytest.mark.parametrize("share_of_the_store", [0, 1.1])
def test_a_full_disk(store, kept, share_of_the_store):
    room = int(store.stat().st_size * share_of_the_store)
    texts, warnings = analyze(write("new.pdf", "No room"), f"sha256:{kept}", FSIZE=room)
    assert texts == ["No room", "Kept before"]
    assert warnings.count("Going on without it") == 1
    assert_whole(store, kept)


@pytest.mark.parametrize("file_mode", [0o400, 0o600], ids=["all of it", "only its folder"])
def test_a_read_only_store(store, kept, file_mode):
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("UPDATE uses SET time = 1.0")  # So that reading wants to note a use.
    before = store.read_bytes()
    store.chmod(file_mode)
    store.parent.chmod(0o500)
    texts, warnings = analyze(write("new.pdf", "No rights"), f"sha256:{kept}")
    store.parent.chmod(0o700)
    store.chmod(0o600)
    assert texts == ["No rights", "Kept before"]
    assert warnings.count("Going on without it") == 1
    assert store.read_bytes() == before


def test_a_full_disk_leaves_the_config_file_as_it_was():
    config_path().write_text("timeout = 60  # mine\n")
    done = limited("-m", "foveal", "config", "set", "timeout", "90", FSIZE=10)
    assert done.returncode == 2 and "cannot be written" in done.stderr
    assert [file.read_text() for file in config_path().parent.glob("config*")] == [
        "timeout = 60  # mine\n"
    ]
