"""Joins markers, references and the ledger into links, and judges each against today's text."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from reqlens.base.problems import Finding
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd
from reqlens.code.model import Marker
from reqlens.links.assessments import current_reviews, gather_assessments
from reqlens.links.changes import Change, Comparer, is_untouched
from reqlens.links.declared import CodePair, add_references, marked_links, new_link
from reqlens.links.delegation import without_delegated
from reqlens.links.ends import sort_key
from reqlens.links.ledger import LEDGER, Ledger, has_fingerprint
from reqlens.links.model import Cause, CodeLink, Evidence, Pair
from reqlens.links.records import Decision
from reqlens.links.refinements import gather_refinements
from reqlens.links.renames import Renames
from reqlens.links.strays import adopt_strays
from reqlens.requirements.model import RequirementSet

# Where each decision's code is now. None if it is lost.
_Whereabouts = dict[Decision, CodeEnd | None]


def gather_evidence(codebase: Codebase, requirements: RequirementSet, ledger: Ledger) -> Evidence:
    """Runs at every keystroke, and looks only into the files that have links, if it can."""
    links, unknown_ids = marked_links(codebase, requirements)
    broken = add_references(links, codebase, requirements)
    renames = Renames(codebase)
    ends = _where_decided(codebase, requirements, ledger)
    lost = [decision for decision, end in ends.items() if end is None]

    @cache
    def follow_lost() -> _Whereabouts:
        return {decision: renames.follow(decision) for decision in lost}

    if lost and _bear_on_links(lost, ends, links, codebase):
        ends |= follow_lost()
    latest = _latest(ends, ledger)
    strays = []
    for pair, decision in latest.items():
        end = ends[decision]
        if decision.verdict == "rejected":
            continue
        if decision.verdict == "watched" and pair not in links:
            strays.append(decision)
        elif end is None:
            successor = renames.propose(decision, latest)
            broken.append(_broken(new_link(*pair, codebase), decision, "code", successor))
        elif decision.requirement and decision.requirement not in requirements.by_id:
            broken.append(_broken(new_link(*pair, codebase), decision, "requirement"))
        else:
            links[pair] = replace(links.get(pair) or new_link(*pair, codebase), decision=decision)
    leftovers = adopt_strays(strays, links, codebase)
    in_order = sorted(links.values(), key=lambda link: (link.requirement, *sort_key(link.end)))
    compared = without_delegated(_all_compared(in_order, codebase))
    judged = [_judge(link, requirements) for link in compared] + broken
    between = gather_refinements(requirements, requirements, ledger)

    def find_rejections() -> dict[Pair, Decision]:
        standing = _latest(ends | follow_lost(), ledger) if lost else latest
        rejections: dict[Pair, Decision] = {
            pair: decision
            for pair, decision in standing.items()
            if decision.verdict == "rejected" and pair not in links
        }
        return {**rejections, **between.rejections}

    def find_followed() -> dict[Decision, CodeEnd]:
        # A marker that slid may yet be put back, and must then find its fingerprint.
        kept = (link for link in in_order if "marker" not in link.causes)
        now = follow_lost() | {link.decision: link.end for link in kept if link.decision}
        return {each: end for each, end in now.items() if end and end != each.end}

    # A requirement may be unknown only because this run was given fewer files.
    leftovers = [each for each in leftovers if each.requirement in requirements.by_id]
    return Evidence(
        links=[link for link in judged if link.requirement],
        exemptions=[link for link in judged if not link.requirement],
        refinements=between.refinements,
        unknown_ids=unknown_ids,
        leftovers=[*leftovers, *between.leftovers],
        disputed=ledger.disputed,
        problems=[*ledger.problems, *map(_dispute, ledger.disputed)],
        assessments=gather_assessments(requirements, ledger),
        reviews=current_reviews(requirements, ledger),
        find_rejections=find_rejections,
        find_followed=find_followed,
    )


def _where_decided(
    codebase: Codebase, requirements: RequirementSet, ledger: Ledger
) -> _Whereabouts:
    ends: _Whereabouts = {}
    for decision in ledger.decisions:
        if not decision.child and decision.requirement not in requirements.filtered_out:
            end = decision.code_end
            is_there = is_untouched(decision.reach, end, codebase) or codebase.has(end)
            ends[decision] = end if is_there else None
    return ends


def _bear_on_links(
    lost: list[Decision], ends: _Whereabouts, links: Iterable[CodePair], codebase: Codebase
) -> bool:
    """A rejection or a marker's fingerprint changes no link unless it leads to linked code."""
    if any(decision.verdict not in ("rejected", "watched") for decision in lost):
        return True
    paths = {end.path for _, end in links} | {end.path for end in ends.values() if end}
    if any(decision.sketch and decision.path in paths for decision in lost):
        return True
    wanted = {decision.code for decision in lost}
    files = (codebase.files[path] for path in paths)
    return any(
        each.fingerprint in wanted for file in files for each in (*file.declarations, *file.fields)
    )


