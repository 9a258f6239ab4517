"""The SDK's own client on a real `reqlens mcp`, for tests that do not await."""

import json
import os
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.types import Implementation


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def ask(self, method, *arguments):
        return self._portal.call(getattr(self._client, method), *arguments)

    def call(self, tool, **arguments):
        """The client checks the answer against the tool's schema."""
        result = self.ask("call_tool", tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text


@contextmanager
def agent_on(root, mode="auto", **environment):
    arguments = ["-m", "reqlens", "mcp", "--root", str(root)]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env={**os.environ, **environment}
    )
    client = Client(server, client_info=Implementation(name="Robo", version="1"), mode=mode)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)
