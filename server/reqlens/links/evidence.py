"""Joins markers, references and the ledger into links, and judges each against today's text."""

from collections.abc import Container, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache

from reqlens.base.problems import Finding
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, code_end
from reqlens.code.model import Marker
from reqlens.links.ends import sort_key
from reqlens.links.following import follow, most_alike, propose, referenced
from reqlens.links.ledger import LEDGER, Decision, Ledger, text_fingerprint
from reqlens.links.model import Change, ConfirmedLink, Evidence, UnknownId
from reqlens.links.refinements import gather_refinements
from reqlens.requirements.model import RequirementSet

_Links = dict[tuple[str, CodeEnd], ConfirmedLink[CodeEnd]]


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
        end = places[decision]
        if decision.verdict == "rejected":
            rejections[key] = decision
        elif decision.verdict == "watched" and key not in links:
            strays.append(decision)
        elif end and (not decision.requirement or decision.requirement in requirements.by_id):
            links[key] = replace(links.get(key) or _new_link(*key, codebase), decision=decision)
        else:
            broken.append(_broken(decision, end, codebase, latest))
    leftovers = [decision for decision in strays if not _adopt(decision, links, codebase)]
    places |= {link.decision: link.end for link in links.values() if link.decision}
    judged = [
        _judge(links[key], codebase, requirements)
        for key in sorted(links, key=lambda key: (key[0], sort_key(key[1])))
    ] + broken
    rejections = {key: decision for key, decision in rejections.items() if key not in links}
    # A requirement may be unknown only because this run was given fewer files.
    leftovers = [each for each in leftovers if each.requirement in requirements.by_id]
    between = gather_refinements(requirements, requirements, ledger)
    return Evidence(
        links=[link for link in judged if link.requirement],
        exemptions=[link for link in judged if not link.requirement],
        refinements=between.refinements,
        rejections=dict([*rejections.items(), *between.rejections.items()]),
        unknown_ids=unknown_ids,
        leftovers=[*leftovers, *between.leftovers],
        followed={each: now for each, now in places.items() if now and now != each.end},
        disputed=ledger.disputed,
        problems=[*ledger.problems, *map(_dispute, ledger.disputed)],
    )


def _latest(
    places: Mapping[Decision, CodeEnd | None], ledger: Ledger
) -> dict[tuple[str, CodeEnd], Decision]:
    """Where two lines come to mean one link, the later one stands, also if it withdraws."""
    everywhere = {**places, **{each: each.code_end for each in ledger.withdrawn if not each.child}}
    in_order = sorted(everywhere, key=lambda each: (each.at, everywhere[each] == each.end))
    latest = {(each.requirement, everywhere[each] or each.code_end): each for each in in_order}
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
                key = (requirement.id, code_end(path, marker.marked))
                link = links.get(key) or ConfirmedLink(*key, roles=())
                roles = tuple(dict.fromkeys((*link.roles, role)))
                links[key] = replace(link, roles=roles, markers=(*link.markers, marker))
    return links, unknown_ids


def _is_filtered_out(marker: Marker, requirements: RequirementSet) -> bool:
    names = (marker.requirement, marker.requirement.removesuffix(f"~{marker.revision}"))
    return not requirements.filtered_out.isdisjoint(names)


def _add_references(
    links: _Links, codebase: Codebase, requirements: RequirementSet
) -> list[ConfirmedLink[CodeEnd]]:
    """Returns the references to Java files that lead nowhere."""
    broken = []
    for requirement in requirements.requirements:
        for reference in requirement.references:
            if end := referenced(reference, codebase):
                key = (requirement.id, end)
                links[key] = replace(
                    links.get(key) or _new_link(*key, codebase), is_referenced=True
                )
            elif reference.path.endswith(".java"):
                end = code_end(reference.path, reference.keyword)
                broken.append(
                    ConfirmedLink(requirement.id, end, "broken", ("code",), is_referenced=True)
                )
    return broken


def _new_link(requirement: str, end: CodeEnd, codebase: Codebase) -> ConfirmedLink[CodeEnd]:
    return ConfirmedLink(requirement, end, roles=(_role_of(end.path, codebase),))


def _role_of(path: str, codebase: Codebase) -> str:
    return "test" if codebase.is_test(path) else "impl"


def _broken(
    decision: Decision,
    end: CodeEnd | None,
    codebase: Codebase,
    decided: Container[tuple[str, CodeEnd]],
) -> ConfirmedLink[CodeEnd]:
    link = _new_link(decision.requirement, end or decision.code_end, codebase)
    return replace(
        link,
        state="broken",
        changes=("requirement",) if end else ("code",),
        decision=decision,
        proposal=None if end else propose(decision, codebase, decided),
    )


def _adopt(stray: Decision, links: _Links, codebase: Codebase) -> bool:
    """Keep watching marked code that was renamed and changed at once: the marker went with it."""
    # While code of the old name exists, a marker elsewhere is a new link, unless it marks a twin.
    is_gone = codebase.fingerprint_of(stray.code_end) is None
    unwatched = [
        end
        for (requirement, end), link in links.items()
        if requirement == stray.requirement
        and not link.is_watched
        and type(end) is type(stray.end)
        and (is_gone or codebase.fingerprint_of(end) == stray.code)
    ]
    if end := most_alike(stray.code_end, unwatched):
        key = (stray.requirement, end)
        links[key] = replace(links[key], decision=stray)
    return end is not None


def _judge(
    link: ConfirmedLink[CodeEnd], codebase: Codebase, requirements: RequirementSet
) -> ConfirmedLink[CodeEnd]:
    changes: list[Change] = []
    requirement = requirements.by_id.get(link.requirement)
    if link.decision and link.decision.code != codebase.fingerprint_of(link.end):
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


def _dispute(decision: Decision) -> Finding:
    sides = filter(None, [decision.requirement, decision.end.short_name])
    message = (
        f"two branches decided differently on {' and '.join(sides)}; decide it again, or undo it"
    )
    return Finding(LEDGER.path, None, "disputed", message)
