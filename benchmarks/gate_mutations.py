"""Changes one literal or operator that linked code depends on, and sees whether the gate notices.

    python benchmarks/gate_mutations.py CLONE... [--requirements FILE --links FILE] [--seed N]

The dependencies come from the Java compiler, through Dependencies.java, and not from our own
reach. It needs a JDK. A clone's links are its markers, or else the rows of --links, with the
columns `requirement` and `code`. A mutant counts as caught if a link of the very requirement
turns suspect. It exits with 1 unless that holds for all mutants in the linked code's own file,
and for 90% of those in code that only it uses.
"""

import argparse
import csv
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from reqlens.engine.reader import SourceReader
from reqlens.engine.sources import Sources
from reqlens.features.decisions.verbs import confirm, watch
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

MUTANTS_OF_A_KIND = 60
OWN_TEXT, OWN_FILE, ONLY_ITS, SHARED = "own text", "own file", "only it uses", "shared"


class Site(NamedTuple):
    path: str
    # In UTF-16 units, as Java counts.
    start: int
    end: int
    replacement: str


@dataclass
class Member:
    path: str = ""
    first_line: int = 0
    last_line: int = 0
    uses: set[int] = field(default_factory=set)
    users: set[int] = field(default_factory=set)
    sites: list[Site] = field(default_factory=list)


def main() -> int:
    parser = argparse.ArgumentParser(description="Mutate what linked code depends on.")
    parser.add_argument("clones", type=Path, nargs="+", metavar="CLONE")
    parser.add_argument("--requirements", type=Path, metavar="FILE")
    parser.add_argument("--links", type=Path, metavar="FILE")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    totals = Counter[tuple[str, bool]]()
    for clone in arguments.clones:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(shutil.copytree(clone, Path(folder, "copy"), symlinks=True))
            results = Counter(mutate(root, arguments))
        print(f"{clone.name}: {summary(results)}", flush=True)
        totals += results
    print(f"All: {summary(totals)}")
    is_tight = not totals[OWN_TEXT, False] and not totals[OWN_FILE, False]
    return 0 if is_tight and totals[ONLY_ITS, True] >= 9 * totals[ONLY_ITS, False] else 1


def summary(results: Counter[tuple[str, bool]]) -> str:
    return ", ".join(
        f"{kind} {results[kind, True]} of {results[kind, True] + results[kind, False]}"
        for kind in (OWN_TEXT, OWN_FILE, ONLY_ITS, SHARED)
    )


def mutate(root: Path, arguments: argparse.Namespace) -> Iterator[tuple[str, bool]]:
    named = [arguments.requirements.absolute()] if arguments.requirements else []
    reader = SourceReader(root, named, Cache(None), Workers())

    def read(touched: str) -> Sources:
        reader.touch(touched)
        return reader.read()

    if arguments.links:
        for row in csv.DictReader(arguments.links.read_text().splitlines()):
            confirm(read(".reqlens"), row["requirement"], row["code"])
    watch(read(".reqlens"))
    sources = read(".reqlens")
    assert all(link.state == "confirmed" for link in sources.evidence.links)
    for kind, mutants in mutants_by_kind(sources).items():
        number = min(MUTANTS_OF_A_KIND, len(mutants))
        for requirement, site in random.Random(arguments.seed).sample(sorted(mutants), number):
            file = root / site.path
            saved = file.read_bytes()
            units = saved.decode().encode("utf-16-le")
            parts = [
                units[: 2 * site.start],
                site.replacement.encode("utf-16-le"),
                units[2 * site.end :],
            ]
            file.write_bytes(b"".join(parts).decode("utf-16-le").encode())
            links = read(site.path).evidence.links
            is_caught = any(e.requirement == requirement and e.state != "confirmed" for e in links)
            if not is_caught and kind != SHARED:
                line = units[: 2 * site.start].decode("utf-16-le").count("\n") + 1
                print(f"  missed, {kind}: {requirement}, {site.path}:{line}")
            yield kind, is_caught
            file.write_bytes(saved)
            reader.touch(site.path)


def mutants_by_kind(sources: Sources) -> dict[str, set[tuple[str, Site]]]:
    members = ask_the_compiler(sources)
    mutants: dict[str, set[tuple[str, Site]]] = defaultdict(set)
    for link in sources.evidence.links:
        path, element = link.end.path, sources.codebase.find(link.end)
        if not element or sources.codebase.is_test(path):
            continue
        own = {
            number
            for number, each in members.items()
            if each.path == path and element.start.line <= each.first_line <= element.last_line
        }
        for kind, numbers in dependencies(own, path, members).items():
            sites = (site for number in numbers for site in members[number].sites)
            mutants[kind].update((link.requirement, site) for site in sites)
    return mutants


def dependencies(own: set[int], path: str, members: dict[int, Member]) -> dict[str, set[int]]:
    def closure(may_enter: Callable[[int], bool]) -> set[int]:
        found = set(own)
        newest = own
        while newest:
            used = {each for number in newest for each in members[number].uses}
            newest = set(filter(may_enter, used - found))
            found |= newest
        return found

    in_file = closure(lambda number: members[number].path == path)
    everything = only_its = closure(lambda _: True)
    while shared := {each for each in only_its - own if not members[each].users <= only_its}:
        only_its = closure((only_its - shared).__contains__)
    return {
        OWN_TEXT: own,
        OWN_FILE: in_file - own,
        ONLY_ITS: {each for each in only_its if members[each].path != path},
        SHARED: everything - only_its - in_file,
    }


def ask_the_compiler(sources: Sources) -> dict[int, Member]:
    """About production code. What tests use does not make code shared."""
    codebase = sources.codebase
    paths = (path for path in codebase.java_paths if not path.endswith("module-info.java"))
    listing = sources.root.parent / "sources.txt"
    listing.write_text("\n".join(path for path in paths if not codebase.is_test(path)))
    command = ["java", str(Path(__file__).with_name("Dependencies.java").absolute()), str(listing)]
    output = subprocess.run(command, cwd=sources.root, check=True, capture_output=True, text=True)
    members: dict[int, Member] = defaultdict(Member)
    for kind, first, *fields in (line.split("\t") for line in output.stdout.splitlines()):
        member = members[int(first)]
        if kind == "member":
            member.path = fields[0]
            member.first_line, member.last_line = map(int, fields[1:])
        elif kind == "uses":
            member.uses.add(int(fields[0]))
            members[int(fields[0])].users.add(int(first))
        else:
            member.sites.append(Site(member.path, int(fields[0]), int(fields[1]), fields[2]))
    return members


if __name__ == "__main__":
    sys.exit(main())
