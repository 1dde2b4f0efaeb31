import base64
import hashlib
import os
import tempfile
import unicodedata
from pathlib import Path
from urllib.parse import quote_from_bytes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import foveal
from foveal.images import paths
from foveal.images.limits import MAX_BYTES
from foveal.images.resolve import Resolver
from foveal.store import open_store

DATA = b"\x89PNG\xfb\xff\xfe the resolver does not look inside"
DIGEST = hashlib.sha256(DATA).hexdigest()
BASE64 = base64.b64encode(DATA).decode()
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def resolve(reference, roots=()):
    return Resolver(roots, open_store(foveal.load_settings()).find_image).resolve(reference).data


def save(path, data=DATA):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    "paste",
    [
        Path,
        str,
        '"{}"'.format,
        "`{}`".format,
        "“{}”".format,
        " {}\r\n".format,
        "\u202a{}".format,
        "& '{}'".format,
        "@{}".format,
        lambda path: str(path).replace(" ", "\\ ").replace("(", "\\(").replace(")", "\\)"),
        lambda path: str(path).replace("/", "\\"),
        lambda path: str(path).replace(" ", "%20"),
        lambda path: f"~/{path.name}",
        lambda path: f"%USERPROFILE%\\{path.name}",
        lambda path: path.as_uri(),
        lambda path: path.as_uri().replace("file://", "file://localhost"),
        "file://{}".format,
        lambda path: {"type": "path", "path": str(path)},
        lambda path: {"type": "url", "url": path.as_uri()},
    ],
)
def test_paths_as_people_paste_them(paste, home):
    assert resolve(paste(save(home / "my 截图 #2 (1).png"))) == DATA


def test_the_literal_name_wins(tmp_path):
    save(tmp_path / "a b.png", b"other")
    assert resolve(str(save(tmp_path / "a%20b.png"))) == DATA


def test_names_that_look_the_same_as_macos_writes_them(tmp_path):
    save(tmp_path / unicodedata.normalize("NFD", "Écran 9.41\u202fAM.png"))
    assert resolve(str(tmp_path / "Écran 9.41 AM.png")) == DATA


