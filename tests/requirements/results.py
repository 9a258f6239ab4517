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
