"""The report in the shape that the page's script reads, which keeps a large one small."""

from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from reqlens.features.audit.junit import Outcome
from reqlens.features.audit.report import Dispute, Report, RequirementProgress
from reqlens.features.audit.results import Failure
from reqlens.features.links import Link


class Code(NamedTuple):
    path: str
    # None for code that no longer exists. With no path either, the name is a child's id.
    line: int | None
    name: str


class Row(Struct, omit_defaults=True):
    requirement: str
    code: Code
    status: str
    verifies: bool = False
    origin: str = ""
    # A person's note or reason; of a suggestion, why it is made.
    note: str = ""
    # Why it is suspect or broken. These are our words, and must not pass for a person's.
    trouble: str = ""
    unwatched: bool = False
    outcome: Outcome | None = None
    # Of a suggestion: "likely" or "possible".
    certainty: str = ""


def page_data(report: Report) -> object:
    def rows(links: list[Link]) -> list[Row]:
        return [row_of(link, report) for link in links]

    data: dict[str, object] = asdict(report) | {
        "requirements": [_requirement(each) for each in report.requirements],
        "links": rows(report.links),
        "refinements": rows(report.refinements),
        "exemptions": rows(report.exemptions),
        "rejections": rows(report.rejections),
        "suggestions": None if report.suggestions is None else rows(report.suggestions),
    }
    data["disputes"] = [*map(disputed_row, report.disputes)]
    del data["results"]
    results = report.results
    data["failures"] = results and [_failure(each) for each in results.failures]
    return msgspec.to_builtins(data)


def row_of(link: Link, report: Report) -> Row:
    if link.is_refinement:
        code = Code("", None, link.name)
    else:
        # The place of a broken link is a guess at where its code went.
        line = link.place.line if link.subject == link.end else None
        code = Code(link.code.path, line, link.code.name)
    notes = link.reasons if link.status in ("proposed", "suggested") else (link.note,)
    return Row(
        link.requirement,
        code,
        link.status,
        link.verifies,
        link.origin,
        note="; ".join(filter(None, notes)),
        trouble=link.trouble,
        unwatched=link.is_unwatched,
        outcome=report.outcome_of(link),
        certainty=link.certainty if link.status == "suggested" else "",
    )


def disputed_row(dispute: Dispute) -> Row:
    path, name = dispute.place
    return Row(
        dispute.requirement, Code(path, None, name), "disputed", note="\n".join(dispute.sides)
    )


def _failure(failure: Failure) -> dict[str, object]:
    case, test = failure
    code = test and Code(test.path, None, test.name)
    return {"name": case.name, "suite": case.class_name, "message": case.message, "code": code}


def _requirement(progress: RequirementProgress) -> dict[str, object]:
    fields = asdict(progress)
    requirement = fields.pop("requirement")
    if assessment := fields.pop("assessment"):
        fields["verdict"] = {
            "name": assessment.verdict,
            "reason": assessment.reason,
            "origin": assessment.decision.origin,
            "trouble": assessment.trouble,
        }
    return fields | {
        "id": requirement.id,
        "title": requirement.title,
        "text": requirement.text,
        "place": f"{fields.pop('path')}:{requirement.line or ' ' + requirement.place}",
        "status": requirement.status,
        "revision": requirement.revision,
    }
