"""Handles the requests that only look something up."""

from lsprotocol import types

from reqlens.base.text import Position, shorten
from reqlens.code.ends import code_end
from reqlens.features import pointing
from reqlens.features.lenses import Lens, code_lenses, label, requirement_lenses
from reqlens.features.links import traces_of_code, traces_of_requirement
from reqlens.features.marking import cited_name
from reqlens.links.ends import as_code
from reqlens.lsp import hover as cards
from reqlens.lsp.binary_previews import location_to_read
from reqlens.lsp.convert import uri_of
from reqlens.lsp.search import find_everywhere
from reqlens.lsp.session import Document, Session

_MOST_SYMBOLS = 200
_PositionParams = (
    types.HoverParams | types.DefinitionParams | types.ReferenceParams | types.CompletionParams
)


def code_lens(ls: Session, params: types.CodeLensParams) -> list[types.CodeLens]:
    if not (document := ls.document(params.text_document.uri)):
        return []
    snapshot, path = document.snapshot, document.path
    root = uri_of(snapshot.sources.root)

    def converted(lens: Lens) -> types.CodeLens:
        command = "reqlens.showCode" if lens.finds_code else "reqlens.openRequirement"
        arguments = [{"root": root, "requirements": list(lens.requirements)}]
        title = cards.as_message(lens.title)
        return types.CodeLens(
            range=ls.columns.span(lens.at),
            command=types.Command(title=title, command=command, arguments=arguments),
        )

    lenses = code_lenses if path.endswith(".java") else requirement_lenses
    return [*map(converted, lenses(snapshot, path))]


def hover(ls: Session, params: types.HoverParams) -> types.Hover | None:
    if not (pointed := _pointed(ls, params)):
        return None
    document, at = pointed
    sources, path = document.snapshot.sources, document.path
    if marker := pointing.marker_at(sources, path, at):
        cited = sources.requirements.cited_as(marker.requirement)
        card = "\n\n---\n\n".join(cards.card_with_chain(document.snapshot, each) for each in cited)
        span = ls.columns.span(marker.at, marker.requirement)
    elif declaration := pointing.declaration_at(sources, path, at):
        end = code_end(path, declaration.full_name)
        traces = traces_of_code(document.snapshot, end)
        card = cards.code_card(document.snapshot, traces, sources.evidence.exempt.get(end))
        span = ls.columns.span(declaration.name_at, declaration.name)
    else:
        return None
    return types.Hover(contents=_markdown(card), range=span) if card else None


def definition(ls: Session, params: types.DefinitionParams) -> list[types.Location] | None:
    """From an id in a marker to its requirement."""
    if not (pointed := _pointed(ls, params)) or not pointed[0].path.endswith(".java"):
        return None
    document, at = pointed
    sources = document.snapshot.sources
    cited = pointing.requirements_at(sources, document.path, at)
    return [location_to_read(ls.columns, sources.root, each) for each in cited] or None


def references(ls: Session, params: types.ReferenceParams) -> list[types.Location] | None:
    """From a requirement, or its id in a marker, to its code and that of its children."""
    if not (pointed := _pointed(ls, params)):
        return None
    document, at = pointed
    sources = document.snapshot.sources
    ends = dict.fromkeys(
        trace.end
        for requirement in pointing.requirements_at(sources, document.path, at)
        for name in (requirement.id, *sources.evidence.below(requirement.id))
        for trace in traces_of_requirement(document.snapshot, name)
    )
    return [ls.columns.of_code(sources, as_code(end)) for end in ends] or None


def completion(ls: Session, params: types.CompletionParams) -> list[types.CompletionItem] | None:
    document = ls.document(params.text_document.uri)
    if not document or not document.path.endswith(".java"):
        return None
    before = ls.columns.before(params.position, document.text)
    if (typed := pointing.id_being_typed(before)) is None:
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
                name=f"{params.query} → {trace.end.short_name}",
                kind=types.SymbolKind.Method,
                location=ls.columns.of_code(sources, as_code(trace.end)),
            )
            for sources, trace in await find_everywhere(ls, params.query[1:])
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
            name=cards.as_message(label(each, 80)),
            kind=types.SymbolKind.Key,
            location=location_to_read(ls.columns, root, each),
        )
        for root, each in found[:_MOST_SYMBOLS]
    ]


def _pointed(ls: Session, params: _PositionParams) -> tuple[Document, Position] | None:
    if not (document := ls.document(params.text_document.uri)):
        return None
    point = params.position
    column = len(ls.columns.before(point, document.text)) if document.text else point.character
    return document, Position(point.line + 1, column)


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(kind=types.MarkupKind.Markdown, value=text)
