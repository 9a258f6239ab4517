"""The gate's failures as SARIF 2.1.0, which code review tools show beside the code."""

import hashlib
import os
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from reqlens.features.check import RULES, Failure


def sarif_log(failures: Sequence[Failure], root: Path) -> dict[str, Any]:
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in RULES.items()]
    run = {
        "tool": {"driver": {"name": "reqlens", "version": version("reqlens"), "rules": rules}},
        "originalUriBaseIds": {"ROOT": {"uri": root.as_uri().removesuffix("/") + "/"}},
        "results": [*map(_result, failures)],
    }
    return {"version": "2.1.0", "runs": [run]}


def _result(failure: Failure) -> dict[str, Any]:
    file = Path(failure.path)
    artifact = (
        {"uri": file.as_uri()}
        if file.is_absolute()
        else {"uri": quote(os.fsencode(failure.path)), "uriBaseId": "ROOT"}
    )
    # Some viewers drop a result that has no line.
    place = {"artifactLocation": artifact, "region": {"startLine": failure.line or 1}}
    gap = failure.gap
    identity = "\0".join([gap.rule, gap.requirement, gap.need, gap.name, gap.path])
    return {
        "ruleId": gap.rule,
        "level": "error",
        "message": {"text": _literal(failure.message)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"gap/v1": hashlib.sha256(os.fsencode(identity)).hexdigest()},
    }


def _literal(text: str) -> str:
    """In SARIF's plain text, brackets make a link and braces a placeholder."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))
