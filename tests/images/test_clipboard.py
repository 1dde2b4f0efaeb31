import sys

import pytest
from PIL import ImageGrab

import foveal
from foveal.images.clipboard import read_clipboard
from tests.drawing import draw_text

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux clipboard programs")
DESKTOPS = [("wl-paste", "WAYLAND_DISPLAY"), ("xclip", "DISPLAY")]


@pytest.fixture(params=DESKTOPS, ids=["wayland", "x11"])
def install(request, tmp_path, monkeypatch):
    """Starts a desktop, and gives a function that installs its clipboard program."""
    program, variable = request.param
    monkeypatch.setenv(variable, "test")
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(script):
        (tmp_path / program).write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
        (tmp_path / program).chmod(0o755)

    return write


def offering(media_type, command):
    listing = f"*list-types|*TARGETS) echo text/html; echo {media_type};;"
    return f'case "$*" in {listing} *{media_type}) {command};; *) exit 1;; esac'


@pytest.mark.parametrize("kind", ["bmp", "png", "jpeg", "tiff"])
def test_r2_whatever_image_type_is_offered_is_read(install, kind, tmp_path):
    image, path = draw_text("Copied"), tmp_path / f"copied.{kind}"
    image.save(path)
    install(offering(f"image/{kind}", f"cat {path}"))
    result = foveal.Foveal(foveal.load_settings(backend="mock")).analyze(read_clipboard())
    assert (result.images[0].width, result.images[0].height) == image.size


def test_a_copied_file_gives_its_path(install):
    install(offering("text/uri-list", "echo file:///shots/a%20b.png"))
    assert str(read_clipboard()) == "/shots/a b.png"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "not installed"),
        ("echo Nothing is copied >&2; exit 1", "holds no image"),
        (offering("text/plain", "echo hello"), "holds no image"),
        ("echo Failed to connect to a Wayland server >&2; exit 1", "cannot reach"),
    ],
)
def test_r2_each_failure_has_its_own_message(install, script, words):
    if script:
        install(script)
    with pytest.raises(foveal.ClipboardError, match=words):
        read_clipboard()


def test_without_a_desktop():
    with pytest.raises(foveal.ClipboardError, match="no clipboard here"):
        read_clipboard()


@pytest.mark.parametrize("file", ["/Users/ada/Écran 9.41.png", ""])
def test_on_macos_a_file_copied_in_finder_outranks_its_icon(tmp_path, monkeypatch, file):
    (tmp_path / "osascript").write_text(f"#!/bin/sh\necho '{file}'\n")
    (tmp_path / "osascript").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(ImageGrab, "grabclipboard", lambda: draw_text("Pixels"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        copied = read_clipboard()
    assert str(copied) == file if file else copied.startswith(b"\x89PNG")
