"""Code actions: every decision, offered on the method or type that it is about."""

from collections.abc import Iterator

from lsprotocol import types

from reqlens.code.ends import CodeEnd, code_end
from reqlens.features.levels import traces_to_children, traces_to_parents
from reqlens.features.links import traces_of_code
from reqlens.features.marking import Insertion, cited_name, marker_insertions
from reqlens.features.review import troubled
from reqlens.links.ends import End, RequirementEnd, name_of
from reqlens.lsp.hover import as_message
from reqlens.lsp.session import Document, Session

_MOST_SUGGESTIONS = 3
_MOST_SUGGESTED_RELATIVES = 8


async def code_actions(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    # An edit that was worked out for older text would land in the wrong place.
    await ls.buffers_read()
    uri, line = params.text_document.uri, params.range.start.line + 1
    document = ls.document(uri)
    if not document or not document.snapshot.sources.requirements.requirements:
        return []
    offers = _Offers(ls, document, uri)
    actions = list(offers.marker_fixes(line))
    for each in document.snapshot.sources.requirements.requirements:
        if (each.path, each.line) == (document.path, line):
            actions += offers.between_levels(each.id)
    file = document.snapshot.sources.codebase.files.get(document.path)
    declaration = file.around(line) if file else None
    # In a body they would light the bulb on every line.
    if declaration and declaration.start.line <= line <= declaration.name_at.line:
        end = code_end(document.path, declaration.full_name)
        actions += [*offers.repairs(end), *offers.on_suggestions(end), *offers.others(end)]
    return actions


class _Offers:
    def __init__(self, ls: Session, document: Document, uri: str) -> None:
        self._ls, self._document, self._uri = ls, document, uri
        self._sources = document.snapshot.sources

    def marker_fixes(self, line: int) -> Iterator[types.CodeAction]:
        """For an unknown id, and for an outdated revision."""
        evidence, by_id = self._sources.evidence, self._sources.requirements.by_id
        meant = [(each.path, each.marker, each.nearest) for each in evidence.unknown_ids]
        meant += [
            (link.end.path, marker, link.requirement)
            for link in evidence.links
            if "revision" in link.changes
            for marker in link.markers
        ]
        for path, marker, name in meant:
            if name and path == self._document.path and marker.at.line == line:
                span, new = (
                    self._ls.columns.span(marker.at, marker.requirement),
                    cited_name(by_id[name]),
                )
                yield self._edit(f"Change to {new}", [types.TextEdit(range=span, new_text=new)])

    def repairs(self, end: End) -> Iterator[types.CodeAction]:
        for item in troubled(self._sources):
            if item.end == end and item.link and "revision" not in item.link.changes:
                what, name = item.requirement or "the exemption", item.requirement
                if item.status == "suspect":
                    yield self._command(f"Confirm {what} again", "confirm", end, name)
                elif item.link.proposal:
                    old = item.link.end.short_name
                    yield self._command(f"Move {what} here from {old}", "confirm", end, name)
                if item.status == "broken":
                    yield self._command(f"Drop the broken link to {what}", "reject", end, name)

    def on_suggestions(self, end: CodeEnd) -> Iterator[types.CodeAction]:
        traces = traces_of_code(self._document.snapshot, end)
        for name in [t.requirement for t in traces if not t.is_evidence][:_MOST_SUGGESTIONS]:
            yield self._command(f"Confirm {name}", "confirm", end, name)
            requirement = self._sources.requirements.by_id[name]
            if insertions := marker_insertions(
                self._sources, requirement, end, self._document.text
            ):
                yield self._edit(
                    f"Confirm {name} with a marker", [*map(self._inserted, insertions)]
                )
            yield self._command(f"Reject {name}", "reject", end, name)

    def others(self, end: CodeEnd) -> Iterator[types.CodeAction]:
        evidence = self._sources.evidence
        traces = traces_of_code(self._document.snapshot, end)
        yield self._command(f"Link to {'another' if traces else 'a'} requirement…", "link", end)
        for link in evidence.by_end.get(end, ()):
            if not link.markers and not link.is_referenced:
                name = link.requirement
                yield self._command(f"Undo the confirmation of {name}", "undo", end, name)
        for name in [name for name, rejected in evidence.rejections if rejected == end]:
            yield self._command(f"Undo the rejection of {name}", "undo", end, name)
        if end in evidence.exempt:
            yield self._command("Undo the exemption", "undo", end)
        elif end not in evidence.by_end and not self._sources.codebase.is_test(end.path):
            yield self._command("Exempt from tracing…", "exempt", end)

    def between_levels(self, name: str) -> Iterator[types.CodeAction]:
        snapshot, evidence = self._document.snapshot, self._sources.evidence

        def offer(title: str, verb: str, parent: str, child: End) -> types.CodeAction:
            other = (
                f"{name_of(child)} as its child" if parent == name else f"{parent} as its parent"
            )
            return self._command(title.format(other), verb, child, parent)

        for traces in (traces_to_parents(snapshot, name), traces_to_children(snapshot, name)):
            for each in [each for each in traces if not each.is_evidence][
                :_MOST_SUGGESTED_RELATIVES
            ]:
                yield offer("Confirm {}", "confirm", each.requirement, each.end)
                yield offer("Reject {}", "reject", each.requirement, each.end)
        for link in (e for e in evidence.refinements if name in (e.requirement, e.end.id)):
            pair = (link.requirement, link.end)
            if link.state == "suspect" and "parent-revision" not in link.changes:
                yield offer("Confirm {} again", "confirm", *pair)
            if link.state == "broken":
                yield offer("Drop the broken link to {}", "reject", *pair)
            elif not link.is_referenced:
                yield offer("Undo the confirmation of {}", "undo", *pair)
        for parent, child in evidence.rejections:
            if isinstance(child, RequirementEnd) and name in (parent, child.id):
                yield offer("Undo the rejection of {}", "undo", parent, child)

    def _command(self, title: str, verb: str, end: End, name: str = "") -> types.CodeAction:
        title, subject = (
            as_message(title),
            {"uri": self._uri, "name": name_of(end), "requirement": name},
        )
        command = types.Command(title=title, command=f"reqlens.{verb}", arguments=[subject])
        return types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=command)

    def _edit(self, title: str, edits: list[types.TextEdit]) -> types.CodeAction:
        edit = types.WorkspaceEdit(changes={self._uri: edits})
        return types.CodeAction(
            title=as_message(title), kind=types.CodeActionKind.QuickFix, edit=edit
        )

    def _inserted(self, insertion: Insertion) -> types.TextEdit:
        is_crlf = "\r\n" in self._ls.workspace.get_text_document(self._uri).source
        text = insertion.text.replace("\n", "\r\n") if is_crlf else insertion.text
        return types.TextEdit(range=self._ls.columns.span(insertion.at), new_text=text)
