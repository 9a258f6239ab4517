"""The gaps that a project lives with for now, so that `check` fails on new ones only."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.links.ledger import LEDGER
from reqlens.links.store import Store


class Gap(
    Struct, frozen=True, order=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """What a finding is about. It has no line number, so that it outlives edits."""

    rule: str
    requirement: str = ""
    need: str = ""
    name: str = ""
    path: str = ""


BASELINE = Store("baseline", 1, Gap)
# What users keep beside their code for reqlens.
STORED_FILES = (LEDGER.path, BASELINE.path, SETTINGS_FILE)


def read_baseline(root: Path) -> set[Gap]:
    gaps, problems = BASELINE.read(root)
    if problems:
        raise InputError(str(problems[0]))
    return set(gaps)


def write_baseline(root: Path, gaps: Iterable[Gap]) -> None:
    BASELINE.update(root, lambda _: sorted(set(gaps)))
