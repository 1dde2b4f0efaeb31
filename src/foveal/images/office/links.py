"""Takes out of an office package the addresses of the files that it would load."""

import io
import re
import zipfile

# A hyperlink is only shown, and a chart or embedded picture names a part of the package.
_LINKING_TAG = re.compile(
    rb"""<(?!\w+:a\s)[\w:.-]+\s[^<]*?(?:TargetMode\s*=\s*["']External"""
    rb"""|:href\s*=\s*["'](?:[\w+.-]+:|[/\\&]|[^"'<]*\.\./))[^<]*"""
)
_ADDRESS = re.compile(rb"""((?:\sTarget|:href)\s*=\s*)("[^"]*"|'[^']*')""")
_HYPERLINK = b"/relationships/hyperlink"
_PARTS_WITH_LINKS = (".rels", "content.xml", "styles.xml")


def without_links(package: zipfile.ZipFile) -> tuple[bytes, bool]:
    """Return a copy of the package, and whether it had any links."""
    had_links = False
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as copy:
        for part in package.infolist():
            content = original = package.read(part)
            if part.filename.endswith(_PARTS_WITH_LINKS):
                content = _LINKING_TAG.sub(_unlinked, original)
                had_links |= content != original
            copy.writestr(part.filename, content, part.compress_type, compresslevel=1)
    return saved.getvalue(), had_links


def _unlinked(tag: re.Match[bytes]) -> bytes:
    return tag[0] if _HYPERLINK in tag[0] else _ADDRESS.sub(rb'\1""', tag[0])
