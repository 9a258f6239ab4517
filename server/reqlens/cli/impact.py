"""`reqlens impact`"""

import argparse
import re
from collections.abc import Iterator

from reqlens.base.text import count, shorten
from reqlens.cli import rows
from reqlens.cli.output import Row, say, write_rows
from reqlens.cli.workspace import insist_on_requirements, read_sources, report_problems
from reqlens.code.ends import CodeEnd
from reqlens.engine.sources import Sources
from reqlens.features.audit.impact import Impact, Touched, impact_since
from reqlens.features.coverage import LEVEL_GAPS
from reqlens.features.places import place_of_code
from reqlens.runtime.cache import Cache, cache_folder

_KEYS = ("requirement", "kind", "path", "line", "method", "type", "note", "target", "field")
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
    def row(requirement: str | None, kind: str, end: CodeEnd, note: str = "") -> Row:
        code = rows.code_fields(end, place_of_code(sources, end).line)
        return {"requirement": requirement, "kind": kind, **code, "note": note}

    for each in found.touched:
        name = each.requirement
        if each.change:
            yield {"requirement": name, "kind": "requirement", "note": each.change}
        for parent in each.serves:
            yield {"requirement": name, "kind": "serves", "target": parent, "note": ""}
        for child, note in each.children.items():
            yield {"requirement": name, "kind": "child", "target": child, "note": note}
        yield from ({"requirement": name, "kind": gap, "note": ""} for gap in each.gaps)
        yield from (row(name, "changed", end, how) for end, how in each.changed.items())
        yield from (row(name, "affected", end) for end in each.affected)
        yield from (row(name, "test", end) for end in each.tests)
    yield from (row(None, "unlinked", end, note) for end, note in found.unlinked.items())


def _summary(found: Impact, since: str) -> str:
    touched = count(len(found.touched), "requirement") if found.touched else "no requirement"
    return f"The changes since {since} touch {touched}."


def _text(found: Impact, since: str) -> Iterator[str]:
    yield _summary(found, since)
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
    return _code(end.short_name.partition("(")[0])


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    flat = " ".join(text.split()).replace("|", "\\|")
    gap = " " if "`" in text else ""
    return f"{fence}{gap}{flat}{gap}{fence}"


def _prose(text: str) -> str:
    """Escapes do not stop a forge from linking `@name`, `#12` or an address, but code does."""
    return " ".join(
        _code(word)
        if re.search(r"[@#]|://|www\.", word)
        else re.sub(r"[\\`*_~\[\]<>|&$]", r"\\\g<0>", word)
        for word in text.split()
    )
