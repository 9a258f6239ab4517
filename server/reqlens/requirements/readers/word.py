"""Word documents."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from xml.etree.ElementTree import Element

import mammoth

from reqlens.base.text import shorten
from reqlens.requirements.archives import check_office_parts, open_archive
from reqlens.requirements.blocks import DocumentBlock, table_block
from reqlens.requirements.file import RequirementFile, clean
from reqlens.requirements.merged_cells import MergedCells
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline import read_by_ids, read_by_titles
from reqlens.requirements.tables import TableRow
from reqlens.requirements.xml_tree import parse_xml, xhtml_to_text

# The table of contents repeats every heading's id.
_STYLE_MAP = "p[style-name^='toc'] => !\np[style-name='table of figures'] => !"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ul", "ol")
# Word allows no more.
_MOST_COLUMNS = 63


def read(file: RequirementFile) -> list[Requirement]:
    check_office_parts(open_archive(file.data))
    html = mammoth.convert_to_html(
        BytesIO(file.data),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    ).value
    body = parse_xml(f"<body>{clean(html)}</body>")
    _drop_notes(body)
    blocks = list(_placed(_blocks(body, 0)))
    return read_by_ids(file, blocks) or read_by_titles(file, blocks)


def _drop_notes(body: Element) -> None:
    """Footnotes are moved to the end, where they would join the last requirement."""
    for parent in body.iter():
        for child in parent:
            if child.get("id", "").startswith(("footnote-", "endnote-")):
                child.text = None
                del child[:]


def _blocks(elements: Iterable[Element], depth: int) -> Iterator[DocumentBlock]:
    for element in elements:
        if element.tag in _HEADINGS:
            yield DocumentBlock("heading", xhtml_to_text(element), int(element.tag[1]))
        elif element.tag == "table":
            rows = [*element.iterfind("*/tr"), *element.iterfind("tr")]
            if rows:
                yield table_block(list(_rows(rows)))
        elif element.tag in _LISTS:
            yield from _blocks(element, depth + 1)
        else:
            inner_lists = [child for child in element if child.tag in _LISTS]
            element[:] = [child for child in element if child.tag not in _LISTS]
            # Not tidied as a cell is: a tab sets an id apart from its text.
            for line_break in element.iter("br"):
                line_break.text = "\n"
            text = "".join(element.itertext()).strip()
            yield DocumentBlock("item" if element.tag == "li" else "paragraph", text, depth)
            yield from _blocks(inner_lists, depth)


def _rows(rows: Iterable[Element]) -> Iterator[TableRow]:
    """HTML leaves out what a merged cell covers, which would put cells under other headers."""
    merged = MergedCells()
    for number, row in enumerate(rows):
        cells: list[str] = []
        heights: dict[int, int] = {}
        for cell in (*row, None):
            while merged.covers(number, len(cells)):
                cells.append("")
            if cell is not None:
                start = len(cells)
                width = min(int(cell.get("colspan", "1")), _MOST_COLUMNS)
                cells.append(xhtml_to_text(cell))
                cells += [""] * (width - 1)
                heights |= dict.fromkeys(range(start, len(cells)), int(cell.get("rowspan", "1")))
        yield merged.fill(number, cells, heights)


def _placed(blocks: Iterator[DocumentBlock]) -> Iterator[DocumentBlock]:
    """Say where each block is, counting from the heading above it."""
    heading = ""
    paragraphs = tables = 0
    for block in blocks:
        if block.kind == "heading":
            heading = f'heading "{shorten(block.text, 60)}", '
            paragraphs = tables = 0
            yield block._replace(place=heading.removesuffix(", "))
        elif block.kind == "table":
            tables += 1
            place = f"{heading}table {tables}"
            rows = [row._replace(place=f"{place}, row {n}") for n, row in enumerate(block.rows, 1)]
            yield block._replace(place=place, rows=rows)
        elif block.text:
            paragraphs += 1
            yield block._replace(place=f"{heading}paragraph {paragraphs}")
