"""Times how long generated requirement files take to load, in each format and at two sizes.

Each load runs in a fresh process, so it includes importing the reader. Times are CPU seconds.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from ctypes import c_ushort
from html import escape
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

VOCABULARY = (
    "account member loan copy title branch reminder invoice payment limit request librarian "
    "catalogue renewal fine period address password report shall when after before each every"
)

LOAD = """
import sys, time
from pathlib import Path
from reqlens.requirements.loading import read_requirements
from reqlens.base.settings import Settings
path, start = Path(sys.argv[1]), time.process_time()
found = read_requirements(path.parent, [path], [], Settings())
print(time.process_time() - start, len(found.requirements), len(found.problems))
"""


class Item(NamedTuple):
    id: str
    title: str
    first: str
    second: str

    @property
    def text(self) -> str:
        return f"{self.first} {self.second}"


Items = Sequence[Item]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("formats", nargs="*", default=list(FORMATS), metavar="FORMAT")
    arguments = parser.parse_args()
    sizes = arguments.size // 4, arguments.size
    print(f"| Format | {sizes[0]:,} | {sizes[1]:,} |\n|---|---|---|")
    for name in arguments.formats:
        print(f"| {name} |", *(f"{measure(name, size):.2f} |" for size in sizes), flush=True)


def measure(name: str, size: int) -> float:
    file_name, write = FORMATS[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, file_name)
        if (text := write(generate(size), path)) is not None:
            path.write_text(text, encoding="utf-8")
        output = subprocess.check_output([sys.executable, "-c", LOAD, path], text=True)
    seconds, found, problems = output.split()
    if (int(found), int(problems)) != (size, 0):
        raise SystemExit(f"{name}: read {found} of {size}, with {problems} problems")
    return float(seconds)


def generate(size: int) -> Items:
    """Requirements with a title of four words and a text of forty."""
    generator = random.Random(0)

    def words(count: int) -> str:
        return " ".join(generator.choices(VOCABULARY.split(), k=count)).capitalize()

    return [Item(f"REQ-{n}", words(4), words(20) + ".", words(20) + ".") for n in range(size)]


def markdown(items: Items, path: Path) -> str:
    return "".join(f"## {i.id}: {i.title}\n\n**Note** {i.first}\n\n- {i.second}\n\n" for i in items)


def markdown_table(items: Items, path: Path) -> str:
    rows = "".join(f"| {i.id} | {i.title} | {i.text} |\n" for i in items)
    return "| ID | Title | Text |\n|---|---|---|\n" + rows


def openfasttrace(items: Items, path: Path) -> str:
    return "".join(
        f"## {i.title}\n`req~{i.id}~1`\n\n{i.first}\n\nRationale:\n`Why` {i.second}\n\n"
        "Needs: impl, utest\n\n"
        for i in items
    )


def jira_csv(items: Items, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(i.id, i.title, f"h2. Goal\n*Note* {i.first}\n* {i.second}") for i in items]
        csv.writer(file).writerows([("Issue key", "Summary", "Description"), *rows])


def azure_xlsx(items: Items, path: Path) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["ID", "Work Item Type", "Title", "Description"])
    for i in items:
        sheet.append([i.id, "User Story", i.title, f"<div><b>{i.first}</b><br>{i.second}</div>"])
    book.save(path)


def ods(items: Items, path: Path) -> None:
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = [("ID", "Title", "Text"), *((i.id, i.title, i.text) for i in items)]
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Sheet">{body}</table:table>')


def json_lines(items: Items, path: Path) -> str:
    return "\n".join(json.dumps({"id": i.id, "title": i.title, "text": i.text}) for i in items)


def jira_json(items: Items, path: Path) -> str:
    issues = [{"key": i.id, "fields": {"summary": i.title, "description": i.text}} for i in items]
    return json.dumps({"total": len(items), "issues": issues}, indent=2)


def github_json(items: Items, path: Path) -> str:
    issues = [
        {"number": n, "title": i.title, "body": f"### Goal\n\n**Note** {i.first}\n\n- {i.second}"}
        for n, i in enumerate(items, 1)
    ]
    return json.dumps(issues, indent=2)


def needs_json(items: Items, path: Path) -> str:
    needs = {i.id: {"id": i.id, "title": i.title, "content": i.text} for i in items}
    return json.dumps({"current_version": "1", "versions": {"1": {"needs": needs}}}, indent=2)


def reqif(items: Items, path: Path) -> str:
    value = (
        '<ATTRIBUTE-VALUE-STRING THE-VALUE="{}"><DEFINITION><ATTRIBUTE-DEFINITION-STRING-REF>{}'
        "</ATTRIBUTE-DEFINITION-STRING-REF></DEFINITION></ATTRIBUTE-VALUE-STRING>\n"
    )
    objects = "".join(
        f'<SPEC-OBJECT IDENTIFIER="{i.id}"><VALUES>{value.format(i.title, "ReqIF.Name")}'
        f"{value.format(escape(i.text), 'ReqIF.Text')}</VALUES></SPEC-OBJECT>"
        for i in items
    )
    return f"<REQ-IF><SPEC-OBJECTS>{objects}</SPEC-OBJECTS></REQ-IF>"


def word(items: Items, path: Path) -> None:
    import docx

    document = docx.Document()
    # Appending looks for the document's end each time; inserting does not.
    end = document.add_paragraph()
    for i in items:
        end.insert_paragraph_before(f"{i.id}: {i.title}")
        end.insert_paragraph_before(i.text)
    document.save(str(path))


def statements(items: Items, path: Path) -> str:
    return "".join(f"- The desk shall {i.title} {i.text} ({n})\n" for n, i in enumerate(items))


def asciidoc(items: Items, path: Path) -> str:
    return "".join(f"== {i.id}: {i.title}\n\n*{i.first}*\n{i.second}\n\n" for i in items)


def sphinx_needs(items: Items, path: Path) -> str:
    return "".join(f".. req:: {i.title}\n   :id: {i.id}\n\n   {i.text}\n\n" for i in items)


def html(items: Items, path: Path) -> str:
    return "".join(f"<h2>{i.id}: {i.title}</h2>\n<p><b>{i.first}</b> {i.second}\n" for i in items)


def standard(items: Items, path: Path) -> str:
    return "".join(f"   It MUST {i.first}\n   {i.second[:-1]} [{i.id}].\n\n" for i in items)


def pdf(items: Items, path: Path) -> None:
    import pypdfium2
    from pypdfium2 import raw

    document = pypdfium2.PdfDocument.new()
    lines = [line for i in items for line in (f"{i.id}: {i.title}", i.first, i.second)]
    for start in range(0, len(lines), 60):
        page = document.new_page(1200, 842)
        for number, line in enumerate(lines[start : start + 60]):
            text = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 10)
            units = (c_ushort * (len(line) + 1))(*map(ord, line))
            raw.FPDFText_SetText(text, units)
            raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 50, 800 - 12 * number)
            raw.FPDFPage_InsertObject(page, text)
        page.gen_content()
    document.save(path)


def gherkin(items: Items, path: Path) -> str:
    scenarios = (f"@{i.id}\nScenario: {i.title}\nGiven {i.first}\nThen {i.second}\n" for i in items)
    return "Feature: All\n" + "".join(scenarios)


def strictdoc(items: Items, path: Path) -> str:
    node = "[REQUIREMENT]\nUID: {}\nTITLE: {}\nSTATEMENT: >>>\n{}\n<<<\n\n"
    return "[DOCUMENT]\nTITLE: All\n\n" + "".join(node.format(i.id, i.title, i.text) for i in items)


def reqstool(items: Items, path: Path) -> str:
    entry = "  - id: {}\n    title: {}\n    description: {}\n"
    return "requirements:\n" + "".join(entry.format(i.id, i.title, i.text) for i in items)


def doorstop(items: Items, path: Path) -> None:
    path.mkdir()
    (path / ".doorstop.yml").write_text("settings: {prefix: REQ}\n")
    for i in items:
        (path / f"{i.id}.yml").write_text(f"active: true\nheader: {i.title}\ntext: {i.text}\n")


def text_files(items: Items, path: Path) -> None:
    path.mkdir()
    for i in items:
        (path / f"{i.id}.txt").write_text(f"{i.title}\n\n{i.text}\n")


# A writer gives the file's text, or writes the file itself.
FORMATS: dict[str, tuple[str, Callable[[Items, Path], str | None]]] = {
    "markdown": ("a.md", markdown),
    "markdown-table": ("a.md", markdown_table),
    "openfasttrace": ("a.md", openfasttrace),
    "jira-csv": ("a.csv", jira_csv),
    "azure-xlsx": ("a.xlsx", azure_xlsx),
    "ods": ("a.ods", ods),
    "json-lines": ("a.jsonl", json_lines),
    "jira-json": ("a.json", jira_json),
    "github-json": ("a.json", github_json),
    "needs-json": ("needs.json", needs_json),
    "reqif": ("a.reqif", reqif),
    "word": ("a.docx", word),
    "markdown-without-ids": ("a.md", statements),
    "asciidoc": ("a.adoc", asciidoc),
    "sphinx-needs-rst": ("a.rst", sphinx_needs),
    "html": ("a.html", html),
    "text-with-ids-last": ("a.txt", standard),
    "pdf": ("a.pdf", pdf),
    "gherkin": ("a.feature", gherkin),
    "strictdoc": ("a.sdoc", strictdoc),
    "reqstool": ("requirements.yml", reqstool),
    "doorstop": ("reqs", doorstop),
    "text-files": ("reqs", text_files),
}

if __name__ == "__main__":
    main()
