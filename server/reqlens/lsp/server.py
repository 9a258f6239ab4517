"""Which handler answers what, and the server's start and end."""

import gc
import logging
import os
import signal
import sys
import typing
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, BinaryIO, NoReturn, cast

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from reqlens.base.problems import InputError
from reqlens.lsp import actions, commands, decisions, lifecycle, report, requests, review
from reqlens.lsp.pipes import take_standard_streams
from reqlens.lsp.session import Session
from reqlens.lsp.wire import quieten_pygls

_Handler = Callable[[Session, Any], Any]

_FEATURES: dict[str, _Handler] = {
    types.INITIALIZE: lifecycle.initialize,
    types.INITIALIZED: lifecycle.initialized,
    types.TEXT_DOCUMENT_DID_OPEN: lifecycle.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: lifecycle.did_change,
    types.TEXT_DOCUMENT_DID_CLOSE: lifecycle.did_close,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.did_change_files,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.did_change_folders,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.did_change_settings,
    types.TEXT_DOCUMENT_CODE_LENS: requests.code_lens,
    types.TEXT_DOCUMENT_HOVER: requests.hover,
    types.TEXT_DOCUMENT_DEFINITION: requests.definition,
    types.TEXT_DOCUMENT_REFERENCES: requests.references,
    types.TEXT_DOCUMENT_COMPLETION: requests.completion,
    types.WORKSPACE_SYMBOL: requests.workspace_symbols,
    types.TEXT_DOCUMENT_CODE_ACTION: actions.code_actions,
}
_OPTIONS = {
    # What comes before an id in a marker. In a comment, editors complete on nothing else.
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=[*' :,>({"']),
    types.TEXT_DOCUMENT_CODE_LENS: types.CodeLensOptions(resolve_provider=False),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(
        code_action_kinds=[types.CodeActionKind.QuickFix]
    ),
}
_COMMANDS: dict[str, Callable[[Session, Any], Awaitable[object]]] = {
    "findCode": commands.find_code,
    "openRequirement": commands.open_requirement,
    "showCode": commands.show_code,
    "listRequirements": commands.list_requirements,
    "listUntraced": commands.list_untraced,
    "listReview": commands.list_review,
    "listNearest": decisions.list_nearest,
    "listReasons": decisions.list_reasons,
    "listUnsaved": decisions.list_unsaved,
    "report": report.report,
    "chooseRequirements": commands.choose_requirements,
    "applyEdit": actions.apply_edit,
    "rebuild": commands.rebuild,
    "confirm": decisions.confirm,
    "confirmAll": decisions.confirm_all,
    "reject": decisions.reject,
    "undo": decisions.undo,
    "exempt": decisions.exempt,
    "watch": decisions.watch,
    "exemptPackage": decisions.exempt_package,
    "link": decisions.link,
    "reviewQueue": review.review_queue,
    "reviewScreen": review.review_screen,
    "reviewSearch": review.review_search,
    "reviewDone": review.review_done,
    "acceptProposals": review.accept_proposals,
    "assess": review.assess,
    "listVerdicts": review.list_verdicts,
    "move": review.move,
    "undoLast": review.undo_last,
    "listChanges": review.list_changes,
    "showChanges": review.show_changes,
    "showReview": review.show_review,
}


def serve(default_root: Path, named: list[Path]) -> NoReturn:
    session = Session(default_root, named)
    for method, handler in _FEATURES.items():
        session.feature(method, _OPTIONS.get(method))(handler)
    for name, command in _COMMANDS.items():
        session.command(f"reqlens.{name}")(_with_checked_argument(command))
    logging.getLogger("reqlens").addHandler(_Messenger(session))
    quieten_pygls()
    # After an interrupt, pygls would wait for one more line of input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The libraries' objects stay for good, and need not be visited by any collection.
    gc.freeze()
    incoming, outgoing = take_standard_streams()
    session.start_io(incoming, cast(BinaryIO, outgoing))
    outgoing.close()
    # Indexing may be in the middle of a long step. All that it writes survives a sudden end.
    sys.stderr.flush()
    os._exit(session.protocol.exit_status)


def _with_checked_argument(
    command: Callable[[Session, Any], Awaitable[object]],
) -> Callable[..., Awaitable[object]]:
    """pygls would coerce a bad argument, so it is taken as it comes and checked here."""
    _, shape, *_ = typing.get_type_hints(command).values()

    async def run(ls: Session, *arguments: object) -> object:
        ls.protocol.stop_on_cancel()
        given = arguments[0] if arguments else None
        try:
            # Lua cannot tell an empty object from an empty list.
            argument = msgspec.convert(given or {}, shape)
        except msgspec.ValidationError as error:
            raise JsonRpcInvalidParams(f"bad argument: {error}") from error
        try:
            return await command(ls, argument)
        except (InputError, OSError) as error:
            ls.tell(str(error), types.MessageType.Warning)
            return False

    return run


class _Messenger(logging.Handler):
    """Shows each of the server's own warnings to the user, once."""

    def __init__(self, session: Session) -> None:
        super().__init__(logging.WARNING)
        self._session, self._said = session, set[str]()

    def emit(self, record: logging.LogRecord) -> None:
        message, is_error = record.getMessage(), record.levelno >= logging.ERROR
        # Errors are about settings, which can be broken again in the same way.
        if is_error or message not in self._said:
            self._said.add(message)
            kind = types.MessageType.Error if is_error else types.MessageType.Warning
            self._session.tell_soon(f"reqlens: {message}", kind)
