"""Words one draft requirement for each behaviour, and writes them as Markdown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from reqlens.base.text import shorten
from reqlens.base.words import split_words
from reqlens.code.codebase import Codebase
from reqlens.features.drafting.entry_points import Method, entry_points
from reqlens.features.drafting.phrases import case_of, duty_of, subject_of, title_of

_MOST_LISTED = 15
_OCCASIONS = {"schedule": "On a schedule", "event": "On an event", "command": "On a command"}
_ROLES = re.compile(r"has(?:Any)?Role\([^()]*'\)|\{[\w\s,\"]*\"\s*\}")
_HEAD = """\
# Requirements

<!--
Drafted by `reqlens init --draft` from names and comments. It says what the code does, which may
not be what it should do. Reword or delete each item, then remove its status line.
-->"""


class Draft(Struct, frozen=True):
    id: str
    feature: str
    title: str
    paragraphs: list[str]
    methods: list[Method]


def drafts(codebase: Codebase) -> list[Draft]:
    features: dict[str, list[list[Method]]] = defaultdict(list)
    for methods in _behaviours(entry_points(codebase)):
        features[subject_of(methods[0].declaration.owner_name)].append(methods)
    found: list[Draft] = []
    for feature, behaviours in sorted(features.items()):
        titles = [_title(methods) for methods in behaviours]
        for title, methods in zip(titles, behaviours, strict=True):
            text = [*_paragraphs(methods)]
            if titles.count(title) > 1:
                title += f" ({methods[0].request or methods[0].end.short_name})"
            found.append(Draft(f"REQ-{len(found) + 1}", feature, title, text, methods))
    return found


def as_markdown(items: Sequence[Draft]) -> str:
    blocks, feature = [_HEAD], None
    for each in items:
        if each.feature != feature:
            feature = each.feature
            blocks.append(f"## {_capitalised(feature)}")
        blocks += [f"### {each.id}: {_escaped(_capitalised(each.title))}", "Status: draft"]
        blocks += map(_escaped, each.paragraphs)
    return "\n\n".join(blocks) + "\n"


def _behaviours(entries: Iterable[Method]) -> list[list[Method]]:
    """A form and its submission are one behaviour, and so are overloads. The doer comes first."""
    alike: dict[tuple[str, ...], list[Method]] = defaultdict(list)
    for each in entries:
        is_form = "form" in split_words(each.declaration.name)
        # Removing one by its id is another behaviour than removing many.
        asked = each.request if not is_form else None
        how = f"{asked.verb} {asked.path.endswith('}')}" if asked else ""
        key = (each.path, each.declaration.owner, how, each.outward.summary, title_of(each))
        alike[key].append(each)
    return [sorted(each, key=lambda m: -m.declaration.token_count) for each in alike.values()]


def _title(methods: list[Method]) -> str:
    summary = methods[0].outward.summary.partition(". ")[0].rstrip(". ")
    return shorten(summary, 80) if summary else title_of(methods[0])


def _paragraphs(methods: list[Method]) -> Iterator[str]:
    first = methods[0]
    occasion = _OCCASIONS.get(str(first.outward.trigger))
    yield f"{f'{occasion}, the' if occasion else 'The'} system shall {duty_of(first)}."
    summary = first.outward.summary.rstrip(". ")
    if summary != _title(methods) and summary.partition(" ")[2] not in duty_of(first):
        yield f"{summary}."
    docs = (each.declaration.doc for each in methods if each.outward.has_javadoc)
    if (doc := next(filter(None, docs), "")) and doc.casefold() != _title(methods).casefold():
        yield shorten(doc, 400)
    refusals = (f'"{text}"' for each in methods for text in each.outward.refusals)
    cases = (case_of(test, each) for each in methods for test in each.tests)
    lists: dict[str, Iterable[str]] = {
        "Reached by": [str(each.request) for each in methods if each.request],
        "It holds for": map(subject_of, first.heirs),
        "Allowed for": _allowed(first.outward.guard),
        "It can fail with": refusals,
        "Its tests cover": cases,
    }
    for label, items in lists.items():
        if distinct := [*dict.fromkeys(filter(None, items))]:
            more = len(distinct) - _MOST_LISTED
            listed = distinct[:_MOST_LISTED] + ([f"and {more} more"] if more > 0 else [])
            yield f"{label}: {'; '.join(listed)}"


def _allowed(guard: str) -> list[str]:
    """A plain list of roles needs no expression."""
    if _ROLES.fullmatch(guard):
        return [f"the role {each}" for each in re.findall(r"['\"](?:ROLE_)?(\w+)", guard)]
    return [guard]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _escaped(text: str) -> str:
    """What the code says must not become a heading, a link or HTML."""
    flat = " ".join(text.split())
    return re.sub(r"[\\`*<]|\](?=[(:])|&(?=#?\w+;)|(?<!\w)_|^[#>+=|~-]", r"\\\g<0>", flat)
