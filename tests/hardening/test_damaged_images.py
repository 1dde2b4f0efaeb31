"""Under a cap on memory and processor time, each file gets an answer or one of our errors."""

from pathlib import Path

from PIL import Image

from tests.drawing import draw_text
from tests.hardening.limits import limited
from tests.hardening.mutation import damaged
from tests.images.test_formats import encoded
from tests.pdfs import make_pdf, show

PAGE = draw_text("Total 42", size=12, margin=4)
FRAMES = {"save_all": True, "append_images": [PAGE.rotate(180)]}
# Each name is printed first, so that the last line tells which file ended the process.
READER = """
import json, pathlib, sys, foveal
reader = foveal.Foveal(foveal.load_settings(cache_max_mb=0))
for path in sorted(pathlib.Path().glob("*.bin")):
    print(path, end=" ", flush=True)
    try:
        result = reader.analyze(path, mode=sys.argv[1])
        result.to_context().encode(), json.dumps(result.to_dict(), allow_nan=False)
        print("ok")
    except foveal.FovealError as error:
        print("memory" if "machine's memory" in str(error) else error.code)
"""


def outcomes(files, mode):
    for name, data in files.items():
        Path(f"{name}.bin").write_bytes(data)
    done = limited("-c", READER, mode, DATA=3 * 2**30, CPU=120)
    assert done.returncode == 0, done.stdout[-100:] + done.stderr[-2000:]
    assert "Traceback" not in done.stderr
    found = dict(line.split() for line in done.stdout.splitlines())
    assert len(found) == len(files)
    return set(found.values())


def good_files():
    turned = Image.Exif()
    turned[0x0112] = 6
    return {
        "png": encoded(PAGE.convert("RGBA"), exif=turned),
        "animated png": encoded(PAGE, **FRAMES),
        "jpeg": encoded(PAGE, "JPEG", exif=turned),
        "progressive jpeg": encoded(PAGE.convert("CMYK"), "JPEG", progressive=True),
        "gif": encoded(PAGE, "GIF", **FRAMES),
        "webp": encoded(PAGE, "WEBP", **FRAMES),
        "bmp": encoded(PAGE.convert("P"), "BMP"),
        "tiff": encoded(PAGE, "TIFF", compression="tiff_lzw", **FRAMES),
        "float tiff": encoded(PAGE.convert("F"), "TIFF"),
        "fax": encoded(PAGE.convert("1"), "TIFF", compression="group4"),
        "avif": encoded(PAGE, "AVIF"),
        "heic": (Path(__file__).parents[1] / "images" / "turned.heic").read_bytes(),
        "pdf": make_pdf(show("Total", 5, 5), entries="/MediaBox [0 0 99 30]"),
        "scanned pdf": encoded(PAGE, "PDF"),
    }


def test_damaged_files(chance):
    files = {
        f"{name.replace(' ', '-')}-{number}": damaged(data, chance)
        for name, data in good_files().items()
        for number in range(30)
    }
    assert (
        {"ok", "invalid_image"}
        <= outcomes(files, "ocr")
        <= {"ok", "invalid_image", "limit_exceeded"}
    )


def test_whole_files_of_absurd_shapes(chance):
    sizes = [(1, 1), (2, 3), (1, 30_000), (30_000, 1), (7, 5000), (300, 200)]
    files = {
        f"noise-{width}x{height}": encoded(
            Image.frombytes("RGB", (width, height), chance.randbytes(3 * width * height))
        )
        for width, height in sizes
    }
    boxes = ["0 0 0.001 0.001", "0 0 1 99999999", "90 30 0 0", "-99999999 0 99999999 9"]
    for number, box in enumerate(boxes):
        files[f"page-{number}"] = make_pdf(show("Total", 5, 5), entries=f"/MediaBox [{box}]")
    for size in (0, -12, 0.00001, 99999999):
        text = show("Total due", 5, 5, size=size)
        files[f"type-{size}"] = make_pdf(text, entries="/MediaBox [0 0 99 30]")
    assert outcomes(files, "auto") == {"ok"}
