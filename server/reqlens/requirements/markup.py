"""Turns HTML, reStructuredText and Jira's wiki markup into plain text."""

import re
from html.parser import HTMLParser

from reqlens.requirements.patterns import lazy

_BLOCK_TAGS = frozenset({
    "p", "div", "br", "li", "tr", "ul", "ol", "dl", "dt", "dd", "table", "pre", "blockquote", "hr",
    "h1", "h2", "h3", "h4", "h5", "h6", "details", "summary",
})  # fmt: skip
_HIDDEN_TAGS = frozenset({"script", "style", "head"})
STRUCK_TAGS = frozenset({"s", "strike", "del"})
_OTHER_TAGS = frozenset({
    "a", "b", "i", "u", "em", "strong", "span", "font", "code", "kbd", "tt", "sub", "sup",
    "img", "object", "td", "th", "tbody", "thead", "tfoot", "col", "colgroup", "caption", "ins",
    "html", "body", "small", "big", "center", "mark", "cite", "q", "abbr", "o:p",
})  # fmt: skip
_HTML_TAGS = _BLOCK_TAGS | _HIDDEN_TAGS | STRUCK_TAGS | _OTHER_TAGS
_TAG_NAME = lazy(r"</?([\w:]+)")
# The parser would search to the end for each of these, and lose the text of `a <b`.
_LONE_BRACKET = lazy(r"<(?![^<>]*>)")
_COMMENT = lazy(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_RICH_CELL = lazy(r"</(?:p|div|span|li|b|strong|html)>|<br ?/?>")

_WIKI_VERBATIM = lazy(r"\{(code|noformat)(?::[^{}\n]*)?\}(.*?)\{\1\}", re.DOTALL)
# jira2markdown takes milliseconds for each text, too long for an export of thousands.
_WIKI_RULES = [
    (lazy(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"\{panel:(?:[^{}\n]*\|)?title=([^|{}\n]*)[^{}\n]*\}", r"\1\n"),
        (r"\{(?:panel|color|quote|anchor|code|noformat|[*_+-])(?::[^{}\n]*)?\}", ""),
        (r"^[ \t]*(?:(?:h[1-6]|bq)\.[ \t]*|-{4,}$)", ""),
        (r"^[ \t]*[*#-]{1,6}[ \t]+", "- "),
        (r"![^\s!|]+\.\w{3,4}(?:\|[^!\n]*)?!", ""),
        (r"\[([^\[\]|\n]*)\|[^\[\]\n]*\]", r"\1"),
        (r"\[(?:[~^]|(?=https?:|mailto:))([^\[\]\n]*)\]", r"\1"),
        (r"\{\{([^{}\n]*)\}\}", r"\1"),
        *[(rf"(?<![^\W_])\{m}(?=\S)([^{m}\n]+)(?<=\S)\{m}(?![^\W_])", r"\1") for m in "*_+"],
        (r"^\|\|?|\|\|?[ \t]*$", ""),
        (r"(?<=\S)\|\|(?=\S)", "|"),
        (r"\\\\", "\n"),
        (r"\\([\[\]{}*_|!-])", r"\1"),
    ]
]
_RST_RULES = [
    (lazy(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"^[ \t]*(?:\.\. [\w:-]+::.*|:[\w-]+:(?: .*)?|([=~^\"#*+-])\1{3,})$", ""),
        (r"``([^`]+)``", r"\1"),
        (r"`([^`<]+) <[^<>`]*>`__?", r"`\1`"),
        (r"(?::[\w:-]{1,40}:)?`([^`]+)`_{0,2}", r"\1"),
        (r"\[LINK: ([^\[\]\n]*)\]", r"\1"),
        (r"(?<![\w*])\*\*?(?=\S)([^*\n]+)(?<=\S)\*\*?(?![\w*])", r"\1"),
        (r"::$", ":"),
        (r"\n{3,}", "\n\n"),
    ]
]


def html_to_text(html: str) -> str:
    """One line for each block. What only looks like a tag, such as `List<String>`, stays."""
    if "<" not in html and "&" not in html:
        return html
    parser = _TextCollector()
    parser.feed(without_stray_markup(html))
    parser.close()
    return tidy("".join(parser.pieces))


def without_stray_markup(html: str) -> str:
    """The same lines without comments, and with each `<` that opens no tag escaped."""
    # Line ends inside a tag keep the lines' numbers, and add nothing to the text.
    bare = _COMMENT.sub(lambda comment: "<span" + "\n" * comment[0].count("\n") + ">", html)
    return _LONE_BRACKET.sub("&lt;", bare)


def text_of_rich_cell(cell: str) -> str:
    """For a column that some tools fill with HTML and others with text."""
    return html_to_text(cell) if _RICH_CELL.search(cell) else cell


def is_html_tag(tag: str) -> bool:
    name = _TAG_NAME.match(tag)
    # `<B>` and `<Object>` are Java's type arguments more often than HTML.
    return name is None or name[1] in _HTML_TAGS


def jira_wiki_to_text(wiki: str) -> str:
    # The split gives prose, a macro's name and its verbatim content in turn.
    pieces = _WIKI_VERBATIM.split(wiki)
    del pieces[1::3]
    for index in range(0, len(pieces), 2):
        for pattern, replacement in _WIKI_RULES:
            pieces[index] = pattern.sub(replacement, pieces[index])
    return tidy("".join(pieces))


def rst_to_text(rst: str) -> str:
    for pattern, replacement in _RST_RULES:
        rst = pattern.sub(replacement, rst)
    return rst.strip()


def tidy(text: str) -> str:
    """Drop empty lines and surplus spaces."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(line for line in lines if line and line != "-")


class _TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hidden_by = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._hidden_by:
            return
        if tag in _HIDDEN_TAGS:
            self._hidden_by = tag
        elif tag in _BLOCK_TAGS and self.pieces[-1:] != ["\n- "]:
            self.pieces.append("\n- " if tag == "li" else "\n")
        elif tag in STRUCK_TAGS:
            self.pieces.append("~~")
        elif tag in ("td", "th"):
            self.pieces.append(" ")
        elif tag not in _HTML_TAGS and not attrs:
            self.pieces.append(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_by:
            self._hidden_by = ""
        elif tag in _BLOCK_TAGS:
            self.pieces.append("\n")
        elif tag in STRUCK_TAGS and not self._hidden_by:
            self.pieces.append("~~")

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self.pieces.append(data)
