"""Code actions."""

from pathlib import Path
from urllib.parse import unquote

from lsprotocol import types

from reqlens.features.editor.actions import Fix, Offer, actions_at, untraced_actions_at
from reqlens.lsp.convert import uri_of
from reqlens.lsp.hover import as_message
from reqlens.lsp.session import Session


async def code_actions(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    # An edit that was worked out for older text would land in the wrong place.
    await ls.buffers_read()
    uri = params.text_document.uri
    if not (document := ls.document(uri)):
        return []
    line = params.range.start.line + 1
    root = document.snapshot.sources.root
    actions = actions_at(document.snapshot, document.path, line, document.text)
    actions += untraced_actions_at(
        ls.views[root], document.path, line, lambda path: ls.text_of(root / path)
    )
    return [
        _command(root, uri, each)
        if isinstance(each, Offer)
        else _edit(ls, uri_of(root, each.path) if each.path else uri, each)
        for each in actions
    ]


def _command(root: Path, uri: str, offer: Offer) -> types.CodeAction:
    title = as_message(offer.title)
    subject = {"uri": uri, "name": offer.name, "requirement": offer.requirement}
    if offer.name is None:
        subject = {"root": uri_of(root), "requirement": offer.requirement}
    elif offer.path:
        subject["uri"] = uri_of(root, offer.path)
    command = types.Command(title=title, command=f"reqlens.{offer.verb}", arguments=[subject])
    return types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=command)


def _edit(ls: Session, uri: str, fix: Fix) -> types.CodeAction:
    # Of a file that is not open, the editor chooses the line ends.
    opened = ls.workspace.text_documents.get(unquote(uri))
    line_end = "\r\n" if opened and "\r\n" in opened.source else "\n"
    edits = [
        types.TextEdit(
            range=ls.columns.span(each.at, each.old), new_text=each.new.replace("\n", line_end)
        )
        for each in fix.edits
    ]
    return types.CodeAction(
        title=as_message(fix.title),
        kind=types.CodeActionKind.QuickFix,
        edit=types.WorkspaceEdit(changes={uri: edits}),
    )
