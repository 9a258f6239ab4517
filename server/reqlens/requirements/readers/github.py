"""GitHub issues, from the REST API or from `gh issue list --json`."""

from collections.abc import Sequence

from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.json_tree import JsonValue, as_text
from reqlens.requirements.model import Requirement

# The default and the largest size of a page.
_PAGE_SIZES = (30, 100)


def read_issues(
    file: RequirementFile, issues: Sequence[JsonValue], total: str
) -> list[Requirement]:
    """`total` is the number of results that a search has, or ""."""
    # The other JSON formats have no use for a Markdown parser.
    from reqlens.requirements.documents.markdown import markdown_to_text

    file.note_page(
        len(issues), int(total) if total.isdecimal() else None, len(issues) not in _PAGE_SIZES
    )
    requirements = []
    for issue in issues:
        fields = issue.value if isinstance(issue.value, dict) else {}
        title = as_text(fields.get("title")).strip()
        if not (number := as_text(fields.get("number"))):
            file.report_missing_id(issue.line, title)
        elif "pull_request" not in fields:
            reason = as_text(fields.get("state_reason") or fields.get("stateReason")).lower()
            requirements.append(
                Requirement(
                    id=number,
                    title=title,
                    text=markdown_to_text(as_text(fields.get("body"))),
                    path=file.path,
                    line=issue.line,
                    last_line=issue.last_line,
                    status=as_text(fields.get("state")).lower(),
                    kind=as_text(fields.get("type") or fields.get("issueType")),
                    expects_code=reason not in ("not_planned", "duplicate"),
                    aliases=(f"#{number}",),
                )
            )
    if not requirements:
        raise NoRequirementsError("it lists pull requests, but no issues")
    return requirements
