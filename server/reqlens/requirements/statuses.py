"""What a requirement's status says about the code that is expected for it."""

from msgspec.structs import replace

from reqlens.requirements.columns import keyword
from reqlens.requirements.model import Requirement

_ABANDONED = frozenset({
    "rejected", "obsolete", "deprecated", "deleted", "removed", "withdrawn", "cancelled",
    "canceled", "declined", "duplicate", "superseded", "won't do", "won't fix", "wontfix",
    "not planned", "not applicable", "n/a", "out of scope",
})  # fmt: skip


def status_after(status: str, resolution: str) -> str:
    """Jira closes an issue as "Done" also when its resolution is "Won't Do"."""
    return resolution if _is_abandoned(resolution) else status


def with_status_applied(requirement: Requirement) -> Requirement:
    if not requirement.status:
        return requirement
    is_abandoned = _is_abandoned(requirement.status)
    if is_abandoned or keyword(requirement.status) == "draft":
        return replace(requirement, expects_code=False, is_abandoned=is_abandoned)
    return requirement


def _is_abandoned(status: str) -> bool:
    return keyword(status).replace("-", " ").replace("_", " ") in _ABANDONED
