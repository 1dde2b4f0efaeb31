"""What a release made and offered keeps working. Never edit the files in its folder."""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from pydantic import BaseModel, SecretStr

import foveal
from foveal.evidence import PageReading
from foveal.extract import VERSIONS
from foveal.images.conversion import _StoredConversion
from foveal.measuring import _RecentLines, _StoredText
from foveal.schema.elements import Extraction, PageText
from foveal.schema.timeline import Timeline
from foveal.settings import config_path, write_config
from foveal.sight import Sight
from tests.provider import Provider
from tests.proxy.talking import image_url, proxying, user
from tests.released.surface import REQUIRES, surface

HERE = Path(__file__).parent
RECORDS = sorted(HERE.glob("*/surface.txt"))
# By release: how many images and readings its store holds, and the image of its stand-in.
STORES = {
    "0.1.0": (2, 5, "3bbed8cae59e"),
    "0.2.0": (2, 12, "0c4545b13786"),
    "0.3.0": (4, 52, "0c4545b13786"),
}
# By the first part of a key. Up to 0.2.0, any other key holds a `PageReading`.
SHAPES = {
    "sight": Sight,
    "lines": _RecentLines,
    "text": _StoredText,
    "conversion": _StoredConversion,
    "timeline": Timeline,
    "part": PageText,
    **dict.fromkeys([*VERSIONS, "defects", "differences", "mockup"], Extraction),
}
PNG, PDF = "3bbed8cae59e", "07cc2f9f8aff"


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.parent.name)
def test_nothing_public_is_gone_or_newly_required(record):
    then, now = set(record.read_text(encoding="utf-8").splitlines()), surface()
    assert sorted(fact for fact in then - now if REQUIRES not in fact) == []
    demands = [fact.partition(REQUIRES) for fact in now - then if REQUIRES in fact]
    assert [(owner, name) for owner, _, name in demands if owner in then] == []


def holds(now, then):
    """Whether all of `then` is in `now`, which may have gained fields."""
    if isinstance(now, BaseModel):
        now = dict(now)
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    if isinstance(now, SecretStr):
        return now.get_secret_value() == then
    return now == (Path(then).absolute() if isinstance(now, Path) else then)


@pytest.fixture(params=STORES)
def release(request):
    return request.param


def test_every_setting_in_the_config_file_takes_effect_and_survives_an_edit(release, monkeypatch):
    monkeypatch.delenv("FOVEAL_CACHE_DIR")
    monkeypatch.delenv("FOVEAL_LOCAL_SERVERS")
    monkeypatch.delenv("FOVEAL_PHOTOS")
    shutil.copy(HERE / release / "config.toml", config_path())
    written = tomllib.loads(config_path().read_text()) | {"local_servers": []}
    del written["version"]
    assert holds(foveal.load_settings(), written)
    write_config({"timeout": 5})
    assert holds(foveal.load_settings(), written | {"timeout": 5})


@pytest.fixture
def store(release, home):
    (home / "cache").mkdir()
    shutil.copy(HERE / release / "store-v1.sqlite3", home / "cache")
    return foveal.Foveal().store


def test_every_stored_reading_opens_whole(release, store, home):
    with closing(sqlite3.connect(home / "cache" / "store-v1.sqlite3")) as db:
        query = "SELECT key, value FROM entries WHERE key LIKE 'v1:reading:%'"
        rows = {key.removeprefix("v1:reading:"): value for key, value in db.execute(query)}
    images, readings, _ = STORES[release]
    assert (store.stats().images, store.stats().readings, len(rows)) == (images, readings, readings)
    for key, value in rows.items():
        if not key.startswith("stand-in:"):
            shape = SHAPES.get(key.split(":")[0], PageReading)
            assert holds(store.load_reading(key, shape), json.loads(value))


@pytest.mark.parametrize("release", ["0.1.0"])
def test_saved_images_are_found_by_their_hash(store):
    assert foveal.analyze(f"sha256:{PNG}").to_text() == "Deploy failed on server 42"
    assert foveal.analyze(f"sha256:{PDF}").to_text() == "Invoice 4711\n\nTotal due"


@pytest.mark.parametrize("release", ["0.2.0", "0.3.0"])
def test_saved_images_can_be_compared(store):
    result = foveal.analyze(["sha256:0c4545b13786", "sha256:12bf9bf3807e"], mode="compare")
    assert [(one.before, one.after) for one in result.observations if one.change] == [
        ("2.25", "9.80")
    ]


def test_the_proxy_replays_what_the_release_wrote_for_an_image(release, store, home):
    with Provider() as provider, proxying(provider, FOVEAL_CACHE_DIR=str(home / "cache")) as proxy:
        replayed = proxy.texts(user(image_url(store.find_image(STORES[release][2]))))
    assert replayed == [(HERE / release / "stand-in.txt").read_text(encoding="utf-8")]
