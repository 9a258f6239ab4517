"""The requirements behind a piece of code, which an edit to it would touch."""

from msgspec.structs import replace

from reqlens.code.ends import CodeEnd, and_enclosing, code_end
from reqlens.code.model import CodeFile
from reqlens.engine.snapshot import Snapshot
from reqlens.features.audit.impact import reached_in, reaches_into
from reqlens.features.links import Link, from_confirmed, from_proposal, links_of_code
from reqlens.links.reach import Reach


def links_behind(snapshot: Snapshot, end: CodeEnd) -> list[Link]:
    """Links on it, around it and inside it, and those of code that relies on it. Evidence first."""
    sources = snapshot.sources

    def overlaps(other: CodeEnd) -> bool:
        return other.path == end.path and (
            end in and_enclosing(other) or other in and_enclosing(end)
        )

    def takes_in(reach: Reach) -> bool:
        there = tuple(file for file in reach if file.path == end.path)
        return any(end in and_enclosing(each) for each in reached_in(there, sources.codebase))

    file = sources.codebase.files.get(end.path, CodeFile())
    names = ["", *(each.full_name for each in (*file.declarations, *file.fields))]
    ends = [code_end(end.path, name) for name in names]
    near = [link for each in ends if overlaps(each) for link in links_of_code(snapshot, each)]
    relying = [
        replace(from_confirmed(sources, link), reasons=(f"relies on {end.short_name}",))
        for user, reach in reaches_into(sources, {end.path}).items()
        if not overlaps(user) and takes_in(reach)
        for link in sources.evidence.by_end[user]
    ]
    relying += [
        replace(from_proposal(sources, each, user), reasons=(f"relies on {end.short_name}",))
        for user, proposals in sources.proposals_by_end.items()
        if isinstance(user, CodeEnd) and not overlaps(user)
        for each in proposals
        if each.proposes == "confirmed"
        and not sources.evidence.link_between(each.requirement, user)
        if takes_in(each.reach)
    ]
    found: list[Link] = []
    named: set[str] = set()
    for link in sorted([*near, *relying], key=lambda link: (not link.is_evidence, -link.score)):
        # A further guess at a requirement that is listed tells nothing new.
        if link.status != "suggested" or link.requirement not in named:
            found.append(link)
            named.add(link.requirement)
    return found
