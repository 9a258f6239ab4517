"""The gate's failures as SARIF 2.1.0, which code review tools show beside the code."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from reqlens.base.confinement import read_regular
from reqlens.base.problems import Finding, InputError
from reqlens.base.text import decode
from reqlens.features.audit.baseline import entry_for
from reqlens.features.audit.rules import RULES

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_REMEDIES = {
    "suspect broken": "`reqlens review` shows what changed. Confirm the link again, or drop it.",
    "disputed": "Decide it again with `reqlens confirm` or `reqlens reject`, or undo it.",
    "unwatched": "Run `reqlens watch`, and commit the ledger.",
    "unimplemented untested unmet-need": "Link its code with a marker or with `reqlens review`.",
    "unconfirmed-code": "Link it to a requirement, or give the reason with `reqlens exempt`.",
    "partial violated": "Mend the code, and withdraw the verdict with `reqlens undo`.",
    "unrefined unasked": "Name the parent in the child. `reqlens trace --targets` suggests some.",
}


def sarif_log(findings: Sequence[Finding], root: Path) -> dict[str, Any]:
    # GitHub resolves every path against the top of the repository, whatever base the log names.
    root = root.resolve()
    top = next((each for each in (root, *root.parents) if os.path.lexists(each / ".git")), root)
    lines_of = cache(_lines_of)
    driver = {"name": "reqlens", "version": version("reqlens"), "rules": [*map(_rule, RULES)]}
    run = {
        "tool": {"driver": driver},
        "originalUriBaseIds": {"ROOT": {"uri": top.as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, _place(each, root, top, lines_of)) for each in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(name: str) -> dict[str, Any]:
    remedies = (text for rules, text in _REMEDIES.items() if name in rules.split())
    remedy = next(remedies, "Mend the text at this place.")
    return {
        "id": name,
        "shortDescription": {"text": RULES[name]},
        "fullDescription": {"text": f"{RULES[name]} This fails `reqlens check`."},
        "help": {"text": remedy, "markdown": remedy},
    }


def _place(
    finding: Finding, root: Path, top: Path, lines_of: Callable[[Path], list[str]]
) -> dict[str, Any]:
    file = Path(finding.path).resolve() if Path(finding.path).is_absolute() else root / finding.path
    artifact = {"uri": file.as_uri()}
    if file.is_relative_to(top):
        relative = file.relative_to(top).as_posix()
        artifact = {"uri": quote(os.fsencode(relative)), "uriBaseId": "ROOT"}
    # Some viewers drop a result that has no line.
    line = finding.line or 1
    start, length = 0, len("".join(lines_of(file)[line - 1 : line]))
    if finding.underline:
        start, length = finding.underline.column, len(finding.underline.text)
    columns = {"startColumn": start + 1, "endColumn": start + length + 1}
    return {"artifactLocation": artifact, "region": {"startLine": line, "endLine": line, **columns}}


def _lines_of(file: Path) -> list[str]:
    try:
        return decode(read_regular(file)).split("\n")
    except (OSError, InputError):
        return []


def _result(finding: Finding, place: dict[str, Any]) -> dict[str, Any]:
    entry = entry_for(finding)
    identity = "\0".join([entry.rule, entry.requirement, entry.need, entry.name, entry.path])
    return {
        "ruleId": entry.rule,
        "level": "error",
        "message": {"text": _literal(finding.message)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"gap/v1": hashlib.sha256(os.fsencode(identity)).hexdigest()},
    }


def _literal(text: str) -> str:
    """In SARIF's plain text, brackets make a link and braces a placeholder."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))
