"""Prose in any format: parsed into one tree of blocks, for the one extractor."""

import gc
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module

from reqlens.requirements.discovery import is_named_by_id
from reqlens.requirements.documents.blocks import DocumentBlock, text_of
from reqlens.requirements.extraction.extractor import extract
from reqlens.requirements.file import Expectation, NoRequirementsError, RequirementFile
from reqlens.requirements.formats import DOCUMENTS
from reqlens.requirements.ids import says_requirement, series_of, with_hyphens
from reqlens.requirements.limits import UNCLOSED_BLOCK
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy

_STARTS_WITH_ID = lazy(r"^[#*| -]{0,10}[A-Z]{1,20}-\d", re.MULTILINE)
_OPENFASTTRACE_ID = lazy(r"~\d")
_STRICTDOC_FIELD = lazy(r"^\*\*[UM]ID\*\*:", re.MULTILINE)
_HEADING_WITH_ID = lazy(r"^#{1,6} +[A-Z]{1,20}-\d", re.MULTILINE)
_LIKE_AN_ID = lazy(
    r"\b([^\W\da-z]+[-_\u2011]\w*\d[\d.]*+)|\b(?:N?FR|RN?F|REQ|UC|US|BR|HU|SRS?) ?\d"
    r"|:id:|[UM]ID\*\*|(?:equirement|[Ss]tory|[Uu]se [Cc]ase) \d"
)
_INCLUDE = lazy(r"^include::([^\[\n]+)\[|^ *\.\. include:: +(\S+)", re.MULTILINE)
_BINARY = ("word", "pdf")


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The many tokens and blocks would set off the collector again and again, to free nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def read(file: RequirementFile) -> list[Requirement]:
    form = DOCUMENTS[file.disk_path.suffix.lower()]
    follows = form in ("asciidoc", "restructured") and not file.expectation.is_doubtful
    included = list(_read_included(file)) if follows else []
    return _read_own(file, form) + included


def _read_included(file: RequirementFile) -> Iterator[Requirement]:
    """Each is read as a file of its own, so that its requirements are found where they stand."""
    folder = file.disk_path.parent
    for match in _INCLUDE.finditer(file.text):
        path = folder / (match[1] or match[2])
        real = path.resolve()
        is_near = any(real.is_relative_to(top.resolve()) for top in (file.reading.root, folder))
        if path.suffix.lower() in DOCUMENTS and is_near and real.is_file():
            yield from file.include(path, read, Expectation.POSSIBLE)
        elif path.suffix.lower() in DOCUMENTS:
            line = file.text.count("\n", 0, match.start()) + 1
            message = f"the included {path.name} is not in the workspace; name it in reqlens.toml"
            file.report_unread(line, "unread-line", message, path.name)


def _read_own(file: RequirementFile, form: str) -> list[Requirement]:
    # These two tools have grammars of their own, which say what an item is.
    if form in ("markdown", "restructured") and _OPENFASTTRACE_ID.search(file.text):
        from reqlens.requirements.readers import openfasttrace

        items = openfasttrace.read(file)
        if items or file.has_reported:
            return sorted(items + _read_beside(file, items), key=lambda item: item.line or 0)
    if file.expectation is Expectation.DOUBTFUL and form not in _BINARY and not _may_have_ids(file):
        return []
    blocks = parse(file)
    if form == "markdown":
        _report_unclosed(file, blocks)
        if _STRICTDOC_FIELD.search(file.text):
            from reqlens.requirements.readers import strictdoc_markdown

            if items := strictdoc_markdown.read_blocks(file, blocks):
                return items
    if form == "markdown" and is_named_by_id(file.path) and not file.expectation.is_doubtful:
        return _read_named_by_id(file, blocks)
    if not (requirements := extract(file, blocks)) and not file.has_reported:
        raise NoRequirementsError(
            "it has no ids such as REQ-1, no sentence with shall or must, and no user story; "
            "for other ids, set `id-pattern` under [reading]"
        )
    return requirements


def parse(file: RequirementFile) -> Sequence[DocumentBlock]:
    form = DOCUMENTS[file.disk_path.suffix.lower()]
    source = file.data if form in _BINARY else file.text
    # Each keystroke gives a new text, which would only push the others out.
    is_typed_in = file.path in file.reading.buffers
    return _parse.__wrapped__(form, source) if is_typed_in else _parse(form, source)


# A keystroke in one file reads all again, and the others are unchanged.
@lru_cache(maxsize=64)
def _parse(form: str, source: str | bytes) -> Sequence[DocumentBlock]:
    return list(import_module(f"reqlens.requirements.documents.{form}").parse(source))


def whole_file(file: RequirementFile, title: str, text: str) -> Requirement:
    identifier = file.disk_path.stem
    return Requirement(
        id=identifier,
        title=re.sub(rf"^{re.escape(identifier)}(?:\W+|$)", "", title),
        text=text,
        path=file.path,
        line=1,
        last_line=file.last_line,
        scope=file.disk_path.parent.name + "/",
    )


def _may_have_ids(file: RequirementFile) -> bool:
    """Spares parsing the many design documents and manuals that have none."""
    series: dict[str, set[str]] = {}
    for match in _LIKE_AN_ID.finditer(file.text):
        name = with_hyphens(match[1] or "")
        if not name or says_requirement(name):
            return True
        # Tickets have long numbers.
        if series_of(name) and not re.search(r"[1-9]\d{3}", name):
            series.setdefault(series_of(name), set()).add(name)
    return bool(file.settings.id_pattern) or any(len(names) > 2 for names in series.values())


def _read_named_by_id(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> list[Requirement]:
    """`UC1.md` is one requirement, unless it has ids inside."""
    found = extract(file, blocks, is_one_item=True)
    if not blocks:
        return found
    is_titled = blocks[0].kind == "heading"
    whole = whole_file(file, blocks[0].text if is_titled else "", text_of(blocks[is_titled:]))
    # A title such as "Use case 1" only spells the name out.
    if not any(each.id in file.text for each in found):
        return [whole]
    file.set_aside(whole)
    return found


def _read_beside(file: RequirementFile, items: Sequence[Requirement]) -> list[Requirement]:
    """The headings with ids such as REQ-1 in a file of OpenFastTrace items."""
    if not _HEADING_WITH_ID.search(file.text):
        return []
    titles = {item.line for item in items}
    lines = file.text.split("\n")
    return [
        found
        for found in extract(file, parse(file), is_one_item=True)
        if found.line not in titles and _HEADING_WITH_ID.match(lines[(found.line or 1) - 1])
    ]


def _report_unclosed(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> None:
    if blocks and blocks[-1].kind == "verbatim" and (line := blocks[-1].line):
        *_, rest = file.text.rstrip().split("\n", line - 1)
        is_opened = rest.lstrip().startswith(("```", "~~~", "<!--"))
        is_closed = rest.endswith(("```", "~~~")) or "-->" in rest
        if is_opened and not is_closed and _STARTS_WITH_ID.search(rest):
            file.report(line, "malformed-row", UNCLOSED_BLOCK)
