"""The only tools that write. What they write waits for a person, and is no evidence."""

from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from reqlens.base.text import shorten
from reqlens.code.ends import CodeEnd
from reqlens.features.agents.naming import PlaceNames
from reqlens.features.decisions.proposals import RequirementVerdict, Wish, propose
from reqlens.mcp.results import Id, Place, Result
from reqlens.mcp.session import Session

Reason = Annotated[
    str, Field(max_length=1000, description="One sentence that a reviewer can check in the code")
]


class Proposed(Result):
    notice: str = "It waits for a person."
    # The place as it was understood, or the verdict.
    proposed: str
    remark: str = ""


class ProposingTools:
    def __init__(self, session: Session) -> None:
        self._session = session

    def propose_link(
        self,
        requirement: Id,
        place: Annotated[Place, Field(min_length=1)],
        reason: Reason,
        context: Context,
    ) -> Proposed:
        """Propose that code implements a requirement, or that a test verifies it. Any code will
        do, not only a candidate. Prefer a method to its type, and propose the best place first.
        It expires when the requirement, the code or what that relies on changes, so edit first."""
        return self._propose(Wish(requirement, "confirmed", reason, place), context)

    def propose_rejection(
        self,
        requirement: Id,
        place: Annotated[Place, Field(min_length=1)],
        reason: Reason,
        context: Context,
    ) -> Proposed:
        """Propose that a suggested or confirmed link is wrong, or take back your own proposal.
        Candidates that you merely pass over need none."""
        return self._propose(Wish(requirement, "rejected", reason, place), context)

    def propose_verdict(
        self, requirement: Id, verdict: RequirementVerdict, reason: Reason, context: Context
    ) -> Proposed:
        """Propose a verdict on a requirement: it does not apply to this project, is provided
        `elsewhere` (a library, a database, another service), is met only in part, or is violated.
        That you found no code is no verdict."""
        return self._propose(Wish(requirement, verdict, reason), context)

    def _propose(self, wish: Wish, context: Context) -> Proposed:
        client = context.session.client_params
        agent = shorten(client.client_info.name, 60) if client else ""
        # With no name, git's user would be taken for the author.
        sources = self._session.with_requirements().sources
        (made,) = propose(sources, agent or "an agent", [wish])
        if isinstance(made.end, CodeEnd):
            link = sources.evidence.link_between(made.requirement, made.end)
            remark = f"Until then the link stays {link.state}." if link else ""
            return Proposed(proposed=PlaceNames(sources.codebase)(made.end), remark=remark)
        return Proposed(proposed=made.child or made.proposes)
