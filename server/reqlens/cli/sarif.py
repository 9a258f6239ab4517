"""The gate's failures as SARIF 2.1.0, which code review tools show beside the code."""

import hashlib
import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from reqlens.base.problems import Finding
from reqlens.features.audit.baseline import entry_for
from reqlens.features.audit.rules import RULES


def sarif_log(findings: Sequence[Finding], root: Path) -> dict[str, Any]:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in RULES.items()]
    run = {
        "tool": {"driver": {"name": "reqlens", "version": version("reqlens"), "rules": rules}},
        "originalUriBaseIds": {"ROOT": {"uri": root.as_uri().removesuffix("/") + "/"}},
        "results": [*map(_result, findings)],
    }
    return {"version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, Any]:
    file = Path(finding.path)
    artifact = (
        {"uri": file.as_uri()}
        if file.is_absolute()
        else {"uri": quote(os.fsencode(finding.path)), "uriBaseId": "ROOT"}
    )
    # Some viewers drop a result that has no line.
    place = {"artifactLocation": artifact, "region": {"startLine": finding.line or 1}}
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
