"""Parses XML within the limits, with no namespaces, and with line numbers."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder, tostring
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from reqlens.requirements.limits import UnreadableError, check_nesting
from reqlens.requirements.markup import html_to_text

_LINE = "source-line"


def parse_xml(xml: bytes | str) -> Element:
    builder = _Builder()
    try:
        builder.parser.feed(xml)
        root: Element = builder.parser.close()
    except DefusedXmlException as error:
        raise UnreadableError("it declares XML entities, which are not expanded") from error
    except ParseError as error:
        cause = f"it is not well-formed XML: {ErrorString(error.code)}"
        raise UnreadableError(cause, error.position[0]) from error
    return root


def line_of(element: Element) -> int | None:
    """Where an element starts, if it has attributes."""
    return int(element.attrib[_LINE]) if element.attrib else None


def xhtml_to_text(element: Element) -> str:
    return html_to_text(tostring(element, encoding="unicode", method="html"))


class _Builder(TreeBuilder):
    def __init__(self) -> None:
        super().__init__()
        self.parser = DefusedXMLParser(target=self)
        self._depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        line = self.parser.parser.CurrentLineNumber
        check_nesting(self._depth, line)
        if attributes:
            attributes[_LINE] = str(line)
        return super().start(tag.rpartition("}")[2], attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag.rpartition("}")[2])
