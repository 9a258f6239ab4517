"""Where requirements are looked for when nobody names them. Paths alone decide."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from reqlens.requirements.file import Expectation
from reqlens.requirements.formats import DOORSTOP_SETTINGS, READERS

WHERE_WE_LOOK = (
    "files and folders named requirements, spec or design, tracker exports such as jira.csv, "
    "and the files of requirement tools"
)

_SUFFIXES = tuple(READERS)
_PROSE_SUFFIXES = frozenset({"md", "markdown", "rst", "docx"})

_FOREIGN_FOLDER = re.compile(
    r"(?:^|/)(?:tests?|test[-_]?(?:data|files|resources|fixtures)|__tests__|fixtures?|resources"
    r"|examples?|samples?|demos?|templates?|node_modules|vendor|third[-_]?party|site-packages"
    r"|changes|changelogs?|checklists|user[-_]?guide|src/(?:main|it|\w*test))/"
)
_FOREIGN_FILE = re.compile(
    r"(?:readme|change[-_]?log|release[-_ ]?notes)(?![a-z])|changes[-_.\d]*\.\w+$"
    r"|(?:contributing|licen[cs]e|notice|(?:\w*requirements?[-_]|spec[-_])?template)\."
    # Office's lock files, and what macOS leaves on foreign disks.
    r"|~\$|\.~|\._"
)
_REQUIREMENT_WORD = re.compile(
    r"(?<![a-z])(?:reqs?|srs|prd|use[-_ ]?cases|user[-_ ]?stories)(?!\d?[a-z])|requirements"
)
_SPECIFICATION_WORD = re.compile(r"(?<![a-z])(?:specs?|specifications?|design)(?![a-z])")
_EXPORT_WORD = re.compile(
    r"(?<![a-z])(?:jira|issues|backlog|stories|work[-_ ]?items|doors|polarion)(?![a-z])"
)
_DOCUMENTATION_FOLDER = re.compile(r"(?:^|/)(?:docs?|documentation)/")
# The plans and task lists beside these are full of ids that are not requirements.
_FEATURE_FOLDER = re.compile(r"(?:^|/)(?:\.kiro/specs/[^/]+|specs/\d{3,}-[^/]+)/")
# `REQ-1.txt`, `UC12.txt` or `7.txt`, but not pip's `requirements/dev.txt`.
_NAMED_BY_ID = re.compile(r"[A-Z][A-Z\d]*[-_.A-Z\d]*\d|\d+")


def discover(workspace_files: Iterable[str]) -> list[tuple[str, Expectation]]:
    found = ((path, _expectation(path)) for path in workspace_files)
    return sorted((path, expectation) for path, expectation in found if expectation)


def may_hold_requirements(path: str) -> bool:
    """Whether discovery would look at this workspace file."""
    return bool(_expectation(path)) or is_acceptance_test(path) or _may_be_doorstop_item(path)


def is_acceptance_test(path: str) -> bool:
    """Cucumber's features are the requirements of a project that has no others."""
    return path.endswith(".feature") and "src/test/resources/features/" in path


def is_foreign_file(path: str) -> bool:
    """Whether a file is something else, even among requirements."""
    name = path.rpartition("/")[2].lower()
    if feature := _FEATURE_FOLDER.search(path):
        return path[feature.end() :].lower() not in ("spec.md", "requirements.md")
    return _FOREIGN_FILE.match(name) is not None


def is_named_by_id(path: str) -> bool:
    return _NAMED_BY_ID.fullmatch(PurePosixPath(path).stem) is not None


def _expectation(path: str) -> Expectation | None:
    lower = path.lower()
    if not lower.endswith(_SUFFIXES) or _FOREIGN_FOLDER.search(lower):
        return None
    folder, _, name = lower.rpartition("/")
    stem, _, suffix = name.rpartition(".")
    if is_foreign_file(path):
        return None
    if suffix in ("reqif", "reqifz") or name == "needs.json":
        return Expectation.LIKELY
    if suffix == "sdoc" or name == DOORSTOP_SETTINGS or _FEATURE_FOLDER.search(lower):
        return Expectation.POSSIBLE
    if suffix == "txt":
        is_item = _REQUIREMENT_WORD.search(folder) and is_named_by_id(path)
        return Expectation.POSSIBLE if is_item else None
    # Ansible and others have a `requirements.yml` of their own.
    if stem == "requirements" and suffix not in ("yml", "yaml", "rst"):
        return Expectation.LIKELY
    if _is_worth_a_look(folder + "/", stem, suffix):
        return Expectation.POSSIBLE
    is_design = suffix in _PROSE_SUFFIXES and _SPECIFICATION_WORD.search(lower)
    return Expectation.DOUBTFUL if is_design else None


def _is_worth_a_look(folder: str, stem: str, suffix: str) -> bool:
    if suffix in ("yml", "yaml"):
        return stem in ("requirements", "software_verification_cases")
    if _REQUIREMENT_WORD.search(folder + stem):
        return True
    if suffix == "feature":
        return "features/" in folder or bool(_SPECIFICATION_WORD.search(folder))
    is_near = folder == "/" or _DOCUMENTATION_FOLDER.search(folder)
    if suffix in _PROSE_SUFFIXES or not is_near:
        return False
    # A JSON file in `spec` describes an API.
    is_specification = suffix != "json" and _SPECIFICATION_WORD.search(folder + stem)
    return bool(is_specification or _EXPORT_WORD.search(folder + stem))


def _may_be_doorstop_item(path: str) -> bool:
    is_item = path.endswith((".yml", ".md")) and is_named_by_id(path)
    return (is_item or path.endswith(".doorstop.skip")) and not _FOREIGN_FOLDER.search(path.lower())