def _latest(ends: _Whereabouts, ledger: Ledger) -> dict[CodePair, Decision]:
    """Where two decisions come to mean one link, the later one stands, also if it withdraws."""
    lines = [*ends.items(), *((each, each.code_end) for each in ledger.withdrawn if not each.child)]
    # Within one second, a line that names the code itself wins over one that followed it there.
    lines.sort(key=lambda line: (line[0].at, line[1] == line[0].end))
    latest = {(each.requirement, end or each.code_end): each for each, end in lines}
    return {pair: each for pair, each in latest.items() if each.verdict != "withdrawn"}


def _broken(
    link: CodeLink, decision: Decision, gone: Cause, successor: CodeEnd | None = None
) -> CodeLink:
    return replace(link, state="broken", causes=(gone,), decision=decision, successor=successor)


def _all_compared(links: list[CodeLink], codebase: Codebase) -> list[CodeLink]:
    comparer = Comparer(codebase)
    # Neighbours reach the same files, and only some hundred syntax trees are kept.
    by_path = sorted(links, key=lambda link: link.end.path)
    compared = {id(link): _compared(link, codebase, comparer) for link in by_path}
    return [compared[id(link)] for link in links]


def _compared(link: CodeLink, codebase: Codebase, comparer: Comparer) -> CodeLink:
    decision, end = link.decision, link.end
    # A marker that slid is suspect whatever its new code is like.
    if not decision or link.causes:
        return link
    if decision.reach:
        changes = comparer.changes(decision.reach, end)
    elif decision.code != codebase.fingerprint_of(end):
        name = end.name.removeprefix(codebase.files[end.path].package).removeprefix(".")
        changes = (Change(end.path, name or end.short_name, "changed", ()),)
    else:
        return link
    return replace(link, changes=changes) if changes else link


def _judge(link: CodeLink, requirements: RequirementSet) -> CodeLink:
    causes = list(link.causes)
    outdated: list[Marker] = []
    decision = link.decision
    if any(each.is_own for each in link.changes):
        causes.append("code")
    # What the code no longer uses is part of its own change.
    if any(not each.is_own and not (causes and each.how == "gone") for each in link.changes):
        causes.append("reach")
    if requirement := requirements.by_id.get(link.requirement):
        if decision and not has_fingerprint(requirement, decision.text):
            causes.append("requirement")
        outdated = [each for each in link.markers if requirement.is_other_than(each.revision)]
    if outdated:
        causes.append("revision")
    if not causes:
        return link
    return replace(link, state="suspect", causes=tuple(causes), outdated_markers=tuple(outdated))


def _dispute(decision: Decision) -> Finding:
    sides = " and ".join(filter(None, [decision.requirement, decision.end.short_name]))
    message = f"two branches decided differently on {sides}; decide it again, or undo it"
    return Finding(decision.path or LEDGER.path, None, "disputed", message)
