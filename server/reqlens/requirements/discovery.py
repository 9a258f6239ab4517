"""Where requirements are looked for when nobody names them."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path, PurePosixPath

from reqlens.requirements import vocabulary
from reqlens.requirements.file import Expectation
from reqlens.requirements.formats import DOCUMENTS, DOORSTOP_SETTINGS, READERS
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sampling import SAMPLED_SUFFIXES, expectation_by_content
from reqlens.requirements.vocabulary import fold

WHERE_WE_LOOK = (
    "files and folders named requirements, spec or design, documents at the root and under docs, "
    "tracker exports such as jira.csv, and the files of requirement tools"
)

_SUFFIXES = (*READERS, ".xml")
# Generated sites and papers are named "design" and "spec" far more often than specifications are.
_DESIGN_SUFFIXES = ("md", "markdown", "rst", "docx", "adoc", "asciidoc")

_FOREIGN_FOLDER = lazy(
    r"(?:^|/)(?:tests?|test[-_]?(?:data|files|resources|fixtures)|__tests__|fixtures?|resources"
    r"|examples?|samples?|demos?|templates?|node_modules|vendor|third[-_]?party|site-packages"
    r"|changes|changelogs?|checklists|skills|user[-_]?guide|adrs?|decisions|\.kiro/(?:settings|steering)"
    r"|\.kiro/specs/.+/(?:archive[ds]?|old|backups?|存档)|javadocs?|apidocs"
    r"|src/(?:main(?!/(?:asciidoc|docs?)/)|it|\w*test))/"
)
_FOREIGN_FILE = lazy(
    r"(?:change[-_]?log|release[-_ ]?notes|adr)(?![a-z])|changes[-_.\d]*\.\w+$|\w+-sample\.xml"
    r"|(?:contributing|licen[cs]e|notice|(?:\w*requirements?[-_]|spec[-_])?template)\."
    # pip's.
    r"|(?:\w+[-_])?requirements(?:[-_](?:dev|tests?|docs?|lock))\.txt|(?:dev|test|docs?)[-_]requirements\.txt"
    # Office's lock files, and what macOS leaves on foreign disks.
    r"|~\$|\.~|\._"
)
_SPECIFICATION_NAME = lazy(
    rf"(?<![a-z])(?:{vocabulary.SPECIFICATION}|{vocabulary.REQUIREMENT}|{vocabulary.STORY})(?![a-z])"
    "|requirements|anforderung"
)
_REQUIREMENT_WORD = lazy(
    rf"{_SPECIFICATION_NAME.pattern}|(?<![a-z])(?:reqs?|{vocabulary.USE_CASE})(?!\d?[a-z])"
)
_DESIGN_WORD = lazy(r"(?<![a-z])(?:specs?|specifications?|design)(?![a-z])")
# What is written about requirements, under their name.
_COMPANION_WORD = lazy(
    r"(?<![a-z])(?:trace(?:ability)?|matri[xz]|rtm|coverage|rastreabilidade|trazabilidad|checklist"
    r"|test[-_ ]?(?:plan|cases|report)|index|readme|glossary)(?![a-z])"
)
_EXPORT_WORD = lazy(
    r"(?<![a-z])(?:jira|issues|backlog|stories|work[-_ ]?items|doors|polarion)(?![a-z])"
)
_NEAR_FOLDER = lazy(r"(?:^|/)(?:docs?|doku?|do[ck]ument\w*|asciidoc|wiki)/")
_SAMPLED_FOLDER = lazy(rf"^/$|{_NEAR_FOLDER.pattern}(?:[^/]+/)?$")
# The plans and task lists beside these are full of ids that are not requirements.
_FEATURE_FOLDER = lazy(r"(?:^|/)(?:\.kiro/specs/(?:[^/]+/)+|specs/(?:[^/]+/)*?\d{3,}-[^/]+/)")
# The rest of OpenSpec's folder holds plans, and the archive of its proposals.
_OPENSPEC = lazy(
    r"(?:^|/)openspec/(?!(?:.*/)?openspec/)((changes/(?!archive/)[^/]+/)?specs/.+/spec\.md$)?"
)
_TEST_RESOURCES = lazy(r"(?:^|/)src/\w*[tT]est/resources/")
_WORD_START = lazy(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# `REQ-1.txt`, `UC12.txt` or `7.txt`, but not pip's `requirements/dev.txt`.
_NAMED_BY_ID = lazy(r"[A-Z][A-Z\d]*[-_.A-Z\d]*\d|\d+")


def discover(root: Path, workspace_files: Iterable[str]) -> list[tuple[str, Expectation]]:
    found = []
    for path in workspace_files:
        expectation = _expectation(path)
        if expectation in (Expectation.SAMPLED, Expectation.DOUBTFUL):
            by_content = expectation_by_content(f"{root}/{path}")
            if expectation is Expectation.SAMPLED or by_content not in (None, Expectation.SAMPLED):
                expectation = by_content
        if expectation:
            found.append((path, expectation))
    return sorted(found, key=lambda entry: entry[0])


def may_hold_requirements(path: str) -> bool:
    """Whether discovery would look at this workspace file. Its path alone decides."""
    return bool(_expectation(path)) or is_acceptance_test(path) or _may_be_doorstop_item(path)


def is_acceptance_test(path: str) -> bool:
    return path.endswith(".feature") and _TEST_RESOURCES.search(path) is not None


def is_proposal(path: str) -> bool:
    """Whether it is a change that OpenSpec has not yet merged into its specification."""
    return "openspec/changes/" in path and bool((found := _OPENSPEC.search(path)) and found[2])


def is_foreign_file(path: str) -> bool:
    """Whether a file is something else, even among requirements."""
    name = path.rpartition("/")[2].lower()
    if "specs/" in path and (feature := _FEATURE_FOLDER.search(path)):
        return path[feature.end() :].lower() not in ("spec.md", "requirements.md")
    if "openspec/" in path and (openspec := _OPENSPEC.search(path)):
        return not openspec[1]
    return _FOREIGN_FILE.match(name) is not None


def is_named_by_id(path: str) -> bool:
    return _NAMED_BY_ID.fullmatch(PurePosixPath(path).stem) is not None


def is_named_like_specification(path: str) -> bool:
    return _SPECIFICATION_NAME.search(_words(PurePosixPath(path).stem)) is not None


def is_companion(path: str) -> bool:
    """Whether its name says that it cites requirements, as a matrix or a test plan does."""
    return _COMPANION_WORD.search(_words(PurePosixPath(path).stem)) is not None


def _words(name: str) -> str:
    """`SRSDocument` is "srs document". `SyRS` stays whole as well."""
    folded = fold(name)
    return folded if folded == name else f"{folded} {fold(_WORD_START.sub(' ', name))}"


# Each keystroke in a requirement asks about every path again.
@lru_cache(maxsize=1 << 16)
def _expectation(path: str) -> Expectation | None:
    lower = path.lower()
    if is_proposal(path) and not _FOREIGN_FOLDER.search(lower.partition("openspec/")[0]):
        return Expectation.POSSIBLE
    if not lower.endswith(_SUFFIXES) or _FOREIGN_FOLDER.search(lower) or is_foreign_file(path):
        return None
    folder, _, name = lower.rpartition("/")
    stem, _, suffix = name.rpartition(".")
    if suffix == "xml":
        return None if stem in ("pom", "build") else Expectation.SAMPLED
    if suffix in ("reqif", "reqifz") or name == "needs.json":
        return Expectation.LIKELY
    if "specs/" in lower and (_FEATURE_FOLDER.search(lower) or _OPENSPEC.search(lower)):
        return Expectation.LIKELY
    if suffix == "sdoc" or name == DOORSTOP_SETTINGS:
        return Expectation.POSSIBLE
    # Ansible and others have a `requirements.yml` of their own.
    if suffix in ("yml", "yaml"):
        is_reqstool = stem in ("requirements", "software_verification_cases")
        return Expectation.POSSIBLE if is_reqstool else None
    return _expectation_by_name(path, folder + "/", suffix)


def _expectation_by_name(path: str, folder: str, suffix: str) -> Expectation | None:
    raw_folder, _, name = path.rpartition("/")
    stem = _words(name.rpartition(".")[0])
    is_among = _REQUIREMENT_WORD.search(_words(raw_folder))
    is_sampled = f".{suffix}" in SAMPLED_SUFFIXES and (is_among or _SAMPLED_FOLDER.search(folder))
    if stem.startswith("readme") or name == "requirements.txt":
        if stem.startswith("readme"):
            return Expectation.SAMPLED if is_among else None
        # It is most likely pip's.
        return Expectation.DOUBTFUL if raw_folder and is_sampled else None
    if _SPECIFICATION_NAME.search(stem) and not _COMPANION_WORD.search(stem):
        # A page or a JSON file of that name is often a program's.
        is_likely = suffix not in ("json", "html", "htm", "feature") or name == "requirements.json"
        return Expectation.LIKELY if is_likely else Expectation.POSSIBLE
    if suffix == "txt":
        if is_among and is_named_by_id(path):
            return Expectation.POSSIBLE
        # At the root they are mostly data and notes for tools.
        is_in_docs = raw_folder and _SAMPLED_FOLDER.search(folder)
        return Expectation.SAMPLED if is_in_docs or _REQUIREMENT_WORD.search(stem) else None
    if is_among or _REQUIREMENT_WORD.search(stem) or _is_export(folder, stem, suffix):
        return Expectation.POSSIBLE
    if suffix in _DESIGN_SUFFIXES and _DESIGN_WORD.search(folder + stem):
        return Expectation.DOUBTFUL
    return Expectation.SAMPLED if is_sampled else None


def _is_export(folder: str, stem: str, suffix: str) -> bool:
    if suffix == "feature":
        return "features/" in folder or bool(_DESIGN_WORD.search(folder))
    is_near = folder == "/" or _NEAR_FOLDER.search(folder)
    if f".{suffix}" in DOCUMENTS or READERS[f".{suffix}"] == "unsupported" or not is_near:
        return False
    # A JSON file in `spec` describes an API.
    is_specification = suffix != "json" and _DESIGN_WORD.search(folder + stem)
    return bool(is_specification or _EXPORT_WORD.search(folder + stem))


def _may_be_doorstop_item(path: str) -> bool:
    is_item = path.endswith((".yml", ".md")) and is_named_by_id(path)
    return (is_item or path.endswith(".doorstop.skip")) and not _FOREIGN_FOLDER.search(path.lower())
