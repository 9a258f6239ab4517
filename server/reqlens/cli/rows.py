"""Links as rows of output."""

from reqlens.cli.output import Row
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, MethodEnd, code_end
from reqlens.features.links import Trace


def code_fields(end: CodeEnd, codebase: Codebase) -> Row:
    row = {"path": end.path, "line": codebase.line_of(end), "method": None}
    return row | {"method" if isinstance(end, MethodEnd) else "type": end.name or None}


def trace_fields(trace: Trace) -> Row:
    kind = "verifies" if trace.verifies else "implements"
    return {"score": trace.score, "status": trace.status, "kind": kind, "reasons": trace.reasons}


def code_cell(row: Row) -> str:
    end = code_end(row["path"], row.get("method") or row.get("type") or "")
    name = end.short_name.partition("(")[0]
    return name + " (test)" * (row.get("kind") == "verifies")


def place_cell(row: Row) -> str:
    return f"{row['path'].rpartition('/')[2]}:{row['line']}"


def score_cell(row: Row) -> str:
    return f"{row['score']:4.0%}"


def reasons_cell(row: Row) -> str:
    return "; ".join(row["reasons"])
