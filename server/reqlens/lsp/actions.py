"""Code actions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lsprotocol import types
from msgspec import Struct

from reqlens.features.editor.actions import Fix, Offer, actions_at, untraced_actions_at
from reqlens.lsp.convert import uri_of
from reqlens.lsp.hover import as_message
from reqlens.lsp.session import Session


class Edit(Struct, frozen=True):
    edit: dict[str, Any]


async def code_actions(
    ls: Session, params: types.CodeActionParams
) -> list[types.CodeAction | types.Command]:
    if params.context.only and {"", types.CodeActionKind.QuickFix}.isdisjoint(params.context.only):
        return []
    # An edit that was worked out for older text would land in the wrong place.
    versions = {key: each.version for key, each in ls.workspace.text_documents.items()}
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
    found = [
        _command(root, uri, each)
        if isinstance(each, Offer)
        else _edit(ls, ls.uri_for(root / each.path) if each.path else uri, each, versions)
        for each in actions
    ]
    if ls.can("text_document.code_action.code_action_literal_support"):
        return [*found]
    return [
        each.command
        or types.Command(each.title, "reqlens.applyEdit", arguments=[{"edit": each.edit}])
        for each in found
        if each.command or ls.can("workspace.apply_edit")
    ]


async def apply_edit(ls: Session, argument: Edit) -> bool:
    """For a client whose code actions can only be commands."""
    params = types.ApplyWorkspaceEditParams(ls.protocol.as_workspace_edit(argument.edit))
    return (await ls.workspace_apply_edit_async(params)).applied


def _command(root: Path, uri: str, offer: Offer) -> types.CodeAction:
    title = as_message(offer.title)
    subject = {"uri": uri, "name": offer.name, "requirement": offer.requirement}
    if offer.name is None:
        subject = {"root": uri_of(root), "requirement": offer.requirement}
    elif offer.path:
        subject["uri"] = uri_of(root, offer.path)
    command = types.Command(title=title, command=f"reqlens.{offer.verb}", arguments=[subject])
    return types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=command)


def _edit(ls: Session, uri: str, fix: Fix, versions: Mapping[str, int | None]) -> types.CodeAction:
    # Of a file that is not open, the editor chooses the line ends.
    opened = ls.workspace.text_documents.get(unquote(uri))
    line_end = "\r\n" if opened and "\r\n" in opened.source else "\n"
    edits = [
        types.TextEdit(
            range=ls.columns.span(each.at, each.old), new_text=each.new.replace("\n", line_end)
        )
        for each in fix.edits
    ]
    edit = types.WorkspaceEdit(changes={uri: edits})
    if ls.can("workspace.workspace_edit.document_changes"):
        version = versions.get(unquote(uri))
        file = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
        edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(file, edits)])
    return types.CodeAction(as_message(fix.title), kind=types.CodeActionKind.QuickFix, edit=edit)
