"""Handles the requests that only look something up."""

from collections.abc import Callable

from lsprotocol import types

from reqlens.base.text import Position, shorten
from reqlens.engine.snapshot import Snapshot
from reqlens.features.editor.cursor import definitions_at, hover_at, id_being_typed, references_at
from reqlens.features.editor.lenses import Lens, lenses
from reqlens.features.places import START, Place, place_of_requirement
from reqlens.features.requirements import cited_name, label
from reqlens.lsp.binary_previews import location_to_read
from reqlens.lsp.commands import find_everywhere
from reqlens.lsp.convert import uri_of
from reqlens.lsp.hover import as_message, hover_card, without_markup
from reqlens.lsp.session import Document, Session

_MOST_SYMBOLS = 200


def code_lens(ls: Session, params: types.CodeLensParams) -> list[types.CodeLens]:
    if not (document := ls.document(params.text_document.uri)):
        return []
    snapshot, path = document.snapshot, document.path
    root = uri_of(snapshot.sources.root)

    def converted(lens: Lens) -> types.CodeLens:
        command = f"reqlens.{lens.command}"
        argument: dict[str, object] = {"root": root, "requirements": list(lens.requirements)}
        if lens.command in ("showChanges", "showReview"):
            argument = {"root": root, "requirement": lens.requirements[0]}
        if lens.name:
            argument |= {"uri": params.text_document.uri, "name": lens.name}
        title = as_message(lens.title)
        return types.CodeLens(
            range=ls.columns.span(lens.at),
            command=types.Command(title=title, command=command, arguments=[argument]),
        )

    return [converted(lens) for lens in lenses(snapshot, path)]


def hover(ls: Session, params: types.HoverParams) -> types.Hover | None:
    if not (document := ls.document(params.text_document.uri)):
        return None
    found = hover_at(document.snapshot, document.path, _cursor(ls, document, params.position))
    if not found:
        return None
    kind, card = types.MarkupKind.Markdown, hover_card(document.snapshot, found)
    formats = ls.can("text_document.hover.content_format") or ()
    if next((each for each in formats if each in [*types.MarkupKind]), kind) != kind:
        kind, card = types.MarkupKind.PlainText, without_markup(card)
    return types.Hover(
        contents=types.MarkupContent(kind=kind, value=card),
        range=ls.columns.span(found.place.at or START, found.place.text),
    )


def definition(ls: Session, params: types.DefinitionParams) -> list[types.Location] | None:
    return _locations(ls, params, definitions_at)


def references(ls: Session, params: types.ReferenceParams) -> list[types.Location] | None:
    return _locations(ls, params, references_at)


def completion(ls: Session, params: types.CompletionParams) -> list[types.CompletionItem] | None:
    if not (document := ls.document(params.text_document.uri)):
        return None
    before = ls.columns.before(params.position, document.text)
    if (typed := id_being_typed(document.path, before)) is None:
        return None
    start = Position.after(params.position.line + 1, before.removesuffix(typed))
    return [
        types.CompletionItem(
            label=cited_name(each),
            kind=types.CompletionItemKind.Reference,
            detail=shorten(each.title or each.text, 80),
            documentation=shorten(each.text, 400),
            filter_text=f"{cited_name(each)} {each.title}",
            sort_text=f"{number:06}",
            text_edit=types.TextEdit(
                range=ls.columns.span(start, typed), new_text=cited_name(each)
            ),
        )
        for number, each in enumerate(document.snapshot.sources.requirements.requirements)
    ]


async def workspace_symbols(
    ls: Session, params: types.WorkspaceSymbolParams
) -> list[types.WorkspaceSymbol]:
    """Requirements by id and title. After a `?` it finds code, for clients with no command."""
    if params.query.startswith("?"):
        return [
            types.WorkspaceSymbol(
                # Clients drop a symbol whose name does not contain what was typed.
                name=f"{params.query} → {link.label}",
                kind=types.SymbolKind.Method,
                location=location_to_read(ls.columns, sources.root, link.place),
            )
            for sources, link in await find_everywhere(ls, params.query[1:])
        ]
    words = params.query.casefold().split()
    found = [
        (root, each)
        for root, view in ls.views.items()
        for each in view.snapshot.sources.requirements.requirements
        if all(word in f"{each.id} {each.title}".casefold() for word in words)
    ]
    return [
        types.WorkspaceSymbol(
            name=as_message(label(each, 80)),
            kind=types.SymbolKind.Key,
            location=location_to_read(ls.columns, root, place_of_requirement(each)),
        )
        for root, each in found[:_MOST_SYMBOLS]
    ]


def _locations(
    ls: Session,
    params: types.DefinitionParams | types.ReferenceParams,
    places_at: Callable[[Snapshot, str, Position], list[Place]],
) -> list[types.Location] | None:
    if not (document := ls.document(params.text_document.uri)):
        return None
    places = places_at(document.snapshot, document.path, _cursor(ls, document, params.position))
    root = document.snapshot.sources.root
    return [location_to_read(ls.columns, root, place) for place in places] or None


def _cursor(ls: Session, document: Document, point: types.Position) -> Position:
    column = len(ls.columns.before(point, document.text)) if document.text else point.character
    return Position(point.line + 1, column)