@pytest.mark.parametrize("folder", ["/tmp/", "%TEMP%\\", "$env:TEMP\\", "$TMPDIR/"])
def test_r3_tmp_means_the_real_temp_folder(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    save(tmp_path / "foveal-r3.png")
    assert resolve(f"{folder}foveal-r3.png") == DATA
    with pytest.raises(foveal.ImageNotFoundError) as caught:
        resolve(f"{folder}foveal-r3-missing.png")
    assert str(tmp_path) in str(caught.value)


@posix_only
@pytest.mark.parametrize(
    "pasted", [r"C:\Users\a b.png", r"\\?\C:\Users\a b.png", "file:///C:/Users/a%20b.png"]
)
def test_windows_paths_under_wsl(pasted, tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "_WSL_DRIVES", tmp_path)
    save(tmp_path / "c/Users/a b.png")
    assert resolve(pasted) == DATA


@posix_only
def test_r3_roots_hold_and_the_refusal_names_them(tmp_path):
    root, outside = tmp_path / "shots", save(tmp_path / "shots-private/a b.png")
    save(root / "in.png")
    (root / "li\u202fnk.png").symlink_to(outside)
    assert resolve(root / "in.png", [root]) == resolve("in.png", [root]) == DATA
    escapes = [root / "../shots-private/a b.png", root / "li\u202fnk.png", outside.as_uri()]
    for reference in [outside, tmp_path / "missing.png", *escapes]:
        with pytest.raises(foveal.AccessDeniedError, match="FOVEAL_ROOTS") as caught:
            resolve(reference, [root])
        assert f"{root}." in str(caught.value)
    for disguised in ["li nk.png", "%2e%2e/shots-private/a b.png", "..\\shots-private\\a b.png"]:
        with pytest.raises(foveal.ImageNotFoundError):
            resolve(f"{root}/{disguised}", [root])


@pytest.mark.parametrize(
    "reference",
    [
        DATA,
        bytearray(DATA),
        f"data:image/png;base64,{BASE64}",
        f"data:;base64,{BASE64[:9]}\r\n{BASE64[9:].rstrip('=')}",
        f"data:image/jpeg;base64,{base64.urlsafe_b64encode(DATA).decode()}",
        f"data:image/png,{quote_from_bytes(DATA)}",
        {"type": "base64", "data": BASE64},
        f"sha256:{DIGEST}",
        f"sha256:{DIGEST[:8].upper()}",
        f"attachment:sha256:{DIGEST}",
        {"type": "attachment", "id": DIGEST},
        {"type": "resource", "uri": f"foveal://image/{DIGEST}"},
    ],
)
def test_inline_and_stored_references(reference):
    open_store(foveal.load_settings()).keep_image(DIGEST, DATA)
    assert resolve(reference) == DATA


@pytest.mark.parametrize(
    ("reference", "error", "words"),
    [
        ("missing.png", foveal.ImageNotFoundError, "looked for in"),
        ("A" * 5000, foveal.ImageNotFoundError, "base64"),
        (" ", foveal.UsageError, "empty"),
        (".", foveal.UsageError, "folder"),
        ("ftp://example.invalid/a.png", foveal.UsageError, "cannot fetch ftp"),
        ("data:image/png;base64,@@@", foveal.InvalidImageError, "base64"),
        ("sha256:abc", foveal.UsageError, "8 to 64"),
        ("sha256:" + "0" * 64, foveal.ImageNotFoundError, "Give the file again"),
        ({"type": ["path"]}, foveal.UsageError, "type"),
        ({"type": "path"}, foveal.UsageError, '"path"'),
        (7, foveal.UsageError, "int"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_references_name_their_fault(reference, error, words):
    with pytest.raises(error, match=words):
        resolve(reference)


def test_a_file_over_the_limit_is_refused(tmp_path):
    os.truncate(save(tmp_path / "big.png"), MAX_BYTES + 1)
    with pytest.raises(foveal.LimitError, match="64 MB"):
        resolve(tmp_path / "big.png")


def test_a_file_that_the_system_withholds(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    path, resolver = save(tmp_path / "a.png"), Resolver((), bytes)
    with monkeypatch.context() as patch, pytest.raises(foveal.AccessDeniedError, match="denied"):
        patch.setattr(os, "open", refuse)  # File modes do not stop root, as whom CI runs.
        resolver.resolve(path)


@posix_only
def test_pipes_are_read_and_never_waited_for(tmp_path):
    reader, writer = os.pipe()
    os.write(writer, DATA)
    os.close(writer)
    assert resolve(f"/dev/fd/{reader}") == DATA
    os.close(reader)
    os.mkfifo(tmp_path / "pipe")
    assert resolve(tmp_path / "pipe") == b""


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["", "~", "file:", "data:", "data:;base64,", "sha256:", "C:\\", "'"]),
    st.text("ab/\\.%0~,'\" \0\n\ud800é"),
)
def test_any_text_gives_bytes_or_one_of_our_errors(start, rest):
    with tempfile.TemporaryDirectory() as root:
        try:
            assert isinstance(resolve(start + rest, [Path(root)]), bytes)
        except foveal.FovealError as error:
            assert str(error).encode().endswith(b".")


@pytest.mark.parametrize("roots", [[], ["."]])
@pytest.mark.parametrize(
    "path",
    [
        r"\\files.test\share\a.png",
        "//files.test/share/a.png",
        r"\\?\UNC\files.test\share\a.png",
        "file://files.test/share/a.png",
        "%5C%5Cfiles.test%5Cshare%5Ca.png",
    ],
)
def test_a_network_path_is_refused_untouched(monkeypatch, path, roots):
    touched = []
    for name in ("stat", "lstat", "scandir"):
        real = getattr(os, name)
        monkeypatch.setattr(
            os, name, lambda at, *a, real=real, **k: touched.append(str(at)) or real(at, *a, **k)
        )
    with pytest.raises(foveal.AccessDeniedError, match="network path"):
        foveal.Foveal(foveal.load_settings(roots=roots)).analyze(path)
    assert not [at for at in touched if "files.test" in at]


def test_a_doubled_slash_before_a_local_path_is_a_slip(tmp_path):
    (tmp_path / "a.png").write_bytes(b"")
    with pytest.raises(foveal.EmptyImageError):
        foveal.analyze(f"/{tmp_path}/a.png")
