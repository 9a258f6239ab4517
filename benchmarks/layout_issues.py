"""Jira features and improvements, with the Java files that their commits changed.

It rebuilds three of the SEOSS-33 projects that the RCT paper evaluates on, without a Jira export.
Types and titles come from release notes. Descriptions come from the feature requests that Nyamawe
et al. collected, where a title matches. So the figures are near the paper's setting, not in it.
"""

import html
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import openpyxl
from layout_clones import Clones, GoldLink, GoldSet, Pin

from reqlens.history.changes import file_edits, list_commits
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.project import RequirementRow

_REQUESTS = Pin("nyamawe/FR-Refactor", "732a4460a60f41cc12d81aea91803d36a4ea5eb8")
_HEADING = re.compile(r"\s*(?:(?:#+|\*{2,3}) +(.+)|([A-Z][A-Za-z -]{2,30}):\s*$)")
_WANTED_HEADINGS = ("improvement", "new feature")
# A shorter title may well be the start of some other request.
_FEWEST_LETTERS_TO_MATCH = 20


@dataclass(frozen=True)
class Project:
    pin: Pin
    jira_key: str
    # Where two of them list an issue, the first counts.
    release_notes: list[tuple[Pin, str]]

    @property
    def pins(self) -> list[Pin]:
        return [self.pin, _REQUESTS, *(pin for pin, _ in self.release_notes)]


_MAVEN_NOTES = Pin("apache/maven-site", "487bd32f6e1919ab986c1eec9dfa1b3dce8f09f6")
# Archiva overwrites its notes with each release.
_ARCHIVA_RELEASES = """
    b3e2ecd39c19 1fd5a3e57d4b 8dfbc53eb779 b27c14eae131 ee5fd38bd77a c1cfcfc5d39c 17860d8e9afc
    263b2b92b249 acea421f8329 6735e3b78224 010bf8ffe666 e33eddc47b2a e3a8fa1d1f4d 93eafa089c11
    aca120c87c96 e5500cce83ac 64f4bc5e0ece e80c3cd5293a
"""
PROJECTS = {
    "zookeeper": Project(
        Pin("apache/zookeeper", "f299303add79250ec2181f6c03b15e3754825284"),
        "ZOOKEEPER",
        [
            (Pin("aw-was-here/eco-release-metadata", "a3ad76f51f56"), "ZOOKEEPER/*/CHANGELOG*.md"),
            (Pin("apache/zookeeper", "434abbbb7eef"), "CHANGES.txt"),
        ],
    ),
    "maven": Project(
        Pin("apache/maven", "f5f76c70e1828a7e6c6267fc4bc53abc35c19ce7"),
        "MNG",
        [
            (Pin("apache/maven-site", "bce339050c49"), "content/apt/docs/*/release-notes.txt"),
            (_MAVEN_NOTES, "content/markdown/docs/3.5.*/release-notes.md"),
            (_MAVEN_NOTES, "content/markdown/docs/3.3.9/release-notes.md"),
        ],
    ),
    "archiva": Project(
        Pin("apache/archiva", "2fe8227634acfeaf7837e953e0f8fd2a44dae3a5"),
        "MRM",
        [
            (Pin("apache/archiva", commit), "archiva-docs/src/site/apt/release-notes.apt*")
            for commit in _ARCHIVA_RELEASES.split()
        ],
    ),
}


def read(project: Project, clones: Clones) -> GoldSet:
    code = clones.files(project.pin, "*.java")
    notes: dict[int, tuple[str, str]] = {}
    for pin, pattern in project.release_notes:
        for document in clones.texts(pin, pattern).values():
            for number, heading, title in _entries(document, project.jira_key):
                notes.setdefault(number, (heading, title))
    requests, rows, links = _feature_requests(clones), [], set()
    for number, (subject, paths) in sorted(_history(project, clones, set(code)).items()):
        heading, title = notes.get(number, ("", ""))
        title = title or subject
        description = _description(title, requests)
        if heading.startswith(_WANTED_HEADINGS) or (not heading and description is not None):
            rows.append(RequirementRow(f"ISSUE-{number}", title, description or ""))
            links |= {GoldLink(rows[-1].id, path) for path in paths}
    return GoldSet(rows, code, links)


def _history(project: Project, clones: Clones, paths: set[str]) -> dict[int, tuple[str, set[str]]]:
    """Each issue's first commit subject, and the files of the snapshot that its commits changed."""
    key = re.compile(rf"\b{project.jira_key}-(\d+)(?!\.?\d)", re.IGNORECASE)
    latest = {path: path for path in paths}
    subjects, cleaner = {}, Cleaner()
    changed: dict[int, set[str]] = defaultdict(set)
    with clones.open(project.pin) as repository:
        for commit, edits in file_edits(repository, list_commits(repository, [project.pin.commit])):
            surviving = [edit for edit in edits if edit.path in latest]
            subject = " ".join(commit.message.partition("\n\n")[0].split())
            for number in map(int, key.findall(subject) or key.findall(commit.message)):
                subjects[number] = cleaner.split(subject)[0]
                changed[number] |= {latest[edit.path] for edit in surviving}
            for edit in surviving:
                latest.setdefault(edit.old_path, latest[edit.path])
    return {number: (subjects[number], files) for number, files in changed.items() if files}


def _entries(document: str, jira_key: str) -> Iterator[tuple[int, str, str]]:
    """The number, heading and title of each issue in release notes."""
    entry = re.compile(rf"[\s*|-]*\[?{jira_key}-(\d+)\]?(?:\[\]|\(\S*\))?[\s.:|-]*([^|]*)")
    heading = ""
    # A line that is no list item, table row, heading or issue continues the one before.
    unwrapped = re.sub(rf"(?<=\S)[ \t]*\n[ \t]*(?![\s*|#-]|\[?{jira_key}-|.*:\s*\n)", " ", document)
    for line in unwrapped.split("\n"):
        if (found := entry.match(line)) and heading:
            title = re.sub(rf"\[?{jira_key}-\d+\]?|\\", "", html.unescape(found[2]))
            # ZooKeeper's committers sign their entries in brackets.
            title = re.sub(r"\([\w .,&-]*\)\W*$", "", title) if jira_key == "ZOOKEEPER" else title
            yield int(found[1]), heading, title.strip(" .-")
        elif not found and (found := _HEADING.match(line)):
            heading = (found[1] or found[2]).lower()


def _feature_requests(clones: Clones) -> dict[str, str]:
    """Each is a title and a description in one cell, here keyed by its letters."""
    requests: dict[str, str] = {}
    for workbook in clones.files(_REQUESTS, "TheDataset*.xlsx").values():
        for sheet in openpyxl.load_workbook(io.BytesIO(workbook), read_only=True):
            header, *rows = sheet.iter_rows(values_only=True)
            cells = (str(row[header.index("FEATURE REQUEST")]) for row in rows)
            requests |= {_letters(cell): cell.replace("_x000D_", "") for cell in cells}
    return requests


def _description(title: str, requests: dict[str, str]) -> str | None:
    start = _letters(title)
    matches = [text for letters, text in requests.items() if letters.startswith(start)]
    if len(start) < _FEWEST_LETTERS_TO_MATCH or len(matches) != 1:
        return None
    rest = re.sub(rf"\A(?:[^A-Za-z0-9]*[A-Za-z0-9]){{{len(start)}}}\S*", "", matches[0]).strip()
    # The workbook has 0 for an empty description.
    return "" if rest == "0" else rest


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())
