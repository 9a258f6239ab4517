"""Short forms of what was read, and files that are built rather than written out."""

import io
import zipfile

import openpyxl


def fields(found, *names):
    rows = [tuple(getattr(each, name) for name in names) for each in found.requirements]
    return [row[0] for row in rows] if len(names) == 1 else rows


def contents(found):
    """Ids, titles and texts, of files that must have no problem."""
    assert [str(problem) for problem in found.problems] == []
    return fields(found, "id", "title", "text")


def problems(found):
    return [(problem.path, problem.line, problem.code) for problem in found.problems]


def only_message(found):
    (problem,) = found.problems
    return problem.message


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def pdf(*pages):
    """Each page is a list of lines. One with `#` is in bold, and one with `|` is a ruled row."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", ""]
    fonts = (
        "<</F<</Subtype/Type1/BaseFont/Helvetica>>/B<</Subtype/Type1/BaseFont/Helvetica-Bold>>>>"
    )
    for lines in pages:
        stream = " ".join(_printed(line, 788 - 12 * n) for n, line in enumerate(lines))
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects)} 0 R"
            f"/Resources<</Font{fonts}>>>>"
        )
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def _printed(line, y):
    font, cells = "B" if line[:1] == "#" else "F", line.lstrip("#").split("|")
    parts = [
        f"BT /{font} 10 Tf {50 + 99 * n} {y} Td ({cell}) Tj ET" for n, cell in enumerate(cells)
    ]
    if len(cells) > 1:
        edges = [48 + 99 * n for n in range(len(cells))] + [550]
        parts += [f"{x} {y - 3} 0.5 12 re f" for x in edges]
        parts += [f"48 {height} 502 0.5 re f" for height in (y - 3, y + 9)]
    return " ".join(parts)
