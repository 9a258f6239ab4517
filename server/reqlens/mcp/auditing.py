"""The tools that rest on saved text and confirmed links alone. They wait for no index."""

from typing import Annotated

from pydantic import BaseModel, Field

from reqlens.base.problems import InputError
from reqlens.base.settings import CheckSettings
from reqlens.features.audit import gate
from reqlens.features.audit.impact import impact_since
from reqlens.features.audit.impact_rows import impact_rows
from reqlens.features.decisions.review import selected, troubled_links
from reqlens.features.decisions.what_changed import Difference, differences
from reqlens.features.requirements import requirement_named
from reqlens.mcp.results import Id, Limit, Offset, Page, cut, paged
from reqlens.mcp.session import Session

_MOST_SIDES = 8


class Failure(BaseModel):
    rule: str
    path: str
    line: int | None = None
    message: str


class Checked(Page):
    passed: bool
    summary: str
    failures: list[Failure]
    remarks: list[str] = Field(default_factory=list)


class ImpactItem(BaseModel):
    kind: str
    requirement: str = ""
    # Code, or another requirement.
    name: str = ""
    path: str = ""
    note: str = ""
    by: str = ""


class ImpactPage(Page):
    since: str
    items: list[ImpactItem]
    test_classes: list[str] = Field(default_factory=list)


class Side(BaseModel):
    of: str
    remark: str = ""
    diff: str = ""
    # Where it has not changed, or git lacks the version that was confirmed.
    today: str = ""


class TroubledLink(BaseModel):
    name: str
    status: str
    why: str
    sides: list[Side]


class Troubles(Page):
    links: list[TroubledLink]


class AuditTools:
    def __init__(self, session: Session) -> None:
        self._session = session

    def check(self, offset: Offset = 0, limit: Limit = 30) -> Checked:
        """Run the project's gate, as CI does: suspect or broken links, requirements with no
        confirmed code, and more. Proposals count for nothing here. Where a message names a
        `reqlens` command that confirms or accepts something, leave that to a person."""
        sources = self._session.saved()
        result = gate.check(sources, CheckSettings())
        page, fields = paged(result.failures, offset, limit)
        return Checked(
            passed=not result.failures,
            summary=result.summary,
            failures=[
                Failure(rule=e.code, path=e.path, line=e.line, message=e.message) for e in page
            ],
            remarks=[*result.notices, *map(str, gate.warnings(sources)[:10])],
            **fields,
        )

    def impact(
        self,
        revision: Annotated[str, Field(description="A git revision, such as main")] = "HEAD",
        offset: Offset = 0,
        limit: Limit = 100,
    ) -> ImpactPage:
        """Show what the changes since HEAD forked from a revision touch: requirements, linked
        code, tests to run, changed code with no link, and who vouched for what meanwhile. The
        default shows uncommitted work."""
        sources = self._session.saved()
        commit, found = impact_since(sources, revision, self._session.named)
        page, fields = paged([*impact_rows(found)], offset, limit)
        items = [
            ImpactItem(
                kind=each.kind,
                requirement=each.requirement,
                name=each.code.short_name if each.code else each.target,
                path=each.code.path if each.code else "",
                note=each.note,
                by=each.by,
            )
            for each in page
        ]
        return ImpactPage(since=commit[:10], items=items, test_classes=found.test_classes, **fields)

    def what_changed(self, requirement: Id, offset: Offset = 0, limit: Limit = 3) -> Troubles:
        """For each suspect or broken link of a requirement, show how its text, its code and the
        code that it relies on differ from what a person confirmed. Only a person can clear it:
        tell them whether the code still meets the requirement."""
        sources, named = self._session.saved(), self._session.named
        troubled = troubled_links(sources)
        links = [each for each in troubled if each.requirement == requirement]
        if not links:
            name = requirement_named(requirement, sources.requirements).id
            if not (links := selected(troubled, [name], sources)):
                raise InputError(f"{name} has no suspect or broken link; `check` lists those")
        page, fields = paged(links, offset, limit)
        found = [
            TroubledLink(
                name=link.end.short_name,
                status=link.status,
                why=link.trouble,
                sides=[*map(_side, differences(sources, link, named)[:_MOST_SIDES])],
            )
            for link in page
        ]
        return Troubles(links=found, **fields)


def _side(difference: Difference) -> Side:
    diff = cut(difference.unified()) if difference.before is not None else ""
    today = "" if diff else cut(difference.after)
    return Side(of=difference.label, remark=difference.message, diff=diff, today=today)
