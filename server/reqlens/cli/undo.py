"""`reqlens undo`"""

import argparse

from reqlens.cli.deciding import (
    OTHER_SIDE_HELP,
    PLACE,
    add_author,
    deciding,
    described,
    described_link,
)
from reqlens.cli.output import say
from reqlens.features.deciding import other_side
from reqlens.features.links import requirement_named

_NOUNS = {"rejected": "rejection", "exempt": "exemption"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", nargs="?", default="", metavar="ID", help="a requirement's id; none for an exemption"
    )
    parser.add_argument("place", metavar=PLACE, help=OTHER_SIDE_HELP)
    add_author(parser)


def run(arguments: argparse.Namespace) -> None:
    with deciding(arguments) as (sources, decisions):
        # Either side of a decision may be gone by now, so the ledger's names count too.
        requirement, known = arguments.id, [*sources.ledger.decisions, *sources.ledger.disputed]
        if requirement and all(each.requirement != requirement for each in known):
            requirement = requirement_named(requirement, sources.requirements).id
        decided = [each.end for each in known if each.requirement == requirement]
        end = other_side(sources, arguments.place, decided)
        undone = decisions.undo(requirement, end)
    subject = described_link(sources, requirement, end) if requirement else described(sources, end)
    say(f"Withdrew the {_NOUNS.get(undone.verdict, 'confirmation')} of {subject}")
