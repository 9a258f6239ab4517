"""What is pushed to the client: diagnostics that changed, and word that lenses did."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from reqlens.base.problems import Finding
from reqlens.lsp.convert import Columns, underlined

_SECONDS_FOR_AN_ANSWER = 2
_SEVERITIES = {each.name.lower(): each for each in types.DiagnosticSeverity}
_ByFile = dict[Path, list[Finding]]


class LensRefresher:
    """One request is in flight at a time, and one more follows for all that changed meanwhile."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._is_wanted = False
        self._task: asyncio.Task[None] | None = None

    def refresh(self) -> None:
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            self._is_wanted = True
            if not self._task or self._task.done():
                self._task = asyncio.create_task(self._ask())

    async def _ask(self) -> None:
        while self._is_wanted:
            self._is_wanted = False
            answer = asyncio.shield(self._server.workspace_code_lens_refresh_async(None))
            with suppress(JsonRpcException, TimeoutError):
                await asyncio.wait_for(answer, _SECONDS_FOR_AN_ANSWER)


class DiagnosticsPublisher:
    """Every client takes pushed diagnostics, for closed files too, so none is asked to pull."""

    def __init__(
        self,
        server: LanguageServer,
        owner: Callable[[Path], Path | None],
        uri_for: Callable[[Path], str],
    ) -> None:
        """`owner` gives the folder that speaks for a file."""
        self._server = server
        self._owner, self._uri_for = owner, uri_for
        self._found: dict[Path, _ByFile] = {}
        self._sent: dict[str, list[Finding]] = {}

    def publish(self, root: Path, findings: Iterable[Finding], columns: Columns) -> None:
        """Replace what one folder found."""
        self._found[root] = {}
        for finding in findings:
            self._found[root].setdefault(root / finding.path, []).append(finding)
        # The client keeps one list for each file, however many folders read that file.
        current = {
            self._uri_for(file): (folder, found)
            for folder, by_file in self._found.items()
            for file, found in by_file.items()
            if len(self._found) == 1 or self._owner(file) in (folder, None)
        }
        sent, self._sent = self._sent, {uri: found for uri, (_, found) in current.items()}
        # A file's URI can change its spelling, and the client may take both for the same.
        for uri in [*sorted(sent.keys() - current.keys()), *sorted(current)]:
            if sent.get(uri) != self._sent.get(uri):
                folder, found = current.get(uri, (root, []))
                diagnostics = [self._as_diagnostic(each, folder, columns) for each in found]
                self._server.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics)
                )

    def resend(self, file: Path) -> None:
        """An edit moves or drops the client's underlines, even where ours stay the same."""
        if (uri := self._uri_for(file)) in self._sent:
            self._sent[uri] = []

    def _as_diagnostic(self, finding: Finding, root: Path, columns: Columns) -> types.Diagnostic:
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self._uri_for(root / each.path), columns.span(*underlined(each))),
                each.message,
            )
            for each in finding.related
        ]
        return types.Diagnostic(
            range=columns.span(*underlined(finding)),
            message=finding.message,
            severity=_SEVERITIES[finding.severity],
            code=finding.code,
            source="reqlens",
            related_information=related or None,
        )
