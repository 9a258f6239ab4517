"""Handles what the client reports: its start, its folders, its buffers and its settings."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from reqlens.base.paths import is_folder
from reqlens.lsp.convert import Columns, path_of, uri_of
from reqlens.lsp.session import Session

_SECTION = "reqlens"
# These belong to a client, and would be unknown settings to the server.
_CLIENT_SETTINGS = ("server", "trace")


def initialize(ls: Session, params: types.InitializeParams) -> None:
    encoding = ls.workspace.position_encoding or "utf-16"
    ls.columns = Columns(getattr(encoding, "value", encoding))
    ls.overrides[None] = _overrides(params.initialization_options)
    ls.start()


def initialized(ls: Session, _: types.InitializedParams) -> None:
    uris = [folder.uri for folder in ls.workspace.folders.values()] or [ls.workspace.root_uri or ""]
    roots = [root for uri in uris if (root := path_of(uri))]
    # With no folder open, the process's own could be the home folder or `/`.
    for root in roots or [ls.default_root] * (ls.default_root != Path.cwd()):
        ls.add_folder(root)
    if not ls.views:
        ls.send_status()
    # As a second source only, since Helix reports nothing but its own writes.
    if ls.can("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [types.FileSystemWatcher(glob_pattern="**/*")]
        registration = types.Registration(
            id="reqlens-files",
            method=types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
            register_options=types.DidChangeWatchedFilesRegistrationOptions(watchers=watchers),
        )
        ls.client_register_capability(types.RegistrationParams(registrations=[registration]))
    ls.keep(asyncio.create_task(_pull_settings(ls)))


def did_open(ls: Session, params: types.DidOpenTextDocumentParams) -> None:
    ls.set_buffer(params.text_document.uri, params.text_document.text)


def did_change(ls: Session, params: types.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes[-1:]:
        ls.set_buffer(params.text_document.uri, change.text)


def did_close(ls: Session, params: types.DidCloseTextDocumentParams) -> None:
    ls.set_buffer(params.text_document.uri, None)


def did_change_files(ls: Session, params: types.DidChangeWatchedFilesParams) -> None:
    for change in params.changes:
        file = ls.file_at(change.uri)
        # A folder "changes" whenever a file in it does.
        if file and not (change.type == types.FileChangeType.Changed and is_folder(file)):
            ls.touch(file)


def did_change_folders(ls: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    for root in filter(None, (path_of(folder.uri) for folder in params.event.removed)):
        ls.remove_folder(root)
    for root in filter(None, (path_of(folder.uri) for folder in params.event.added)):
        ls.add_folder(root)
    ls.keep(asyncio.create_task(_pull_settings(ls)))


def did_change_settings(ls: Session, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, Mapping) and _SECTION in params.settings:
        ls.overrides = {None: _overrides(params.settings[_SECTION])}
        for root in ls.views:
            ls.configure(root)
    ls.keep(asyncio.create_task(_pull_settings(ls)))


async def _pull_settings(ls: Session) -> None:
    roots = list(ls.views)
    if not (roots and ls.can("workspace.configuration")):
        return
    items = [types.ConfigurationItem(scope_uri=uri_of(root), section=_SECTION) for root in roots]
    with suppress(JsonRpcException):
        answers = await ls.workspace_configuration_async(types.ConfigurationParams(items=items))
        for root, answer in zip(roots, answers or (), strict=False):
            if root in ls.views and _overrides(answer) != ls.overrides.get(root, {}):
                ls.overrides[root] = _overrides(answer)
                ls.configure(root)


def _overrides(settings: object) -> dict[str, Any]:
    """Clients send "", [] or null for what the user left unset, and then the file decides."""
    found = {}
    for key, value in settings.items() if isinstance(settings, Mapping) else ():
        value = _overrides(value) if isinstance(value, Mapping) else value
        if key not in _CLIENT_SETTINGS and value not in (None, "", [], {}):
            found[key] = value
    return found
