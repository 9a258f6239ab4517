"""Offers the tools and prompts through the SDK, and turns what they return into its results."""

import json
import os
import sys
import threading
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from inspect import getdoc
from pathlib import Path
from typing import Any, NoReturn

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations
from pydantic import ValidationError

from reqlens.base.problems import InputError
from reqlens.mcp import prompts
from reqlens.mcp.auditing import AuditTools
from reqlens.mcp.proposing import ProposingTools
from reqlens.mcp.reading import ReadingTools
from reqlens.mcp.results import Result
from reqlens.mcp.session import Session

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


class _Server(MCPServer):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context | None = None
    ) -> CallToolResult | InputRequiredResult:
        """The SDK ignores a misspelt argument, and so would answer another question."""
        takes = {each.name: each.input_schema["properties"] for each in await self.list_tools()}
        if name not in takes:
            raise ToolError(f"There is no tool {name}, only {', '.join(takes)}.")
        usage = f"{name} takes {', '.join(takes[name])}."
        if unknown := [each for each in arguments if each not in takes[name]]:
            raise ToolError(f"There is no argument `{unknown[0]}`. {usage}")
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError) or type(error) is not ToolError:
                raise
            flaws = (f"`{each['loc'][0]}`: {each['msg']}." for each in error.__cause__.errors())
            raise ToolError(" ".join([*flaws, usage])) from error


def serve(root: Path, named: list[Path]) -> NoReturn:
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    session, turn = Session(root, named), threading.Lock()
    server = _Server(
        "reqlens", instructions=prompts.INSTRUCTIONS, version=version("reqlens"), log_level=None
    )
    for tools, hints in (
        (ReadingTools(session), _READS),
        (AuditTools(session), _READS),
        (ProposingTools(session), _ADDS),
    ):
        for name in (each for each in vars(type(tools)) if not each.startswith("_")):
            tool = getattr(tools, name)
            description = " ".join((getdoc(tool) or "").split())
            server.add_tool(_answering(tool, turn), description=description, annotations=hints)
    for prompt in prompts.PROMPTS:
        server.prompt()(prompt)
    server.run()
    # Indexing may be in the middle of a long step. All that it writes survives a sudden end.
    sys.stderr.flush()
    os._exit(0)


def _answering(tool: Callable[..., Result], turn: threading.Lock) -> Callable[..., CallToolResult]:
    """The SDK's own text would be indented, with every empty field, which a model pays for."""

    @wraps(tool)
    def answer(**arguments: object) -> CallToolResult:
        try:
            with turn:
                result = tool(**arguments)
        except (InputError, OSError) as error:
            raise ToolError(_valid(str(error))) from error
        text = _valid(json.dumps(result.as_content(), ensure_ascii=False, separators=(",", ":")))
        return CallToolResult(content=[TextContent(text=text)], structured_content=json.loads(text))

    return answer


def _valid(text: str) -> str:
    """A file's name need not be valid Unicode, and the SDK could not send it."""
    return text.encode(errors="replace").decode()
