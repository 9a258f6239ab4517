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
    blocks = parse_fragment(clean(html), keeps_spaces=True)
    return list(with_places(with_typed_headings(blocks)))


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
