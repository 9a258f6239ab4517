"""Finds the end that a person means by a path and a line, or by a name."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from reqlens.base.confinement import leads_outside
from reqlens.base.problems import InputError
from reqlens.base.text import Position
from reqlens.code.ends import CodeEnd, FieldEnd, FileEnd, code_end
from reqlens.code.loader import MOST_FILE_BYTES, is_java
from reqlens.engine.sources import Sources
from reqlens.features.editor.cursor import requirements_at
from reqlens.features.requirements import requirement_named
from reqlens.history.tracked import workspace_tree
from reqlens.links.citations import UnknownNames
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.files import is_searched

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?")
_MOST_NAMED = 4


class AmbiguousPlaceError(InputError):
    def __init__(self, message: str, ends: Collection[CodeEnd]) -> None:
        super().__init__(message)
        self.ends = sorted(ends, key=lambda each: (each.path, each.name))


def find_end(sources: Sources, place: str, decided: Collection[End] = ()) -> End:
    """Code as `find_code_end` finds it, or else a lower requirement by its id or its line."""
    try:
        code = [each for each in decided if not isinstance(each, RequirementEnd)]
        return find_code_end(sources, place, code)
    except InputError as error:
        if RequirementEnd(place) in decided:
            return RequirementEnd(place)
        path, line = split_place(place)
        if there := requirements_at(sources, relative_path(sources, path), Position(line or 0, 0)):
            return RequirementEnd(there[0].id)
        if sources.requirements.cited_as(place):
            return RequirementEnd(requirement_named(place, sources.requirements).id)
        if nearest := UnknownNames(sources.requirements).nearest_id(place):
            raise InputError(f"{error}; did you mean the requirement {nearest}?") from error
        raise


def find_code_end(sources: Sources, place: str, decided: Collection[CodeEnd] = ()) -> CodeEnd:
    """For `PATH`, `PATH:LINE`, `Type`, `Type#method` or `Type#field`.

    The ends that were `decided` on count too, though they may no longer exist.
    """
    written, line = split_place(place)
    if line is not None:
        return code_at(sources, written, line)
    path = relative_path(sources, place)
    if path in sources.codebase.files or is_other_file(sources, path):
        return code_at(sources, place, None)
    if gone := {each for each in decided if each.path == path}:
        return _only(place, gone)
    if is_java(place) or "/" in place:
        raise InputError(f"{place} {_why_unknown(sources, path)}")
    return _only(place, _named(sources, place, decided))


def split_place(place: str) -> tuple[str, int | None]:
    """A column after the line, as compilers print it, is ignored."""
    match = _PLACE.fullmatch(place)
    return (match[1], int(match[2])) if match else (place, None)


def code_at(sources: Sources, written: str, line: int | None) -> CodeEnd:
    """The method or else the type around a line. With no line, the file's main type."""
    path = relative_path(sources, written)
    if is_other_file(sources, path):
        return FileEnd(path)
    file = sources.codebase.files.get(path)
    # A line among requirements means one of them, whatever tags that file has.
    if not file or path in sources.requirements.files:
        raise InputError(f"{written} {_why_unknown(sources, path)}")
    if file.flaw:
        raise InputError(f"{written} {file.flaw}")
    if line is None or not file.declarations:
        return sources.codebase.main_end(path)
    if declaration := file.around(line):
        return code_end(path, declaration.full_name)
    raise InputError(f"line {line} of {path} is in no method or type")


def is_other_file(sources: Sources, path: str) -> bool:
    """Whether it is a file of the workspace that holds neither Java nor requirements."""
    file = sources.root / path
    if is_java(path) or path in sources.requirements.files or not os.path.isfile(file):  # noqa: PTH113 - unlike Path's, it raises nothing
        return False
    if leads_outside(sources.root, file) or file.stat().st_size > MOST_FILE_BYTES:
        return False
    return is_searched(path, workspace_tree(sources.root, sources.settings.java.exclude))


def relative_path(sources: Sources, written: str) -> str:
    """A path counts from the root or, if nothing is there, from the current folder."""
    if written in sources.codebase.files:
        return written
    root = sources.root
    given = written.replace("\\", "/")
    file = Path(os.path.normpath(root / given))
    if not os.path.lexists(file) and os.path.lexists(given):
        file = Path(os.path.normpath(Path(given).absolute()))
    with suppress(ValueError, OSError):
        if file.is_relative_to(root):
            return file.relative_to(root).as_posix()
        return file.resolve().relative_to(root.resolve()).as_posix()
    return file.as_posix()


def _named(sources: Sources, name: str, decided: Collection[CodeEnd]) -> set[CodeEnd]:
    """Where a method and a field share a name, it means the method, unless the field is decided."""
    named = {each for each in decided if _is_named(each.name, name)}
    if fields := {each for each in named if isinstance(each, FieldEnd)}:
        return {*fields}
    codebase = sources.codebase
    named |= {code_end(path, e.full_name) for path, e in codebase if _is_named(e.full_name, name)}
    if not named and "#" in name:
        named = {
            FieldEnd(path, each.full_name)
            for path, file in codebase.files.items()
            for each in file.fields
            if _is_named(each.full_name, name)
        }
    if not named:
        hint = _nearest_name(sources, name)
        raise InputError(f"{name} is no file, type, method or field under {sources.root}{hint}")
    return named


def _nearest_name(sources: Sources, name: str) -> str:
    """For a misspelling, a method without its type, or `Type.method`."""
    owner, _, member = re.sub(r"(?:\.|::)(?=[a-z_]\w*$)", "#", name.partition("(")[0]).partition(
        "#"
    )
    if not member and owner[:1].islower():
        owner, member = "", owner
    types = {each.name for _, each in sources.codebase if not each.is_method}
    owner = owner.rpartition(".")[2]
    owners = get_close_matches(owner, types, 1) if owner else types
    if not member or not owners:
        return f"; did you mean {next(iter(owners))}?" if owner and owners else ""
    methods = {
        each.name: f"{each.owner_name}#{each.full_name.partition('#')[2]}"
        for _, each in sources.codebase
        if each.is_method and each.owner_name in owners
    }
    alike = get_close_matches(member, methods, 1, 0.4 if owner else 0.8)
    return f"; did you mean {methods[alike[0]]}?" if alike else ""


def _is_named(full_name: str, name: str) -> bool:
    wanted = "." + name.replace(" ", "")
    whole = "." + full_name
    return whole.endswith(wanted) or ("#" in name and whole.partition("(")[0].endswith(wanted))


def _why_unknown(sources: Sources, path: str) -> str:
    for problem in sources.file_problems:
        if problem.path == path:
            return problem.message
    if Path(path).is_absolute():
        return f"lies outside {sources.root}"
    if os.path.lexists(sources.root / path):
        if path in sources.requirements.files:
            return "holds requirements, and none is on that line"
        return "is ignored or excluded" if is_java(path) else "is no file of the workspace"
    name = "/" + path.rpartition("/")[2].casefold()
    alike = [each for each in sources.codebase.java_paths if ("/" + each).casefold().endswith(name)]
    return f"does not exist; did you mean {alike[0]}?" if len(alike) == 1 else "does not exist"


def _only(place: str, ends: set[CodeEnd]) -> CodeEnd:
    if len(ends) > 1:
        names = sorted({each.name for each in ends})
        choices = " or ".join(names[:_MOST_NAMED]) if len(names) > 1 else "PATH:LINE"
        raise AmbiguousPlaceError(f"{place} is ambiguous: write {choices}", ends)
    return ends.pop()
