"""What a reader is given: one file, and the means to say what is wrong with it."""

import os
import shlex
import stat
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import FileSettings, Settings
from reqlens.base.text import decode, decode_strictly, shorten, unify_line_ends
from reqlens.requirements.limits import MAX_FILE_BYTES, MAX_NESTING, UnreadableError, check_size
from reqlens.requirements.model import Requirement


class NoRequirementsError(InputError):
    """A file is sound, but not in a form that holds requirements. The message says why."""

    def __init__(self, cause: str, is_harmless: bool = False) -> None:
        """With `is_harmless`, it is plainly something else, whatever its name."""
        super().__init__(cause)
        self.is_harmless = is_harmless


class NoTextError(NoRequirementsError):
    """A document is in a form whose text is out of reach. The message says what to do."""


class Expectation(Enum):
    """How sure it is that a file holds requirements, and so how bad it is if it has none."""

    # The user named it.
    NAMED = auto()
    # Its name or its format says so.
    LIKELY = auto()
    # It lies where requirements do.
    POSSIBLE = auto()
    # A design document, which may number all sorts of things.
    DOUBTFUL = auto()
    # Only the ids near its start suggest it, and it may just cite them.
    SAMPLED = auto()

    @property
    def is_doubtful(self) -> bool:
        return self in (Expectation.DOUBTFUL, Expectation.SAMPLED)

    @property
    def is_high(self) -> bool:
        return self in (Expectation.NAMED, Expectation.LIKELY)


class Amendment(NamedTuple):
    """What one file says about a requirement that may stand in another."""

    # An id or an alias.
    name: str
    change: Callable[[Requirement], Requirement]
    # Reported if there is no such requirement.
    otherwise: Finding


class Page(NamedTuple):
    """One page of a tracker's export. The others are expected in the same folder."""

    path: str
    size: int
    total: int | None
    is_last: bool


class Part(NamedTuple):
    """A stretch of a file, and what became of it."""

    line: int | None
    place: str
    text: str
    # The ids of the requirements that it went into, or the code of a problem.
    became: tuple[str, ...]
    reason: str


@dataclass
class Reading:
    """What the readers share during one pass over a workspace's requirement files."""

    root: Path
    settings: Settings
    buffers: Mapping[str, str]
    problems: list[Finding] = field(default_factory=list)
    amendments: list[Amendment] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    set_aside: list[Requirement] = field(default_factory=list)
    # The path of the file to account for, and its parts.
    explained: str = ""
    parts: list[Part] = field(default_factory=list)
    # The column names of each file's first table, by path, for a user to choose among.
    headers: dict[str, Sequence[str]] = field(default_factory=dict)
    # For each title under [reading.files], by the name that it is under: whether a file has it.
    titles: dict[tuple[str, str], bool] = field(default_factory=dict)
    # An ordered set.
    files: dict[str, None] = field(default_factory=dict)

    def path_of(self, disk_path: Path) -> str:
        """A file's path as `Requirement.path` has it."""
        path = Path(os.path.normpath(disk_path)).as_posix()
        return path.removeprefix(self.root.as_posix().rstrip("/") + "/")

    def settled_as(self, disk_path: Path) -> str:
        """The innermost name under [reading.files] that covers a file, or ""."""
        around = (self.root / name for name in self.settings.reading.files)
        paths = dict(zip(map(self.path_of, around), self.settings.reading.files, strict=True))
        own = map(self.path_of, (disk_path, *disk_path.parents) if paths else ())
        return next((paths[path] for path in own if path in paths), "")


