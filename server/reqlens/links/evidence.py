"""Joins markers, references and the ledger into links, and judges each against today's text."""

from collections.abc import Container, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache

from reqlens.base.problems import Problem
from reqlens.code.codebase import Codebase, Target
from reqlens.code.model import Marker
from reqlens.links.following import follow, most_alike, propose, referenced
from reqlens.links.ledger import LEDGER, Decision, Ledger, text_fingerprint
from reqlens.links.model import Change, Evidence, Link, UnknownId
from reqlens.links.refinements import gather_refinements
from reqlens.requirements.model import RequirementSet

_Links = dict[tuple[str, Target], Link]


def gather_evidence(codebase: Codebase, requirements: RequirementSet, ledger: Ledger) -> Evidence:
    links, unknown_ids = _marked(codebase, requirements)
    broken = _add_references(links, codebase, requirements)
    places = {
        decision: follow(decision, codebase)
        for decision in ledger.decisions
        if not decision.child and decision.requirement not in requirements.filtered_out
    }
    latest = _latest(places, ledger)
    rejections, strays = {}, []
    for key, decision in latest.items():
        target = places[decision]
        if decision.verdict == "rejected":
            rejections[key] = decision
        elif decision.verdict == "watched" and key not in links:
            strays.append(decision)
        elif target and (not decision.requirement or decision.requirement in requirements.by_id):
            links[key] = replace(links.get(key) or _new_link(*key, codebase), decision=decision)
        else:
            broken.append(_broken(decision, target, codebase, latest))
    leftovers = [decision for decision in strays if not _adopt(decision, links, codebase)]
    places |= {link.decision: link.target for link in links.values() if link.decision}
    judged = [_judge(links[key], codebase, requirements) for key in sorted(links)] + broken
    rejections = {key: decision for key, decision in rejections.items() if key not in links}
    # A requirement may be unknown only because this run was given fewer files.
    leftovers = [each for each in leftovers if each.requirement in requirements.by_id]
    between = gather_refinements(requirements, requirements, ledger)
    return Evidence(
        links=[link for link in judged if link.requirement],
        exemptions=[link for link in judged if not link.requirement],
        refinements=between.refinements,
        rejections={**rejections, **between.rejections},
        unknown_ids=unknown_ids,
        leftovers=[*leftovers, *between.leftovers],
        followed={each: now for each, now in places.items() if now and now != each.target},
        disputed=ledger.disputed,
        problems=[*ledger.problems, *map(_dispute, ledger.disputed)],
    )


def _latest(
    places: Mapping[Decision, Target | None], ledger: Ledger
) -> dict[tuple[str, Target], Decision]:
    """Where two lines come to mean one link, the later one stands, also if it withdraws."""
    everywhere = {**places, **{each: each.target for each in ledger.withdrawn}}
    in_order = sorted(everywhere, key=lambda each: (each.at, everywhere[each] == each.target))
    latest = {(each.requirement, everywhere[each] or each.target): each for each in in_order}
    return {key: each for key, each in latest.items() if each.verdict != "withdrawn"}


def explain_unknown(name: str, requirements: RequirementSet) -> tuple[str, str | None]:
    """Why a name cites no requirement, and the id that was most likely meant."""
    if requirements.is_ambiguous(name):
        ids = [requirement.id for requirement in requirements.cited_as(name)]
        return f"{name} is ambiguous: write {' or '.join(ids[:4])}", None
    by_folded = {each.casefold(): each for each in requirements.by_id}
    nearest = [by_folded[each] for each in get_close_matches(name.casefold(), by_folded, n=1)]
    advice = f"; did you mean {nearest[0]}?" if nearest else ""
    return f"no requirement has the id {name}{advice}", nearest[0] if nearest else None


def is_sample(path: str) -> bool:
    """Files among test resources are data for tests, and so are their markers."""
    return "/src/test/resources/" in "/" + path


