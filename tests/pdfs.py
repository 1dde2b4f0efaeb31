"""Small PDFs, written by hand so that tests control every operator."""

_FONTS = {"Sans": "Helvetica", "Mono": "Courier", "Bold": "Helvetica-Bold"}


def show(text, x=72, y=700, font="Sans", size=12, before=""):
    """The operators that paint `text`, in points from the bottom left."""
    escaped = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"q BT {before} /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET Q "


def make_pdf(*pages, entries="/MediaBox [0 0 612 792]", trailer="", catalog=""):
    """One page for each string of operators. The font `Broken` maps letters to private use."""
    fonts = "".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{face} /Encoding /WinAnsiEncoding >> "
        for name, face in _FONTS.items()
    )
    fonts += "/Broken << /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /ToUnicode 3 0 R >>"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        _stream("begincmap 1 beginbfrange <61> <7a> <e000> endbfrange endcmap"),
    ]
    for content in pages:
        resources = f"/Resources << /Font << {fonts} >> >> /Contents {len(objects) + 2} 0 R"
        objects += [f"<< /Type /Page /Parent 2 0 R {entries} {resources} >>", _stream(content)]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer << /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n"
    return f"{body}{table}{end}%%EOF\n".encode("cp1252")


def locked_pdf():
    secrets = f"/O <{'ab' * 32}> /U <{'cd' * 32}>"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {secrets} >> /ID [<00> <00>]"
    return make_pdf(show("secret"), trailer=lock)


def _stream(content):
    return f"<< /Length {len(content)} >>\nstream\n{content}\nendstream"
