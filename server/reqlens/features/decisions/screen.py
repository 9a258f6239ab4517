"""One requirement as a review shows it: its text, and its few best places by file."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from msgspec import Struct

from reqlens.base.problems import InputError
from reqlens.base.words import split_words
from reqlens.code.ends import code_end
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.decisions.copies import wording
from reqlens.features.decisions.offers import MOST_LINES, find_tests, offers
from reqlens.features.decisions.places import find_end
from reqlens.features.decisions.queue import heading_of
from reqlens.features.decisions.review import link_of, troubled_links
from reqlens.features.decisions.verbs import NO_VERDICT, VerdictChoice
from reqlens.features.decisions.what_changed import text_of
from reqlens.features.levels import links_to_children
from reqlens.features.links import Link, from_proposal, links_of_requirement
from reqlens.features.search import find_code
from reqlens.links.ends import End, RequirementEnd, as_code, sort_key
from reqlens.links.ledger import text_fingerprint
from reqlens.links.records import VERDICTS
from reqlens.links.records import Step as Step
from reqlens.requirements.model import Requirement

# As many as have a key of their own.
USUAL_PLACES = 9
_LEAST_OFFERS = 3
# Of a word, enough to outlive its ending.
_STEM = 5


class StaleError(InputError):
    """What was answered is no longer what was shown."""


class Choice(Struct, frozen=True):
    """A place that can be ticked or dropped."""

    link: Link
    # Names the place and how it looks, so that nobody confirms code that they have not seen.
    key: str
    code: str
    first_line: int
    # The line of `code`, from 0, that has most in common with the requirement.
    telling_line: int

    @property
    def can_tick(self) -> bool:
        return "confirm" in self.link.verbs or self.link.status == "rejected"

    @property
    def can_drop(self) -> bool:
        return not {"reject", "undo"}.isdisjoint(self.link.verbs) and self.link.status != "rejected"

    @property
    def can_move(self) -> bool:
        return self.link.status == "broken" and self.can_drop

    def refusal(self, of_tick: bool) -> str:
        """Why it cannot be ticked, or else dropped."""
        link = self.link
        if not of_tick:
            is_rejected = link.status == "rejected"
            return "It is rejected already." if is_rejected else f"It was linked {link.origin}."
        if link.status == "broken":
            return f"{link.trouble}. Drop it, and tick the place that it should have."
        return link.trouble or "It is confirmed already."

    @property
    def tick_label(self) -> str:
        return {"suspect": "Confirm again", "broken": "Move here"}.get(self.link.status, "Confirm")

    @property
    def drop_label(self) -> str:
        return "Drop" if self.link.rejecting_drops else "Reject"


class VerdictOption(Struct, frozen=True):
    verdict: VerdictChoice
    label: str
    # One to start from.
    reason: str = ""


class Screen(Struct, frozen=True):
    name: str
    step: Step
    # None if it is gone, and for exemptions.
    requirement: Requirement | None
    heading: str
    notices: list[str]
    choices: list[Choice]
    # Differs once the requirement changes, is reviewed or gets a proposal.
    seen: str
    proposals: int
    has_suspect_verdict: bool
    offers_tests: bool


def screen_of(
    snapshot: Snapshot, name: str, step: Step = "code", most: int = USUAL_PLACES
) -> Screen:
    sources = snapshot.sources
    requirement = sources.requirements.by_id.get(name)
    links = _own_links(snapshot, name, step)
    statuses = {each.status for each in links}
    # The user has seen the other places, and is back for a diff.
    is_back = "suspect" in statuses and (name, step) in sources.evidence.reviews
    if requirement and not (is_back and "broken" not in statuses and most <= USUAL_PLACES):
        taken = {each.subject for each in links}
        links += offers(snapshot, name, step, max(most - len(links), _LEAST_OFFERS), taken)
    assessment = sources.evidence.assessments.get(name)
    heading = heading_of(sources, name)
    if requirement:
        heading = ": ".join(filter(None, (name, requirement.title)))
    return Screen(
        name,
        step,
        requirement,
        heading,
        _notices(sources, name, step),
        choices_of(sources, name, links),
        seen_of(sources, name, step),
        len(sources.proposals.get(name, ())),
        has_suspect_verdict=bool(assessment and assessment.trouble),
        offers_tests=bool(
            step == "code" and requirement and offers(snapshot, name, "tests", 1, set())
        ),
    )


def search_places(snapshot: Snapshot, name: str, step: Step, query: str) -> list[Choice]:
    """The place that the query names, if it is one, and the code or tests that its words find."""
    sources = snapshot.sources
    ends: list[End] = []
    with suppress(InputError):
        ends += [find_end(sources, query.strip())] if query.strip() else []
    if step == "tests":
        ends += find_tests(sources.codebase, query, USUAL_PLACES)
    else:
        ends += [each.end for each in find_code(snapshot, query, USUAL_PLACES)]
    links = (link_of(sources, name, end) for end in [*dict.fromkeys(ends)][:USUAL_PLACES])
    return choices_of(sources, name, links)


def choices_of(sources: Sources, name: str, links: Iterable[Link]) -> list[Choice]:
    """Those of one file stand together, where the first of them stood."""
    requirement = sources.requirements.by_id.get(name)
    stems = _stems(wording(requirement)) if requirement else set()
    by_path: dict[str, list[Choice]] = {}
    for link in links:
        lines = text_of(sources, link.subject).split("\n")
        if len(lines) > MOST_LINES:
            lines[MOST_LINES:] = [f"… {len(lines) - MOST_LINES:,} more lines"]
        element = None if link.is_refinement else sources.codebase.find(as_code(link.subject))
        first = element.start.line if element else 1
        choice = Choice(
            link, key_of(sources, link), "\n".join(lines), first, _telling(lines, name, stems)
        )
        by_path.setdefault(link.place.path, []).append(choice)
    return [each for choices in by_path.values() for each in choices]


def verdict_options(sources: Sources, name: str) -> list[VerdictOption]:
    # Many requirements are waived for the same reason, so the last one is offered again.
    waivers = (each for each in sources.evidence.assessments.values() if each.waives)
    reasons: dict[str, str] = {each.verdict: each.reason for each in waivers}
    reasons |= {each.proposes: each.reason for each in sources.proposals.get(name, ())}
    options = []
    if assessment := sources.evidence.assessments.get(name):
        reasons[assessment.verdict] = assessment.reason
        options.append(VerdictOption(NO_VERDICT, "Withdraw the verdict"))
    if name in sources.requirements.by_id:
        options[:0] = [
            VerdictOption(verdict, words.capitalize(), reasons.get(verdict, ""))
            for verdict, words in VERDICTS.items()
        ]
    return options


def seen_of(sources: Sources, name: str, step: Step) -> str:
    requirement = sources.requirements.by_id.get(name)
    review = sources.evidence.reviews.get((name, step))
    proposals = [each.id for each in sources.proposals.get(name, ())]
    return _digest((requirement and text_fingerprint(requirement), review and review.id, proposals))


def key_of(sources: Sources, link: Link) -> str:
    changed = [text_of(sources, end) for end in _changed_ends(sources, link)]
    look = _digest([text_of(sources, link.subject), changed])
    return "\n".join([*sort_key(link.subject), look])


def link_by_key(sources: Sources, name: str, key: str) -> Link:
    path, _, full_name = key.rpartition("\n")[0].rpartition("\n")
    link = link_of(sources, name, code_end(path, full_name) if path else RequirementEnd(full_name))
    if key_of(sources, link) != key:
        raise StaleError(f"{link.label} has changed since it was shown. Nothing was written.")
    return link


def _own_links(snapshot: Snapshot, name: str, step: Step) -> list[Link]:
    """All that waits for an answer, and what is confirmed for this step."""
    sources = snapshot.sources
    links = {each.end: each for each in troubled_links(sources) if each.requirement == name}
    for each in links_of_requirement(snapshot, name) + links_to_children(snapshot, name):
        is_own = each.is_evidence or each.is_refinement
        if each.proposal or (is_own and each.verifies == (step == "tests")):
            links[each.end] = each
    for proposal in sources.proposals.get(name, ()):
        if proposal.end and proposal.end not in links:
            links[proposal.end] = from_proposal(sources, proposal, proposal.end)
    order = ["proposed", "broken", "suspect", "confirmed", "suggested", "candidate"]
    return sorted(links.values(), key=lambda each: order.index(each.status))


def _notices(sources: Sources, name: str, step: Step) -> list[str]:
    notices = [each.summary for each in sources.proposals.get(name, ()) if not each.end]
    if name and name not in sources.requirements.by_id:
        notices.append("This requirement no longer exists")
    if assessment := sources.evidence.assessments.get(name):
        notices.append(f"{assessment.summary} ({assessment.decision.origin})")
        if assessment.trouble and name in sources.requirements.by_id:
            notices.append("If the verdict still holds, give it again")
    if review := sources.evidence.reviews.get((name, step)):
        notices.append(f"Reviewed {review.origin}")
    return [each[0].upper() + each[1:] for each in notices]


def _changed_ends(sources: Sources, link: Link) -> list[End]:
    files = sources.codebase.files
    return [each.end_in(sources.codebase) for each in link.changes if each.path in files]


def _telling(lines: Sequence[str], name: str, stems: set[str]) -> int:
    """A word says less the more lines have it. The first line is only the name again."""
    citation = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\d)")
    citing = [at for at, line in enumerate(lines) if citation.search(line)]
    # A plain word or number is in many a line by chance.
    if citing and name and not name.isalpha() and not name.isdigit():
        return citing[0]
    shared = [_stems(line) & stems for line in lines]
    uses = Counter(stem for each in shared for stem in each)
    weights = [sum(len(stem) / uses[stem] ** 0.5 for stem in each) for each in shared]
    return max(range(len(lines)), key=lambda at: (at > 0 and weights[at], at == 1))


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in split_words(text) if len(word) > 3 or not word.isascii()}


def _digest(parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
