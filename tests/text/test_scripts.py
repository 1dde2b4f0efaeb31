"""Scripts that the built-in models lack go to Tesseract, or are declared unread."""

import pytest
from PIL import Image, ImageDraw, ImageFont

import foveal
from tests.drawing import draw_terminal, draw_text

RUSSIAN = "Не удалось сохранить файл\nСумма возврата: 913,91 руб.\nПовторите попытку позже"
VIETNAMESE = "Không thể tải biểu mẫu lên\nMật khẩu sẽ hết hạn sau 16 ngày"
HEBREW = "הקובץ נשמר בהצלחה\nנסה שוב מאוחר יותר"
GREEK = "Το αρχείο αποθηκεύτηκε\nΔοκιμάστε ξανά αργότερα"
CJK_FONT = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"


def draw_cjk(text):
    image = Image.new("RGB", (420, 90), "white")
    ImageDraw.Draw(image).text((14, 12), text, "black", ImageFont.truetype(CJK_FONT, 20), spacing=9)
    return image


@pytest.mark.parametrize("text", [VIETNAMESE, HEBREW, GREEK], ids=["vi", "he", "el"])
def test_without_tesseract_nothing_is_made_up(text, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    evidence = foveal.analyze(draw_text(f"Order summary\n{text}"))
    assert evidence.to_text() == "Order summary"
    assert any("unreadable" in note and "Tesseract" in note for note in evidence.uncertainties)


@pytest.mark.parametrize(
    "text",
    [
        "Die Dateigröße überschreitet 19 MB",
        "Vous avez déjà reçu 14 km de câble",
        "¿Qué pasó mañana?",
    ],
)
def test_accented_latin_needs_no_tesseract(text, monkeypatch):
    monkeypatch.setenv("FOVEAL_OCR", "ppocr")
    assert foveal.analyze(draw_text(text)).to_text() == text


@pytest.mark.parametrize(("ink", "paper"), [("black", "white"), ("white", "#202830")])
def test_russian_needs_no_tesseract(ink, paper, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    text = f"Order summary\n{RUSSIAN}\nОшибка на сервере Docker"
    evidence = foveal.analyze(draw_text(text, ink=ink, paper=paper), mode="ocr")
    assert evidence.to_text() == text
    assert not evidence.uncertainties


@pytest.mark.heavy
def test_tesseract_takes_over():
    text = VIETNAMESE
    evidence = foveal.analyze(draw_text(f"Order summary\n{text}", ink="white", paper="#202830"))
    assert evidence.to_text() == f"Order summary\n{text}"
    assert all(seen.confidence != "high" for seen in evidence.observations[1:])


@pytest.mark.heavy
@pytest.mark.parametrize(
    "text",
    [
        "您的订单已发货\n正在同步账单",
        "注文を発送しました\n承認をお待ちください",
        "주문이 완료되었습니다\n비밀번호가 만료됩니다",
    ],
)
def test_east_asian_scripts(text):
    assert foveal.analyze(draw_cjk(text)).to_text().replace(" ", "") == text.replace(" ", "")


def test_another_script_inside_a_terminal_keeps_its_place(monkeypatch):
    monkeypatch.setenv("FOVEAL_OCR", "ppocr")
    text = 'def greet(name):\n    print("Добрый вечер", name)\n    return len(name) > 0'
    assert foveal.analyze(draw_terminal(text, 18)).to_text() == text


@pytest.mark.heavy
def test_tesseract_alone(monkeypatch):
    monkeypatch.setenv("FOVEAL_OCR", "tesseract")
    text = "Your parcel left our depot\nand arrives before the weekend"
    assert foveal.analyze(draw_text(text)).to_text() == text


def test_choosing_tesseract_without_having_it_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("FOVEAL_OCR", "tesseract")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(foveal.FovealError, match="FOVEAL_OCR=ppocr"):
        foveal.analyze(draw_text("Anything"))
