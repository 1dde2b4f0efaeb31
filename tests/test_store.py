import random
import subprocess
import sys
from pathlib import Path

import pytest

from foveal import ImageNotFoundError, UsageError
from foveal.schema.evidence import Backend, Relation
from foveal.store import Store, sqlite
from foveal.store.sqlite import SqliteEntries

WRITER = """
import pathlib, sys
from foveal.store.sqlite import SqliteEntries
entries = SqliteEntries(pathlib.Path(sys.argv[1]), 2**24)
for number in range(20):
    key = f"{sys.argv[2]}:{number}"
    entries.put(key, key.encode() * 1000)
    assert entries.get(key) == key.encode() * 1000
"""


@pytest.fixture
def entries(tmp_path):
    return SqliteEntries(tmp_path, 2**20)


def test_images_are_found_by_a_unique_prefix(entries):
    store = Store(entries)
    store.keep_image("aaaaaaaa1", b"one")
    store.keep_image("aaaaaaaa2", b"two")
    assert store.find_image("aaaaaaaa2") == b"two"
    with pytest.raises(UsageError, match="more digits"):
        store.find_image("aaaaaaaa")
    assert (store.stats().images, store.stats().readings) == (2, 0)
    store.clear()
    with pytest.raises(ImageNotFoundError):
        store.find_image("aaaaaaaa2")


def test_the_file_stays_within_its_limit_and_keeps_what_is_used(entries, monkeypatch):
    monkeypatch.setattr(sqlite, "_SECONDS_BETWEEN_NOTED_USES", -1)
    for number in range(30):
        entries.put(str(number), bytes(100_000))
        assert entries.get("0")
    entries.put("too large", bytes(2**20 - 1))
    assert Path(entries.location).stat().st_size <= 2**20
    assert entries.get("29") and not entries.get("1")


def test_a_changed_value_is_a_miss(entries):
    entries.put("key", b"total 100")
    file = Path(entries.location)
    file.write_bytes(file.read_bytes().replace(b"total 100", b"total 900"))
    assert entries.get("key") is None


def test_a_reading_of_another_shape_is_a_miss(entries):
    Store(entries).keep_reading("key", Backend(id="a", model="b"))
    assert Store(entries).load_reading("key", Backend) == Backend(id="a", model="b")
    assert Store(entries).load_reading("key", Relation) is None


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_file_never_gives_wrong_bytes_and_recovers(entries, seed):
    chance, value, file = random.Random(seed), b"value" * 2000, Path(entries.location)
    entries.put("key", value)
    data = file.read_bytes()
    at = chance.randrange(len(data) // 4096) * 4096
    file.write_bytes(data[:at] + chance.randbytes(4096) + (data[at + 4096 :] if seed % 2 else b""))
    assert entries.get("key") in (None, value)
    entries.put("key", b"new")
    assert entries.get("key") == b"new"


def test_several_processes_at_once(entries, tmp_path):
    command = [sys.executable, "-c", WRITER, str(tmp_path)]
    writers = [subprocess.Popen([*command, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(entries.keys("")) == 60
