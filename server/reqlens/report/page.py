"""One HTML file that holds its data, its style and its script."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template

from reqlens.features.audit.report import Report
from reqlens.report.rows import page_data


def render_page(report: Report) -> str:
    """Users' text is there only as JSON, which the script puts into text nodes."""
    style = _asset("report.css")
    script = "".join(map(_asset, ["elements.js", "tables.js", "head.js", "report.js"]))
    data = json.dumps(page_data(report), ensure_ascii=False, separators=(",", ":"))
    return Template(_asset("report.html")).substitute(
        project=html.escape(report.project),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        data=data.replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files("reqlens.report") / name).read_text("utf-8")


def _hash(text: str) -> str:
    """For the policy that lets nothing else run or load."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
