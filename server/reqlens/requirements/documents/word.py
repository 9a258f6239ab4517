"""Word documents."""

import re
from io import BytesIO
from zipfile import ZipFile

import mammoth

from reqlens.requirements.archives import check_office_parts, open_archive
from reqlens.requirements.documents.blocks import DocumentBlock, with_places, with_typed_headings
from reqlens.requirements.documents.html import parse_fragment
from reqlens.requirements.documents.word_numbers import with_automatic_ids
from reqlens.requirements.file import clean

# The table of contents repeats every heading's id.
_STYLE_MAP = "p[style-name^='toc'] => !\np[style-name='table of figures'] => !"
_BODY = re.compile(r"word/document\d*\.xml")
_NOTE = re.compile(r'<li id="((?:foot|end)note-\d+)">')
_CITATION = re.compile(r'<sup><a href="#((?:foot|end)note-\d+)"[^<>]*>[^<>]*</a></sup>')
_CITING = re.compile(
    rf"(?P<row><tr>.*?</tr>)|(?P<heading><h\d>.*?</h\d>)|{_CITATION.pattern}", re.S
)
_TAG = re.compile(r"<[^<>]*>")


def _run(text: str) -> bytes:
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'.encode()


# The converter drops simple fields and equations, so they are first made runs of plain text.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rb"</?w:fldSimple\b[^<>]*>", b""),
        (rb"<m:t(?: [^<>]*)?(?<!/)>([^<]*)</m:t>", _run(r"\1")),
        (rb'<m:(?:chr|begChr|endChr) m:val="([^"<>]*)" ?/>', _run(r"\1")),
        (rb"<m:(?:num|d)>", _run("(")),
        (rb"<m:den>", _run(")/(")),
        (rb"<m:sup>", _run("^(")),
        (rb"<m:sub>", _run("_(")),
        (rb"<m:rad>", _run("√(")),
        (rb"</m:(?:den|d|sup|sub|rad)>", _run(")")),
        (rb"</?m:[^<>]*>", b""),
    ]
]


def parse(data: bytes) -> list[DocumentBlock]:
    archive = open_archive(data)
    check_office_parts(archive)
    html = mammoth.convert_to_html(
        _with_all_text_in_runs(archive) or BytesIO(data),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    ).value
    # A tab sets an id apart from its text.
    blocks = parse_fragment(_with_notes_in_place(clean(html)), keeps_spaces=True)
    return list(with_places(with_typed_headings(blocks)))


def _with_notes_in_place(html: str) -> str:
    """Footnotes and endnotes join the text that cites them, so that a link watches them."""
    starts = list(_NOTE.finditer(html))
    ends = [*(each.start() for each in starts[1:]), len(html)]
    notes = {
        start[1]: " ".join(_TAG.sub(" ", html[start.end() : end].replace("↑", "")).split())
        for start, end in zip(starts, ends, strict=False)
    }

    def placed(part: re.Match[str]) -> str:
        text = "".join(
            f" ({notes[name]})" for name in _CITATION.findall(part[0]) if notes.get(name)
        )
        rest = _CITATION.sub("", part[0])
        if part["row"] and text:
            # It must not change an id, nor end up in a column that is not read.
            cells = re.split(r"(?=</t[dh]>)", rest)
            cells[cells.index(max(cells, key=lambda cell: len(_TAG.sub("", cell))))] += text
            return "".join(cells)
        return rest + (f"<p>{text}</p>" if part["heading"] else text)

    return _CITING.sub(placed, html[: starts[0].start()]) if starts else html


def _with_all_text_in_runs(archive: ZipFile) -> BytesIO | None:
    """None if it is so already."""
    name = next(filter(_BODY.fullmatch, archive.namelist()), None)
    body = archive.read(name) if name else b""
    original = body
    if "word/numbering.xml" in archive.namelist():
        body = with_automatic_ids(body, archive)
    if b"<w:fldSimple" in body or b"<m:oMath" in body:
        for pattern, replacement in _REWRITES:
            body = pattern.sub(replacement, body)
    if body == original:
        return None
    buffer = BytesIO()
    with ZipFile(buffer, "w") as copy:
        for member in dict.fromkeys(archive.namelist()):
            copy.writestr(member, body if member == name else archive.read(member))
    return buffer
