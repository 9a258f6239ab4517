"""`reqlens init`"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence

from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.base.text import count
from reqlens.cli.output import say, warn
from reqlens.cli.workspace import open_sources
from reqlens.engine.reader import open_reader
from reqlens.features.requirements import no_requirements
from reqlens.features.settings import as_setting
from reqlens.requirements.model import Requirement
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.workers import Workers

DRAFT_FILE = "requirements.md"
# A folder with more files than this is listed as one entry.
_FILES_LISTED = 5

_TEMPLATE = """\
# Settings for reqlens. Each is optional: remove the `#` before one to use it.
version = 1

# Files and folders of requirements. Without this, they are discovered.
{requirements}
# For files that are not Unicode, if their encoding is not detected well.
# encoding = "shift_jis"

[reading]
# Leave requirements out by their status or type.
# skip-statuses = ["Rejected"]
# skip-types = ["Bug"]
# For ids in documents that do not look like REQ-1.
# id-pattern = '[A-Z]+\\.[a-z]+'
# For a table whose columns are not recognised.
# columns = {{ id = "Number", title = "Topic", text = "Details" }}

[java]
# Code that is not to be read, written as in .gitignore.
# exclude = ["legacy/"]

[untraced]
# Where code that serves no requirement is marked: "workspace", "open-files" or "off".
# scope = "open-files"

[check]
# Make `reqlens check` demand a test for each requirement.
# require-tests = true
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--draft",
        action="store_true",
        help=f"instead, write a draft {DRAFT_FILE} from the code's entry points",
    )
    parser.epilog = "No file is ever overwritten."


def run(arguments: argparse.Namespace) -> None:
    (_draft if arguments.draft else _write_settings)(arguments)


def _draft(arguments: argparse.Namespace) -> None:
    # It loads numpy, which plain `init` does not need.
    from reqlens.features.drafting.writing import write_draft

    with open_sources(arguments, Cache(cache_folder())) as reader:
        written = write_draft(reader, DRAFT_FILE)
    features = count(len({each.feature for each in written}), "feature")
    say(f"Wrote {DRAFT_FILE}: {count(len(written), 'draft requirement')} in {features}.")
    say("They cover entry points only. Reword each, and remove its status line to approve it.")
    say("Then `reqlens review` has the code proposed for each.")


def _write_settings(arguments: argparse.Namespace) -> None:
    sources = open_reader(
        arguments.root, arguments.requirements, Cache(None), Workers()
    ).read_quickly()
    places = _count_by_place(sources.requirements.requirements)
    for place, number in places.items():
        say(f"{place}: {count(number, 'requirement')}")
    for problem in sources.requirements.problems:
        warn(problem)
    if not places:
        warn(no_requirements(sources))
    named = [as_setting(path, arguments.root) for path in arguments.requirements]
    # What was discovered stays a comment, so that files added later are found too.
    line = _setting(named) if named else "# " + _setting(list(places) or ["docs/requirements.md"])
    try:
        with (arguments.root / SETTINGS_FILE).open("x", encoding="utf-8", errors="replace") as file:
            file.write(_TEMPLATE.format(requirements=line))
    except FileExistsError as error:
        raise InputError(f"{SETTINGS_FILE} exists already, and is left as it is") from error
    say(f"Wrote {SETTINGS_FILE}.")


def _count_by_place(requirements: Sequence[Requirement]) -> Counter[str]:
    by_file = Counter(requirement.path for requirement in requirements)
    files_in = Counter(path.rpartition("/")[0] for path in by_file)
    places: Counter[str] = Counter()
    for path, number in by_file.items():
        folder = path.rpartition("/")[0]
        places[folder if folder and files_in[folder] > _FILES_LISTED else path] += number
    return places


def _setting(paths: Sequence[str]) -> str:
    # JSON's strings and lists are valid TOML.
    return f"requirements = {json.dumps(paths, ensure_ascii=False)}"
