"""Office files. Those that are read are written and converted by the real LibreOffice."""

import io
import os
import zipfile

import pytest

import foveal
from foveal.bridges.readiness import run_checks
from tests.offices import frame, linked, paragraph, sheet, slide, written
from tests.website import png, website

TEAL = (0, 128, 128)
WORDS = "Invoice 4711 is overdue"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0")
KINDS = {
    "text": ("docx", "odt", "doc", "rtf"),
    "presentation": ("pptx", "odp", "ppt"),
    "spreadsheet": ("xlsx", "ods", "xls"),
}


def package(**parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return saved.getvalue()


WORD = package(**{"[Content_Types].xml": "<Types/>", "word/document.xml": "<document"})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("office")


def with_links(kind, picture, text_file, url):
    """Return a body that names the files and the URL in each way that its kind can."""
    pictures = [frame(linked("draw:image", one), 5) for one in (picture.as_uri(), f"{url}/a.png")]
    sources = text_file.as_uri(), f"{url}/a.txt"
    if kind == "presentation":
        return slide(WORDS, "".join(pictures))
    if kind == "text":
        sections = [
            f'<text:section text:name="S{n}"><text:section-source xlink:href="{one}" '
            f'text:filter-name="Text"/>{paragraph("")}</text:section>'
            for n, one in enumerate(sources)
        ]
        inner = [frame(linked("draw:floating-frame", one)) for one in sources]
        return "".join([*map(paragraph, [WORDS, *pictures, *inner]), *sections])
    formulas = f"WEBSERVICE(&quot;{url}/b&quot;)", f"'{text_file.as_uri()}'#$Sheet1.A1"
    cells = f'<table:table-cell table:formula="of:={formulas[0]}"/>'
    cells += f'<table:table-cell table:formula="of:=[{formulas[1]}]">{"".join(pictures)}'
    return sheet([[WORDS]], f"<table:table-row>{cells}</table:table-cell></table:table-row>")


@pytest.mark.heavy
@pytest.mark.parametrize(("kind", "suffix"), [(k, s) for k, own in KINDS.items() for s in own])
def test_a_document_is_read_and_its_links_are_not(folder, tmp_path, kind, suffix):
    picture, text_file = tmp_path / "private.png", tmp_path / "private.csv"
    with website() as site:
        # The files are not there yet, and the server fails, so that nothing is embedded.
        url = f"{site.url}/status?code=404&amp;name="
        data = written(folder, kind, with_links(kind, picture, text_file, url), suffix)
        picture.write_bytes(png())
        text_file.write_text("Confidential")
        for file in (picture, text_file):
            os.utime(file, (0, file.stat().st_mtime))  # Reading it would set its time of access.
        site.visits.clear()
        reader = foveal.Foveal()
        result = reader.analyze(data, mode="ocr")
        assert not site.visits
    assert picture.stat().st_atime == text_file.stat().st_atime == 0
    assert WORDS in result.to_text() and "Confidential" not in result.to_text()
    assert ("speaker notes" in result.to_context()) == (kind == "presentation")
    assert (result.observations[0].source, result.images[0].page) == ("pdf", 1)
    for image in result.images:
        assert TEAL not in {colour for _, colour in reader.picture(image).getcolors(2**24)}
    with pytest.raises(foveal.InvalidImageError, match="damaged"):
        reader.analyze(data[: len(data) // 2])


@pytest.mark.heavy
def test_a_wide_sheet_stays_one_table_and_is_converted_once(folder, monkeypatch):
    rows = [[f"{name}{column}" for column in range(12)] for name in ("Week", "10", "20", "30")]
    data = written(folder, "spreadsheet", sheet(rows), "xlsx")
    foveal.analyze(data, mode="ocr")
    monkeypatch.setenv("PATH", "")
    assert foveal.analyze(data, mode="table").to_csv().split() == [",".join(row) for row in rows]


@pytest.mark.heavy
def test_cells_are_whole_and_apart_and_hidden_sheets_are_left_out(folder):
    rows = [["Customer name", "Account", "Note"]]
    rows += [[f"Northwind Traders {n}", 123456789012340 + n, "paid in full"] for n in range(3)]
    hidden = sheet([["Salaries"]], name="Pay", style="hidden")
    title = "A title that is far longer than its column"
    body = sheet(rows) + hidden + sheet([[""]], name="Blank") + sheet([[title]], name="Notes")
    result = foveal.analyze(written(folder, "spreadsheet", body, "xlsx"))
    assert result.to_csv().splitlines() == [",".join(map(str, row)) for row in rows]
    context = result.to_context()
    assert len(result.images) == 2 and title in context and "Salaries" not in context
    assert '1 is "Orders", 2 is "Notes"' in context and "Hidden sheets are left out (1)" in context


@pytest.mark.heavy
def test_a_value_from_another_workbook_is_kept(folder):
    other = (folder / "absent.ods").as_uri()
    formula = f'table:formula="of:=[\'{other}\'#$Prices.A1]" office:value-type="float"'
    cell = f'<table:table-cell {formula} office:value="42">{paragraph(42)}</table:table-cell>'
    source = f'<table:table-source xlink:href="{other}" table:mode="copy-results-only"/>'
    saved = sheet([[42]], name=f"'{other}'#Prices").replace(">", f">{source}", 1)
    body = sheet([[WORDS]], f"<table:table-row>{cell}</table:table-row>") + saved
    result = foveal.analyze(written(folder, "spreadsheet", body, "ods"), mode="ocr")
    assert result.to_text().split() == [*WORDS.split(), "42"]
    assert "Hidden sheets" not in result.to_context()


@pytest.mark.heavy
def test_bad_markup_and_the_time_limit(monkeypatch):
    with pytest.raises(foveal.DamagedImageError, match="damaged or locked Word file"):
        foveal.analyze(WORD)
    monkeypatch.setattr("foveal.images.office.libreoffice.SECONDS_FOR_A_CONVERSION", 0)
    with pytest.raises(foveal.LimitError, match="seconds to convert"):
        foveal.analyze(WORD)


def test_without_libreoffice_the_error_and_doctor_say_what_to_install(monkeypatch):
    monkeypatch.setattr("foveal.images.office.libreoffice.find_libreoffice", lambda: None)
    monkeypatch.setenv("FOVEAL_OCR", "none")
    with pytest.raises(foveal.UnsupportedFormatError, match="install LibreOffice"):
        foveal.analyze(WORD)
    check = next(check for check in run_checks() if check.name == "libreoffice")
    assert check.status == "note" and "install LibreOffice" in check.detail


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (WORD[:100], foveal.DamagedImageError, "cut-off"),
        (WORD.replace(b"<document", b"<Document"), foveal.DamagedImageError, "damaged Office"),
        (package(notes="text"), foveal.UnsupportedFormatError, "an archive"),
        (COMPOUND_FILE, foveal.DamagedImageError, "cut-off"),
        (COMPOUND_FILE + "EncryptedPackage\0".encode("utf-16-le"), foveal.LockedFileError, "pass"),
    ],
    ids=["cut", "checksum", "archive", "header", "locked"],
)
def test_each_bad_file_has_its_own_error(data, error, words):
    with pytest.raises(error, match=words):
        foveal.analyze(data)


@pytest.mark.heavy
@pytest.mark.parametrize("suffix", ["docx", "odt"])
def test_a_tracked_insertion_is_green_and_said_to_be(folder, suffix):
    body = (
        '<text:tracked-changes><text:changed-region text:id="c1"><text:insertion>'
        '<office:change-info xmlns:dc="http://purl.org/dc/elements/1.1/">'
        "<dc:creator>Mia</dc:creator><dc:date>2024-12-29T09:30:00</dc:date>"
        "</office:change-info></text:insertion></text:changed-region></text:tracked-changes>"
    ) + paragraph(
        'Pets are <text:change-start text:change-id="c1"/>never '
        '<text:change-end text:change-id="c1"/>allowed'
    )
    context = foveal.analyze(written(folder, "text", body, suffix)).to_context()
    assert '| Pets are never allowed\n* green text: "never"' in context
    assert "insertions show as green text" in context
