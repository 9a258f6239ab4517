"""`reqlens impact`"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from reqlens.base.text import count, shorten
from reqlens.cli import rows
from reqlens.cli.output import Row, say, write_rows
from reqlens.cli.workspace import insist_on_requirements, read_sources, report_problems
from reqlens.code.ends import CodeEnd, without_parameters
from reqlens.engine.sources import Sources
from reqlens.features.audit.impact import Impact, Touched, impact_since
from reqlens.features.audit.impact_rows import impact_rows
from reqlens.features.audit.vouching import Vouched
from reqlens.features.coverage import LEVEL_GAPS
from reqlens.features.places import place_of_code
from reqlens.runtime.cache import Cache, cache_folder

_KEYS = ("requirement", "kind", "path", "line", "method", "type", "note", "target", "field", "by")
# A comment on a pull request has a limit on its length.
_MOST_IN_A_CELL = 5
_MOST_IN_A_LINE = 50
_MOST_ROWS = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "revision",
        nargs="?",
        default="HEAD",
        metavar="REV",
        help="compare the saved files with the commit where HEAD forked from this (default: HEAD)",
    )
    parser.add_argument("--format", choices=("table", "markdown", "jsonl", "csv"), default="table")


def run(arguments: argparse.Namespace) -> None:
    sources = read_sources(arguments, Cache(cache_folder()))
    insist_on_requirements(sources)
    commit, found = impact_since(sources, arguments.revision, arguments.requirements)
    report_problems(sources)
    if arguments.format in ("jsonl", "csv"):
        write_rows(_rows(found, sources), _KEYS, {}, arguments.format)
        return
    lines = _markdown if arguments.format == "markdown" else _text
    for line in lines(found, commit[:10]):
        say(line)


def _rows(found: Impact, sources: Sources) -> Iterator[Row]:
    for each in impact_rows(found):
        code = (
            rows.code_fields(each.code, place_of_code(sources, each.code).line) if each.code else {}
        )
        about = {"requirement": each.requirement or None, "kind": each.kind}
        given = {key: value for key, value in (("target", each.target), ("by", each.by)) if value}
        yield {**about, **code, **given, "note": each.note}


def _summary(found: Impact, since: str) -> str:
    touched = count(len(found.touched), "requirement") if found.touched else "no requirement"
    return f"The changes since {since} touch {touched}."


def _text(found: Impact, since: str) -> Iterator[str]:
    yield _summary(found, since)
    yield from found.cautions
    if found.vouched:
        yield from ("", "Vouched for in this change:")
    for act in found.vouched:
        subject = " on ".join(
            filter(None, (act.requirement, act.end.short_name if act.end else ""))
        )
        by = f" by {act.by}" if act.by else ""
        yield f"  {act.kind:16}" + ": ".join(filter(None, (subject + by, act.note)))
    for each in found.touched:
        change = f" ({each.change})" if each.change else ""
        yield ""
        yield f"{each.requirement} {shorten(each.title, 70)}".rstrip() + change
        if each.serves:
            yield f"  serves   {', '.join(each.serves)}"
        yield from (f"  gap      it {LEVEL_GAPS[gap]}" for gap in each.gaps)
        for child, note in each.children.items():
            yield f"  child    {child}: {note}" if note else f"  child    {child}"
        yield from (f"  code     {code.short_name}: {how}" for code, how in each.changed.items())
        yield from (f"  affects  {code.short_name}" for code in each.affected)
        yield from (f"  test     {code.short_name}" for code in each.tests)
    if found.unlinked:
        yield ""
        yield "Changed, and linked to no requirement:"
        yield from (_noted(f"  {end.short_name}", note) for end, note in found.unlinked.items())
    if found.test_classes:
        yield ""
        yield f"Test classes to run: {','.join(found.test_classes)}"


def _markdown(found: Impact, since: str) -> Iterator[str]:
    yield from ("### Impact on requirements", "", _summary(found, since))
    for caution in found.cautions:
        yield from ("", f"**{_prose(caution)}**")
    yield from _vouched_table(found.vouched)
    if found.touched:
        yield from (
            "",
            "| Requirement | Changed code | Code to review | Tests |",
            "|---|---|---|---|",
        )
    for each in found.touched[:_MOST_ROWS]:
        change = f" **({each.change})**" if each.change else ""
        cells = (
            f"{_code(each.requirement)} {_prose(shorten(each.title, 70))}{change}{_family(each)}",
            _listed([f"{_name(code)} {_prose(how)}" for code, how in each.changed.items()]),
            _listed([*map(_name, each.affected)]),
            _listed([*map(_name, each.tests)]),
        )
        yield f"| {' | '.join(cells)} |"
    if len(found.touched) > _MOST_ROWS:
        yield ""
        yield f"And {len(found.touched) - _MOST_ROWS:,} more, which `reqlens impact` lists."
    if found.unlinked:
        unlinked = [_noted(_name(end), note) for end, note in found.unlinked.items()]
        names = _listed(unlinked, ", ", _MOST_IN_A_LINE)
        yield ""
        yield f"**Changed, and linked to no requirement:** {names}"
    if found.test_classes:
        names = _listed([*map(_code, found.test_classes)], ", ", _MOST_IN_A_LINE)
        yield ""
        yield f"**Test classes to run:** {names}"


def _vouched_table(vouched: Sequence[Vouched]) -> Iterator[str]:
    """Like acts share a row, so that a great many cannot push the one that matters out of sight."""
    alike: dict[tuple[str, str, str], list[str]] = {}
    for act in vouched:
        sides = [_code(act.requirement)] if act.requirement else []
        sides += [_code(act.end.short_name)] if act.end else []
        alike.setdefault((act.kind, act.by, act.note), []).append(" on ".join(sides))
    if alike:
        kinds = Counter(act.kind for act in vouched)
        totals = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items())
        yield from ("", f"**Vouched for in this change:** {totals}", "")
        yield from ("| Act | By | On | For |", "|---|---|---|---|")
    for (kind, by, note), subjects in islice(alike.items(), _MOST_ROWS):
        yield f"| {kind} | {_prose(by)} | {_listed(subjects)} | {_prose(shorten(note, 300))} |"
    if len(alike) > _MOST_ROWS:
        yield from ("", f"And {len(alike) - _MOST_ROWS:,} more, which `reqlens impact` lists.")


def _family(touched: Touched) -> str:
    children = [_noted(_code(name), note) for name, note in touched.children.items()]
    lists = {"Serves": [*map(_code, touched.serves)], "Children:": children}
    lines = [f"{label} {_listed(names, ', ')}" for label, names in lists.items() if names]
    lines += [f"**It {LEVEL_GAPS[gap]}**" for gap in touched.gaps]
    return "".join(f"<br>{line}" for line in lines)


def _noted(name: str, note: str) -> str:
    return f"{name} ({note})" if note else name


def _listed(items: list[str], separator: str = "<br>", most: int = _MOST_IN_A_CELL) -> str:
    distinct = list(dict.fromkeys(items))
    if len(distinct) > most:
        distinct[most:] = [f"and {len(distinct) - most:,} more"]
    return separator.join(distinct)


def _name(end: CodeEnd) -> str:
    return _code(without_parameters(end))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    flat = " ".join(text.split()).replace("|", "\\|")
    gap = " " if "`" in text else ""
    return f"{fence}{gap}{flat}{gap}{fence}"


def _prose(text: str) -> str:
    """Escapes do not stop a forge from linking `@name`, `#12` or an address, but code does."""
    return " ".join(
        _code(word.rstrip(",;")) + word[len(word.rstrip(",;")) :]
        if re.search(r"[@#]|://|www\.", word)
        else re.sub(r"[\\`*_~\[\]<>|&$]", r"\\\g<0>", word)
        for word in text.split()
    )
