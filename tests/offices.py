"""Office files, written by the real LibreOffice from flat OpenDocument markup."""

import subprocess

from foveal.images.office.libreoffice import find_libreoffice

_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}"'
    for prefix, name in {
        "office": "office:1.0",
        "text": "text:1.0",
        "table": "table:1.0",
        "draw": "drawing:1.0",
        "svg": "svg-compatible:1.0",
        "style": "style:1.0",
        "of": "of:1.2",
    }.items()
)
_STYLES = (
    '<office:automatic-styles><style:style style:name="hidden" style:family="table">'
    '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
)
_SUFFIXES = {"text": "fodt", "spreadsheet": "fods", "presentation": "fodp"}


def written(folder, kind, body, suffix):
    """Return the bytes of a document with this body, saved in the format of `suffix`."""
    program = find_libreoffice()
    assert program, "This test needs LibreOffice."
    source = folder / f"made.{_SUFFIXES[kind]}"
    source.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {_NAMESPACES} '
        'xmlns:xlink="http://www.w3.org/1999/xlink" office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">'
        f"{_STYLES}<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--convert-to", suffix, source.name]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return (folder / f"made.{suffix}").read_bytes()


def paragraph(text):
    return f"<text:p>{text}</text:p>"


def frame(content, top=1):
    place = f'svg:x="1cm" svg:y="{top}cm" svg:width="12cm" svg:height="3cm"'
    return f'<draw:frame text:anchor-type="as-char" {place}>{content}</draw:frame>'


def linked(tag, address):
    link = 'xlink:type="simple" xlink:show="embed" xlink:actuate="onLoad"'
    return f'<{tag} xlink:href="{address}" {link}/>'


def slide(text, more=""):
    return (
        f"<draw:page>{frame(f'<draw:text-box>{paragraph(text)}</draw:text-box>')}{more}</draw:page>"
    )


def sheet(rows, more="", name="Orders", style=""):
    def cell(value):
        number = f' office:value-type="float" office:value="{value}"' * isinstance(value, int)
        return f"<table:table-cell{number}>{paragraph(value)}</table:table-cell>"

    own = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return f'<table:table table:name="{name}" table:style-name="{style}">{own}{more}</table:table>'
