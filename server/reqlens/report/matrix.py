"""The matrix as CSV: one row for each link, and one for each requirement that has none."""

import csv
from collections import defaultdict
from io import StringIO

from reqlens.base.text import spreadsheet_text
from reqlens.report.content import Content, Row

_REQUIREMENT = ("requirement", "title", "implemented", "tested", "passing")
_LINK = ("path", "line", "name", "kind", "status", "watched", "result", "origin", "note")


def render_matrix(content: Content) -> str:
    """Evidence only. A spreadsheet has no way to set suggestions apart."""
    links: dict[str, list[Row]] = defaultdict(list)
    for link in (*content.links, *content.refinements):
        links[link.requirement].append(link)
    heads: dict[str, list[object]] = {
        each.id: [each.id, each.title, each.implemented, each.tested, each.passing]
        for each in content.requirements
    }
    heads |= {name: [name, "", "", "", ""] for name in links if name not in heads}
    # Without the byte-order mark, Excel takes UTF-8 for a legacy encoding.
    stream = StringIO()
    stream.write("\ufeff")
    writer = csv.writer(stream)
    writer.writerow([*_REQUIREMENT, *_LINK])
    for name, head in heads.items():
        for cells in [_cells(link) for link in links[name]] or [[None] * len(_LINK)]:
            writer.writerow(spreadsheet_text(c) if isinstance(c, str) else c for c in head + cells)
    return stream.getvalue()


def _cells(link: Row) -> list[object]:
    kind = "verifies" if link.verifies else "implements" if link.code.path else "refines"
    watched = "no" if link.unwatched else "yes"
    return [*link.code, kind, link.status, watched, link.outcome, link.origin, link.note]
