"""The program itself, and `doctor`, `config` and `cache`."""

import json
import re
from pathlib import Path

from foveal.version import __version__
from tests.bridges.program import ROOT, foveal, write_pdf


def doctor(**variables):
    done = foveal("doctor", "--json", **variables)
    return {check["name"]: check for check in json.loads(done.stdout)}, done.returncode


def setting(name):
    return next(row for row in json.loads(foveal("config", "--json").stdout) if row["name"] == name)


def test_the_version():
    assert foveal("--version").stdout == f"foveal {__version__}\n"


def test_every_command_and_flag_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    commands = re.findall(r"^  (\w+) ", foveal("--help").stdout.split("Commands:")[1], re.MULTILINE)
    assert "analyze" in commands
    for command in commands:
        assert f"## {command}" in manual
        for flag in re.findall(
            r"^  (?:-\w, )?(--[\w-]+)", foveal(command, "-h").stdout, re.MULTILINE
        ):
            assert flag in manual


def test_an_image_in_place_of_a_command_gets_a_hint():
    done = foveal("shot.png")
    assert done.returncode == 2
    assert "`analyze`" in done.stderr


def test_doctor_passes_without_tesseract_and_says_what_it_would_add():
    checks, status = doctor(PATH="")
    assert (checks["text reader"]["status"], status) == ("ok", 0)
    assert checks["tesseract"]["status"] == "note"
    assert "install" in checks["tesseract"]["detail"]


def test_doctor_names_each_fault_and_its_remedy():
    Path("a file").touch()
    checks, status = doctor(
        FOVEAL_CACHE_DIR="a file", FOVEAL_BACKEND="openrouter", FOVEAL_OCR="none"
    )
    failed = {name: check["detail"] for name, check in checks.items() if check["status"] == "fail"}
    assert (set(failed), status) == ({"store", "vision model"}, 1)
    assert "FOVEAL_CACHE_DIR" in failed["store"]
    assert "FOVEAL_API_KEY" in failed["vision model"]


def test_doctor_reports_settings_that_cannot_be_used():
    done = foveal("doctor", FOVEAL_OCR="sharp")
    assert done.returncode == 1
    assert re.search("fail +settings .*FOVEAL_OCR", done.stdout)


def test_a_setting_is_stored_overridden_and_removed():
    assert "no effect" not in foveal("config", "set", "ocr", "ppocr").stderr
    assert setting("ocr")["source"] == foveal("config", "path").stdout.strip()
    assert "FOVEAL_OCR" in foveal("config", "set", "ocr", "none", FOVEAL_OCR="auto").stderr
    assert foveal("config", "set", "ocr", "sharp").returncode == 2
    assert setting("ocr")["value"] == "none"
    foveal("config", "unset", "ocr")
    assert setting("ocr")["value"] == "auto"


def test_a_piped_key_is_stored_and_never_shown(home):
    stored = foveal("config", "set", "api_key", stdin=b"sk-made-up\n")
    assert '"sk-made-up"' in (home / "config.toml").read_text()
    shown = foveal("config").stdout
    assert re.search(r"api_key +\(hidden\)", shown)
    assert "made-up" not in shown + stored.stdout + stored.stderr


def test_clearing_the_cache_forgets_the_image():
    context = foveal("analyze", write_pdf("a.pdf", "Some private words")).stdout
    assert "1 image and " in foveal("cache").stdout
    assert foveal("cache", "clear").returncode == 0
    emptied = json.loads(foveal("cache", "--json").stdout)
    assert (emptied["images"], emptied["readings"]) == (0, 0)
    assert foveal("analyze", re.search(r"sha256:\w+", context)[0]).returncode == 1