class RequirementFile:
    def __init__(self, reading: Reading, disk_path: Path, expectation: Expectation) -> None:
        self.is_in_named_folder = False
        # Whether its name or its place says that it only cites what other files define.
        self.may_only_cite = expectation is Expectation.SAMPLED
        self.reading = reading
        self.disk_path = disk_path
        self.expectation = expectation
        self.path = reading.path_of(disk_path)
        self.settings = reading.settings.reading
        self._settled_as = reading.settled_as(disk_path)
        self.choices = self.settings.files.get(self._settled_as, FileSettings())
        # Whether it reported or amended anything: then it owes no reason for being empty.
        self.has_reported = False
        self._misreading: UnreadableError | None = None
        reading.files[self.path] = None

    @cached_property
    def data(self) -> bytes:
        status = self.disk_path.stat()
        # Reading a pipe or a device might never end.
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("it is not a regular file")
        check_size(status.st_size, MAX_FILE_BYTES, "as saved,")
        return self.disk_path.read_bytes()

    @cached_property
    def text(self) -> str:
        return clean(self.exact_text)

    @cached_property
    def exact_text(self) -> str:
        """For JSON, which programs write and whose strings mean what they say."""
        if (unsaved := self.reading.buffers.get(self.path)) is not None:
            return unify_line_ends(unsaved).removeprefix("\ufeff")
        encoding = self.reading.settings.encoding
        data = self.data
        try:
            return decode_strictly(data, encoding)
        except InputError as error:
            raise UnreadableError(f"it {error}") from error
        except UnicodeDecodeError as error:
            self._misreading = _explain_misfit(error, encoding)
        # A design document is none of our business, unless it turns out to hold requirements.
        if not self.expectation.is_doubtful:
            raise self._misreading
        return decode(data, encoding)

    @property
    def is_named_itself(self) -> bool:
        return self.expectation is Expectation.NAMED and not self.is_in_named_folder

    @property
    def parts(self) -> list[Part] | None:
        """Where to account for it, if that was asked for."""
        return self.reading.parts if self.path == self.reading.explained else None

    @property
    def last_line(self) -> int:
        return self.text.rstrip().count("\n") + 1

    def include(
        self, disk_path: Path, reader: "Reader", expectation: Expectation | None = None
    ) -> list[Requirement]:
        """Read a file that this one refers to, unless it has been read."""
        self.has_reported = True
        if self.reading.path_of(disk_path) in self.reading.files:
            return []
        other = RequirementFile(
            self.reading, Path(os.path.normpath(disk_path)), expectation or self.expectation
        )
        return other.read_with(reader)

    def read_with(self, reader: "Reader") -> list[Requirement]:
        """Run a reader, and turn whatever stops it into a problem of this file alone."""
        with self.reporting_failure():
            requirements = list(reader(self))
            if requirements and self._misreading:
                raise self._misreading
            return requirements
        return []

    def report(
        self,
        line: int | None,
        code: str,
        message: str,
        severity: Literal["error", "warning"] = "error",
        key: str = "",
    ) -> None:
        self.has_reported = True
        self.reading.problems.append(Finding(self.path, line, code, message, severity, key))

    def report_all(self, problems: Iterable[Finding]) -> None:
        for problem in problems:
            self.has_reported = True
            self.reading.problems.append(problem)

    @contextmanager
    def holding_back_problems(self) -> Iterator[list[Finding]]:
        """For a trial. The list has its problems afterwards, and nothing has been reported."""
        problems: list[Finding] = []
        start, had_reported = len(self.reading.problems), self.has_reported
        yield problems
        problems += self.reading.problems[start:]
        del self.reading.problems[start:]
        self.has_reported = had_reported

    def report_unread(
        self, place: int | str, code: str, message: str, key: str, unless_defined: str = ""
    ) -> None:
        """`key` tells it from others in a baseline, wherever in the file it moves."""
        line = place if isinstance(place, int) else None
        message = message if line else f"{place}: {message}"
        problem = Finding(self.path, line, code, message, "warning", key)
        if unless_defined:
            self.reading.amendments.append(Amendment(unless_defined, lambda same: same, problem))
        else:
            self.report_all([problem])

    def report_guess(self, what: str, remedy: str) -> None:
        """It stands until a person has looked at the file's reading, and has settled it."""
        if not self._settled_as:
            command = f"reqlens requirements --settle {shlex.quote(self.path)}"
            check = "if `reqlens requirements` lists them rightly"
            message = f"{what}; {check}, run `{command}`; else {remedy}"
            self.report(None, "guessed-requirements", message, "warning")

    def note_section(self, title: str, is_found: bool) -> None:
        key = self._settled_as, title
        self.reading.titles[key] = is_found or self.reading.titles.get(key, False)

    def set_aside(self, requirement: Requirement) -> None:
        self.reading.set_aside.append(requirement)

    def report_missing_id(
        self, place: int | str | None, text: str, severity: Literal["error", "warning"] = "error"
    ) -> None:
        """`place` is a line or, in a file without lines, a description."""
        message = f'"{shorten(text, 40)}" has no id, and is left out'
        if isinstance(place, str):
            message = f"{place}: {message}"
            place = None
        key = shorten(text, 60)
        self.report_all([Finding(self.path, place, "missing-id", message, severity, key)])

    def note_page(self, size: int, total: int | None, is_last: bool) -> None:
        self.reading.pages.append(Page(self.path, size, total, is_last))

    def amend(
        self, line: int | None, name: str, change: Callable[[Requirement], Requirement]
    ) -> None:
        """Change a requirement, from whichever file, once all files have been read."""
        message = f"{name} is named here, but is not among the requirements"
        otherwise = Finding(self.path, line, "unknown-reference", message, "warning")
        self.has_reported = True
        self.reading.amendments.append(Amendment(name, change, otherwise))

    @contextmanager
    def reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except NoRequirementsError as error:
            if self.parts is not None:
                self.parts.append(Part(None, "file", self.path, (), str(error)))
            is_locked_up = isinstance(error, NoTextError) and not self.expectation.is_doubtful
            if is_locked_up or (self.expectation.is_high and not error.is_harmless):
                is_named = self.expectation is Expectation.NAMED
                message = f"no requirements: {error}"
                self.report(None, "no-requirements", message, "error" if is_named else "warning")
        # Libraries raise all sorts on broken files, and none of it may hide the other files.
        except Exception as error:
            line = error.line if isinstance(error, UnreadableError) else None
            self.report(line, "unreadable-file", f"cannot be read: {_cause(error)}")


