"""The ids that Word counts by itself, as in a list whose numbers have the form "FR-%1"."""

import re
from collections import defaultdict
from zipfile import ZipFile

from reqlens.requirements.ids import series_of

_PROPERTIES = re.compile(r"<w:pPr>(?:(?!</?w:pPr\b).)*+</w:pPr>", re.DOTALL)


def with_automatic_ids(body: bytes, archive: ZipFile) -> bytes:
    """The document's XML with each such id typed in. Plain numbers are left to the list."""
    numbering, styles = (
        archive.read(name).decode(errors="replace") if name in archive.namelist() else ""
        for name in ("word/numbering.xml", "word/styles.xml")
    )
    if not re.search(r'<w:lvlText w:val="\W?[^\W\d]+[^"]*%', numbering):
        return body
    lists = _elements(numbering, "num", "numId")
    forms = _elements(numbering, "abstractNum", "abstractNumId")
    by_style = _elements(styles, "style", "styleId")
    counts: dict[str, dict[int, int]] = defaultdict(dict)

    def with_id(match: re.Match[str]) -> str:
        properties = match[0] + by_style.get(_value(match[0], "pStyle"), "")
        own = lists.get(name := _value(properties, "numId"), "")
        form = _value(own, "abstractNumId")
        lists[name] = own.replace("startOverride", "")
        levels = _elements(forms.get(form, ""), "lvl", "ilvl")
        depth = int(_value(properties, "ilvl") or 0)
        starts = {int(n): int(_value(level, "start") or 1) for n, level in levels.items()}
        # The lists of one form count on from each other, unless one says where it starts.
        count = {n: value for n, value in counts[form].items() if n <= depth}
        count[depth] = int(
            _value(own, "startOverride") or count.get(depth, starts.get(depth, 1) - 1) + 1
        )
        counts[form] = count

        def number(place: re.Match[str]) -> str:
            n = int(place[1]) - 1
            is_padded = _value(levels.get(str(n), ""), "numFmt") == "decimalZero"
            return str((starts | count).get(n, 1)).zfill(2 * is_padded)

        level = levels.get(str(depth), "")
        label = re.sub(r"%(\d)", number, _value(level, "lvlText")).strip(" .:[]()")
        is_id = series_of(label) and _value(level, "numFmt").startswith("decimal")
        return match[0] + f'<w:r><w:t xml:space="preserve">{label}: </w:t></w:r>' * bool(is_id)

    return _PROPERTIES.sub(with_id, body.decode(errors="replace")).encode()


def _elements(xml: str, tag: str, key: str) -> dict[str, str]:
    pieces = (piece.partition(f"</w:{tag}>")[0] for piece in xml.split(f"<w:{tag} ")[1:])
    return {
        name[1]: each for each in pieces if (name := re.match(rf'[^>]*w:{key}="([^"]*)"', each))
    }


def _value(xml: str, tag: str) -> str:
    match = re.search(rf'<w:{tag} w:val="([^"]*)"', xml)
    return match[1] if match else ""
