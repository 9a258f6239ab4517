"""ReqIF, plain or zipped."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from reqlens.base.text import shorten
from reqlens.requirements.archives import open_archive
from reqlens.requirements.columns import HOW_TO_NAME_COLUMNS, text_names
from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.limits import MAX_FILE_BYTES, UnreadableError, check_size
from reqlens.requirements.model import Requirement
from reqlens.requirements.xml_tree import line_of, parse_xml, xhtml_to_text

# In order of preference.
_ID = ("ReqIF.ForeignID", "UID", "IE PUID", "ID")
_TITLE = ("ReqIF.Name", "ReqIF.ChapterName", "Title", "Object Heading", "Name")
_TEXT = ("ReqIF.Text", "ReqIF.Description", "Object Text", "Statement", "Text", "Description")
_STATUS = ("Status", "State", "ReqIF.ForeignState")
_TYPE = ("IE Object Type", "Object Type", "ReqIF.Category")
# Some tools give no names, but end their identifiers in one, as in `FUNC-REQ-TXT`.
_NAME_IN_IDENTIFIER = re.compile(r"(TE?XT)$|STATUS$", re.IGNORECASE)
_SIDEWAYS_RELATION = re.compile(r"relate|conflict|duplicate|depend|verif|test", re.IGNORECASE)
_DOWNWARD_RELATION = re.compile(r"child|[ _-]by$", re.IGNORECASE)


def read(file: RequirementFile) -> list[Requirement]:
    documents = [_Document(file, root, member) for member, root in _parse(file)]
    found = [entry for document in documents for entry in document.requirements()]
    if not found and not file.has_reported:
        raise NoRequirementsError("no object in it has a text or a name, other than headings")
    # A relation can join objects of two files in one archive.
    cited = {key: requirement.scope + requirement.id for key, requirement in found}
    parents: dict[str, list[str]] = {}
    for child, parent in (pair for document in documents for pair in document.relations()):
        if parent in cited:
            parents.setdefault(child, []).append(cited[parent])
    return [replace(entry, parents=tuple(parents.get(key, ()))) for key, entry in found]


def _parse(file: RequirementFile) -> Iterator[tuple[str, Element]]:
    if not file.data.startswith(b"PK"):
        yield "", parse_xml(file.reading.buffers.get(file.path) or file.data)
        return
    archive = open_archive(file.data)
    members = [info for info in archive.infolist() if info.filename.lower().endswith(".reqif")]
    if not members:
        raise NoRequirementsError("the archive holds no .reqif file")
    for info in members:
        try:
            check_size(info.file_size, MAX_FILE_BYTES, "unpacked")
            if not info.filename.startswith("__MACOSX/"):
                yield info.filename, parse_xml(archive.read(info))
        except UnreadableError as error:
            place = f"{info.filename}, line {error.line}" if error.line else info.filename
            file.report(None, "unreadable-file", f"{place} cannot be read: {error}")


@dataclass(frozen=True)
class _Module:
    name: str = ""
    # DOORS shows a module's prefix before each of its numbers.
    prefix: str = ""


class _Document:
    def __init__(self, file: RequirementFile, root: Element, member: str) -> None:
        self._file = file
        self._root = root
        self._member = member
        self._elements = {
            element.attrib["IDENTIFIER"]: element
            for element in root.iter()
            if "IDENTIFIER" in element.attrib
        }
        self._values = {
            key: self._values_of(element)
            for key, element in self._elements.items()
            if element.tag == "SPEC-OBJECT"
        }
        for element in root.iter("SPEC-OBJECT"):
            if self._elements.get(key := element.get("IDENTIFIER", "")) is not element:
                message = (
                    f'an object\'s IDENTIFIER, "{key}", is empty or used again; it is left out'
                )
                self._warn(line_of(element), "duplicate-id", message)
        self._nesting: list[tuple[str, str]] = []
        self._text_names = text_names(file.settings.columns)
        if not any(map(self._text, self._values)):
            self._text_names = self._guess_text_attribute()

    def requirements(self) -> Iterator[tuple[str, Requirement]]:
        """Each with its object's identifier, in reading order, then those in no specification."""
        modules: dict[str, _Module] = {}
        for specification in self._root.iter("SPECIFICATION"):
            values = self._values_of(specification)
            name = specification.get("LONG-NAME") or specification.get("IDENTIFIER", "")
            module = _Module(name, _first(values, "ReqIF.Prefix"))
            self._walk(specification, module, "", modules)
        for key in {**modules, **self._values}:
            if requirement := self._requirement(key, modules.get(key, _Module())):
                yield key, requirement

    def relations(self) -> Iterator[tuple[str, str]]:
        """Pairs of child and parent."""
        yield from self._nesting
        for relation in self._root.iter("SPEC-RELATION"):
            kind = self._name(relation.findtext("TYPE/*", ""))
            start = relation.findtext("SOURCE/*", "").strip()
            end = relation.findtext("TARGET/*", "").strip()
            if not _SIDEWAYS_RELATION.search(kind):
                yield (end, start) if _DOWNWARD_RELATION.search(kind) else (start, end)

    def _walk(
        self, node: Element, module: _Module, parent: str, modules: dict[str, _Module]
    ) -> None:
        for child in node.iterfind("CHILDREN/SPEC-HIERARCHY"):
            key = child.findtext("OBJECT/SPEC-OBJECT-REF", "").strip()
            if key in self._values:
                modules.setdefault(key, module)
                self._nesting.append((key, parent))
            else:
                message = f"the specification lists the object {key}, which the file lacks"
                self._warn(line_of(child), "partial-export", message, key)
            self._walk(child, module, key, modules)

    def _requirement(self, key: str, module: _Module) -> Requirement | None:
        values = self._values[key]
        columns = self._file.settings.columns
        title = self._title(key)
        text = self._text(key)
        identifier = _first(values, columns.id, *_ID) or key
        line = line_of(self._elements[key])
        if self._is_heading(key):
            return None
        if not (title or text):
            self._warn(line, "empty-requirement", f"{identifier} has no text, and is left out")
            return None
        return Requirement(
            id=module.prefix + identifier if identifier.isdecimal() else identifier,
            title=" ".join(title.split()),
            text=text,
            path=self._file.path,
            line=None if self._member else line,
            place=f"{self._member}, line {line}" if self._member else "",
            status=_first(values, columns.status, *_STATUS),
            kind=self._kind(key),
            scope=f"{module.name or self._file.disk_path.stem}/",
        )

    def _guess_text_attribute(self) -> list[str]:
        """Where no attribute has a known name, the one with the most words, said aloud."""
        words: Counter[str] = Counter()
        known = {name.casefold() for name in (*_ID, *_TITLE, *_STATUS, *_TYPE)}
        for values in self._values.values():
            for name in values:
                if name not in known and not name.startswith("reqif."):
                    words[name] += len(values[name].split())
        # Objects that all have titles may well have no text.
        least = 4 * len(self._values) if all(map(self._title, self._values)) else 1
        guess = [name for name, number in words.most_common(1) if number >= least]
        if guess:
            message = (
                f'no text has a usual name, so "{guess[0]}" is read as the text; there are '
                f'"{shorten(", ".join(words), 200)}"; {HOW_TO_NAME_COLUMNS}'
            )
            self._warn(None, "ambiguous-column", message)
        return guess

    def _warn(self, line: int | None, code: str, message: str, key: str = "") -> None:
        if self._member:
            line = None
            message = f"{self._member}: {message}"
        self._file.report(line, code, message, "warning", key)

    def _title(self, key: str) -> str:
        title = _first(self._values[key], self._file.settings.columns.title, *_TITLE)
        return title or self._elements[key].get("LONG-NAME", "")

    def _text(self, key: str) -> str:
        values = self._values[key]
        named = (_first(values, name) for name in self._text_names)
        return "\n\n".join(text for text in named if text) or _first(values, *_TEXT)

    def _kind(self, key: str) -> str:
        kind = _first(self._values[key], self._file.settings.columns.type, *_TYPE)
        return kind or self._name(self._elements[key].findtext("TYPE/*", ""), "")

    def _is_heading(self, key: str) -> bool:
        has_chapter_name = _first(self._values[key], "ReqIF.ChapterName", "Object Heading")
        is_titled_only = bool(has_chapter_name) and not self._text(key)
        return is_titled_only or self._kind(key).lower() in ("heading", "section")

    def _values_of(self, element: Element) -> dict[str, str]:
        values = {}
        for value in element.iterfind("VALUES/*"):
            definition = value.findtext("DEFINITION/*", "").strip()
            implied = None
            if match := _NAME_IN_IDENTIFIER.search(definition):
                implied = "Text" if match[1] else "Status"
            if (xhtml := value.find("THE-VALUE")) is not None:
                xhtml.tag = "div"
                text = xhtml_to_text(xhtml)
            else:
                choices = (self._name(choice.text or "") for choice in value.iterfind("VALUES/*"))
                text = value.get("THE-VALUE") or ", ".join(choices)
            values[self._name(definition, implied).casefold()] = text.strip()
        return values

    def _name(self, key: str, otherwise: str | None = None) -> str:
        element = self._elements.get(key.strip())
        name = None if element is None else element.get("LONG-NAME")
        return name or (key.strip() if otherwise is None else otherwise)


def _first(values: Mapping[str, str], *names: str) -> str:
    for name in names:
        if value := values.get(name.casefold()):
            return value
    return ""
