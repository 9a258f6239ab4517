"""reStructuredText, with the directives of Sphinx-Needs."""

import re
import threading
from collections.abc import Iterator

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Directive, Parser, directives, states

from reqlens.requirements.documents.blocks import DocumentBlock, table_block, text_of
from reqlens.requirements.limits import check_nesting
from reqlens.requirements.markup import rst_to_text
from reqlens.requirements.needs import declared_need
from reqlens.requirements.rows import Cell, grid_of

_DIRECTIVE = re.compile(r"\.\. +([\w.:+-]+?) ?::(?= |$)", re.MULTILINE)
_OPTION = re.compile(r":([\w-]+):(?: +(.*))?")
# The library's own are kept for these alone, so that no document makes it open a file.
_TABLES = frozenset({"table", "list-table", "csv-table"})
_CODE = frozenset({"code", "code-block", "sourcecode", "math", "uml", "mermaid", "graphviz", "raw"})
_NO_TEXT = re.compile(r"toctree|contents|index|meta|image|include|highlight|need(?!$)\w+")
_WARNING = 2
# The library keeps its directives and its state machines in globals.
_LOCK = threading.Lock()


def parse(text: str) -> list[DocumentBlock]:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = len(text) * 8 + 1
    document = utils.new_document("", settings)
    with _LOCK:
        for name in {name.lower() for name in _DIRECTIVE.findall(text)} - _TABLES:
            directives.register_directive(name, _AnyDirective)
        Parser(inliner=_inliner()).parse(text, document)
    return list(_blocks(document, 0, 0))


def _inliner() -> states.Inliner:
    """One that leaves inline markup alone: each project has roles that the library would reject."""
    inliner = states.Inliner()
    # The class cannot be derived from, since it looks up its patterns in its own `vars`.
    vars(inliner)["parse"] = lambda text, *_: ([nodes.Text(text)], [])
    return inliner


class _AnyDirective(Directive):
    """Takes any title, options and content, since each project defines its own directives."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower()
        if _NO_TEXT.fullmatch(name):
            return []
        lines = list(self.content)
        has_head = self.content_offset <= self.lineno and bool(lines)
        end = next((n for n, line in enumerate(lines) if not line.strip()), len(lines))
        title, options = _head(lines[:end] if has_head else [])
        node = nodes.container(title=title, declared=declared_need(name, options))
        node.line = self.lineno
        start = end if has_head else 0
        node["last_line"] = self.lineno + max(start - 1, 0)
        if name in _CODE:
            code = nodes.literal_block("", "\n".join(lines[start:]).strip("\n"))
            code.line = self.content_offset + start + 1
            return [code]
        self.state.nested_parse(self.content[start:], self.content_offset + start, node)
        return [node]


def _head(lines: list[str]) -> tuple[str, dict[str, str]]:
    """A directive's title and options. Either may go on over several lines."""
    values: dict[str, list[str]] = {"": []}
    name = ""
    for line in lines:
        if option := _OPTION.fullmatch(line):
            name, line = option[1].lower(), option[2] or ""
        values.setdefault(name, []).append(line.strip())
    options = {name: " ".join(value).strip() for name, value in values.items()}
    return options.pop(""), options


def _blocks(parent: nodes.Element, level: int, depth: int) -> Iterator[DocumentBlock]:
    check_nesting(level + depth, parent.line)
    for node in parent.children:
        if not isinstance(node, nodes.Element) or isinstance(node, nodes.Invisible):
            continue
        if isinstance(node, nodes.title) and isinstance(parent, nodes.section):
            # The library gives the line of the underline.
            line = (node.line or 2) - 1
            yield DocumentBlock("heading", rst_to_text(node.astext()), level, line, line + 1)
        elif isinstance(node, nodes.TextElement):
            yield _text_block(node, depth)
        elif isinstance(node, nodes.tgroup):
            yield from _table(node, depth)
        elif isinstance(node, nodes.system_message):
            # What the library could not parse is still text of the document.
            # A warning, as for a short underline, only quotes what was parsed all the same.
            quoted = node.findall(nodes.literal_block) if node["level"] > _WARNING else ()
            unparsed = (_text_block(each, depth) for each in quoted)
            line = node.get("line")
            yield from (
                each._replace(line=line, last_line=line, style="broken") for each in unparsed
            )
        elif isinstance(node, nodes.container):
            yield from _directive(node, level, depth)
        elif isinstance(node, nodes.list_item | nodes.definition_list_item | nodes.field):
            yield from _item(node, level, depth + 1)
        else:
            yield from _blocks(node, level + isinstance(node, nodes.section), depth)


def _text_block(node: nodes.TextElement, depth: int) -> DocumentBlock:
    source = node.astext()
    line = node.line or node.parent.line or 1
    block = DocumentBlock("verbatim", source, depth, line, line + source.count("\n"), style="code")
    if isinstance(node, nodes.FixedTextElement):
        return block
    is_bold = source.startswith("**") and source.rstrip(":").endswith("**")
    style = "bold" if is_bold and source.count("**") == 2 else ""
    return block._replace(kind="paragraph", text=rst_to_text(source), style=style)  # type: ignore[arg-type]


def _item(node: nodes.Element, level: int, depth: int) -> list[DocumentBlock]:
    blocks = list(_blocks(node, level, depth))
    if not blocks or blocks[0].kind != "paragraph":
        return blocks
    first = blocks.pop(0)._replace(kind="item")
    if isinstance(node.parent, nodes.enumerated_list):
        first = first._replace(style="numbered")
    elif not isinstance(node, nodes.list_item) and blocks and blocks[0].kind == "paragraph":
        # A term and its definition, or a field and its value.
        value = blocks.pop(0)
        first = first._replace(text=f"{first.text}: {value.text}", last_line=value.last_line)
    return [first, *blocks]


def _directive(node: nodes.container, level: int, depth: int) -> Iterator[DocumentBlock]:
    title = rst_to_text(node["title"])
    block = DocumentBlock("paragraph", title, depth, node.line, node["last_line"])
    if node["declared"] is not None:
        depth += 1
        yield block._replace(kind="item", depth=depth, declared=node["declared"])
    elif title:
        yield block
    yield from _blocks(node, level, depth)


def _table(group: nodes.tgroup, depth: int) -> Iterator[DocumentBlock]:
    rows = []
    for row in (row for part in group.children for row in part.children):
        cells = []
        for entry in row.children:
            assert isinstance(entry, nodes.Element)
            blocks = list(_blocks(entry, 0, 0))
            lines = (blocks[0].line or 0, blocks[-1].last_line or 0) if blocks else (0, 0)
            spans = entry.get("morecols", 0) + 1, entry.get("morerows", 0) + 1
            cells.append(Cell(text_of(blocks), *lines, *spans))
        line = min((cell.line for cell in cells if cell.line), default=group.parent.line or 1)
        last_line = max([line, *(cell.last_line for cell in cells)])
        rows.append([cell._replace(line=line, last_line=last_line) for cell in cells])
    if grid := grid_of(rows):
        yield table_block(grid, depth)
