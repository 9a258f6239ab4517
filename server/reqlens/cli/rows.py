"""Links as rows of output."""

from reqlens.cli.output import Row
from reqlens.code.ends import CodeEnd, FieldEnd, MethodEnd, code_end, without_parameters
from reqlens.features.links import Link


def code_fields(end: CodeEnd, line: int | None) -> Row:
    row = {"path": end.path, "line": line, "method": None}
    if isinstance(end, MethodEnd):
        return row | {"method": end.name}
    if isinstance(end, FieldEnd):
        return row | {"field": end.name}
    return row | {"type": end.name or None}


def link_code_fields(link: Link) -> Row:
    return code_fields(link.code, link.place.line)


def link_fields(link: Link) -> Row:
    return {"score": link.score, "status": link.status, "kind": link.kind, "reasons": link.reasons}


def code_cell(row: Row) -> str:
    end = code_end(row["path"], row.get("method") or row.get("field") or row.get("type") or "")
    name = without_parameters(end)
    return f"{name} (test)" if row.get("kind") == "verifies" else name


def place_cell(row: Row) -> str:
    return f"{row['path'].rpartition('/')[2]}:{row['line']}"


def score_cell(row: Row) -> str:
    # A proposal's score only puts it in its place, and is no probability.
    return "" if row.get("status") == "proposed" else f"{row['score']:4.0%}"


def reasons_cell(row: Row) -> str:
    return "; ".join(row["reasons"])