def _marked(codebase: Codebase, requirements: RequirementSet) -> tuple[_Links, list[UnknownId]]:
    links: _Links = {}
    unknown_ids = []
    explain = cache(lambda name: explain_unknown(name, requirements))
    for path, file in codebase.files.items():
        for marker in () if is_sample(path) else file.markers:
            cited = requirements.cited_as(marker.requirement)
            if not cited and _is_filtered_out(marker, requirements):
                continue
            if not cited or requirements.is_ambiguous(marker.requirement):
                unknown_ids.append(UnknownId(path, marker, *explain(marker.requirement)))
                continue
            role = marker.role or _role_of(path, codebase)
            for requirement in cited:
                key = (requirement.id, Target(path, marker.marked))
                link = links.get(key) or Link(*key, roles=())
                roles = tuple(dict.fromkeys((*link.roles, role)))
                links[key] = replace(link, roles=roles, markers=(*link.markers, marker))
    return links, unknown_ids


def _is_filtered_out(marker: Marker, requirements: RequirementSet) -> bool:
    names = (marker.requirement, marker.requirement.removesuffix(f"~{marker.revision}"))
    return not requirements.filtered_out.isdisjoint(names)


def _add_references(links: _Links, codebase: Codebase, requirements: RequirementSet) -> list[Link]:
    """Returns the references to Java files that lead nowhere."""
    broken = []
    for requirement in requirements.requirements:
        for reference in requirement.references:
            if target := referenced(reference, codebase):
                key = (requirement.id, target)
                links[key] = replace(
                    links.get(key) or _new_link(*key, codebase), is_referenced=True
                )
            elif reference.path.endswith(".java"):
                target = Target(reference.path, reference.keyword)
                broken.append(Link(requirement.id, target, "broken", ("code",), is_referenced=True))
    return broken


def _new_link(requirement: str, target: Target, codebase: Codebase) -> Link:
    return Link(requirement, target, roles=(_role_of(target.path, codebase),))


def _role_of(path: str, codebase: Codebase) -> str:
    return "test" if path in codebase.test_paths else "impl"


def _broken(
    decision: Decision,
    target: Target | None,
    codebase: Codebase,
    decided: Container[tuple[str, Target]],
) -> Link:
    link = _new_link(decision.requirement, target or decision.target, codebase)
    return replace(
        link,
        state="broken",
        changes=("requirement",) if target else ("code",),
        decision=decision,
        proposal=None if target else propose(decision, codebase, decided),
    )


def _adopt(stray: Decision, links: _Links, codebase: Codebase) -> bool:
    """Keep watching marked code that was renamed and changed at once: the marker went with it."""
    # While code of the old name exists, a marker elsewhere is a new link, unless it marks a twin.
    is_gone = codebase.fingerprint_of(stray.target) is None
    unwatched = [
        target
        for (requirement, target), link in links.items()
        if requirement == stray.requirement
        and not link.is_watched
        and target.is_method == stray.target.is_method
        and (is_gone or codebase.fingerprint_of(target) == stray.code)
    ]
    if target := most_alike(stray.target, unwatched):
        key = (stray.requirement, target)
        links[key] = replace(links[key], decision=stray)
    return target is not None


def _judge(link: Link, codebase: Codebase, requirements: RequirementSet) -> Link:
    changes: list[Change] = []
    requirement = requirements.by_id.get(link.requirement)
    if link.decision and link.decision.code != codebase.fingerprint_of(link.target):
        changes.append("code")
    if link.decision and requirement and link.decision.text != text_fingerprint(requirement):
        changes.append("requirement")
    outdated = tuple(
        m for m in link.markers if requirement and requirement.is_other_than(m.revision)
    )
    if outdated:
        changes.append("revision")
    if not changes:
        return link
    return replace(link, state="suspect", changes=tuple(changes), outdated_markers=outdated)


def _dispute(decision: Decision) -> Problem:
    sides = filter(None, [decision.requirement, decision.child or decision.target.short_name])
    message = (
        f"two branches decided differently on {' and '.join(sides)}; decide it again, or undo it"
    )
    return Problem(LEDGER.path, None, "disputed", message)
