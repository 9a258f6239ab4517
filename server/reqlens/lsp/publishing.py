"""Pushes diagnostics, for the files whose diagnostics changed."""

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from reqlens.features.diagnostics import Finding
from reqlens.lsp.places import Columns, uri_of

_SEVERITIES = {each.name.lower(): each for each in types.DiagnosticSeverity}


class DiagnosticsPublisher:
    """Every client takes pushed diagnostics, for closed files too, so none is asked to pull."""

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._sent: dict[Path, dict[str, list[Finding]]] = {}

    def publish(self, root: Path, findings: Iterable[Finding], columns: Columns) -> None:
        by_path: dict[str, list[Finding]] = {}
        for finding in findings:
            by_path.setdefault(finding.path, []).append(finding)
        sent, self._sent[root] = self._sent.get(root, {}), by_path
        for path in sorted(sent.keys() | by_path.keys()):
            if sent.get(path) != by_path.get(path):
                diagnostics = [as_diagnostic(each, columns) for each in by_path.get(path, ())]
                self._server.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(uri=uri_of(root, path), diagnostics=diagnostics)
                )

    def resend(self, root: Path, path: str) -> None:
        """An edit moves or drops the client's underlines, even where ours stay the same."""
        if self._sent.get(root, {}).get(path):
            self._sent[root] = {**self._sent[root], path: []}


def as_diagnostic(finding: Finding, columns: Columns) -> types.Diagnostic:
    return types.Diagnostic(
        range=columns.span(finding.at, finding.text),
        message=finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        source="reqlens",
    )