Reader = Callable[[RequirementFile], Iterable[Requirement]]


def unread_statement(path: str, place: int | str, text: str, key: str = "") -> Finding:
    line, where = (place, "") if isinstance(place, int) else (None, f"{place}: ")
    message = (
        f'{where}"{shorten(text, 50)}" reads like a requirement, but is in none; give it an id'
    )
    return Finding(path, line, "unread-statement", message, "warning", key or shorten(text, 60))


def clean(text: str) -> str:
    """Remove what pasting and exporting leave in text, and nobody sees."""
    visible = text.replace("\xa0", " ").replace("\u200b", "").replace("\0", "")
    return unicodedata.normalize("NFC", visible)


def _explain_misfit(error: UnicodeDecodeError, encoding: str) -> UnreadableError:
    tried = " or ".join(dict.fromkeys(["UTF-8", encoding.upper()]))
    fault = f"it is not {tried}" if encoding else "it is not UTF-8, and its encoding is unclear"
    cause = (
        f'{fault}; save it as UTF-8 ("CSV UTF-8" in Excel), or name its encoding in '
        'reqlens.toml, such as encoding = "shift_jis"'
    )
    return UnreadableError(cause, error.object.count(b"\n", 0, error.start) + 1)


def _cause(error: Exception) -> str:
    if isinstance(error, UnreadableError):
        return str(error)
    if isinstance(error, RecursionError):
        return f"it is nested deeper than the limit of {MAX_NESTING} levels"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return f"it is damaged, or not what its name says ({shorten(str(error) or repr(error), 120)})"
