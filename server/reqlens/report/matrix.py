"""The matrix as CSV: one row for each link, and one for each requirement that has none."""

import csv
from collections import defaultdict
from io import StringIO

from reqlens.base.text import spreadsheet_text
from reqlens.features.audit.report import Report, RequirementProgress
from reqlens.report.rows import Row, disputed_row, row_of

_REQUIREMENT = ("requirement", "title", "implemented", "tested", "passing")
_LINK = ("path", "line", "name", "kind", "status", "watched", "result", "origin", "note")
_WORDS = ("verdict", "verdict_status", "reason", "assessed", "reviewed", "text")
_LAST = ("trouble", "commit")


def render_matrix(report: Report) -> str:
    """Evidence only. A spreadsheet has no way to set suggestions apart."""
    links: dict[str, list[tuple[Row, str]]] = defaultdict(list)
    for link in (*report.links, *report.refinements):
        links[link.requirement].append((row_of(link, report), link.kind))
    for dispute in report.disputes:
        links[dispute.requirement].append((disputed_row(dispute), ""))
    heads: dict[str, list[object]] = {}
    for each in report.requirements:
        name = each.requirement.id
        heads[name] = [name, each.requirement.title, each.implemented, each.tested, each.passing]
    tails = {each.requirement.id: _words(each) for each in report.requirements}
    heads |= {name: [name, "", "", "", ""] for name in links if name not in heads}
    # Without the byte-order mark, Excel takes UTF-8 for a legacy encoding.
    stream = StringIO()
    stream.write("\ufeff")
    writer = csv.writer(stream)
    writer.writerow([*_REQUIREMENT, *_LINK, *_WORDS, *_LAST])
    for name, head in heads.items():
        rows = [(_cells(row, kind), row.trouble) for row, kind in links[name]]
        for cells, trouble in rows or [([None] * len(_LINK), "")]:
            row = [*head, *cells, *tails.get(name, [""] * len(_WORDS)), trouble, report.commit]
            writer.writerow(spreadsheet_text(c) if isinstance(c, str) else c for c in row)
    return stream.getvalue()


def _words(progress: RequirementProgress) -> list[str]:
    verdict = [""] * 4
    if said := progress.assessment:
        verdict = [said.verdict, said.state, said.reason, said.decision.origin]
    return [*verdict, progress.reviewed, progress.requirement.text]


def _cells(row: Row, kind: str) -> list[object]:
    watched = "no" if row.unwatched else "yes"
    return [*row.code, kind, row.status, watched, row.outcome, row.origin, row.note]
