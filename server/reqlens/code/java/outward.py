"""What methods show to the world outside: how frameworks call them, and what they refuse."""

import re
from collections.abc import Iterator

from msgspec import Struct
from tree_sitter import Node, Query, QueryCursor

from reqlens.code.java.grammar import JAVA, syntax_tree
from reqlens.code.java.triggers import COMMANDS, EVENT, VERBS

_METHODS = Query(JAVA, "(method_declaration) @found")
_CALLS = Query(JAVA, "[(method_invocation) (object_creation_expression)] @found")
_TESTS = re.compile(r"\w*Test|TestFactory")
_GUARDS = ("PreAuthorize", "RolesAllowed", "Secured")
_STRING = re.compile(r'"((?:[^"\\\n]|\\.)*)"')

# By simple name: each argument's text, where "value" also stands for one without a name.
_Annotations = dict[str, dict[str, str]]


class Request(Struct, frozen=True):
    # "" for any.
    verb: str
    path: str

    def __str__(self) -> str:
        return f"{self.verb} {self.path}".strip()


class Outward(Struct, frozen=True):
    # The request that it answers, or else what starts it: `schedule`, `event` or `command`.
    trigger: Request | str
    # What OpenAPI's annotations or a test's display name say that it does.
    summary: str
    # Other comments are notes between programmers.
    has_javadoc: bool
    # Who may call it.
    guard: str
    # The messages with which it fails.
    refusals: list[str]
    is_test: bool
    # Those that it sends, if it is a test.
    requests: list[Request]


def outward_sides(text: str) -> dict[int, Outward]:
    """Of each method, by the line of its name."""
    methods = QueryCursor(_METHODS).captures(syntax_tree(text.encode(errors="replace")))
    return {
        name.start_point.row + 1: _outward(method, _text(name))
        for method in methods.get("found", ())
        if (name := method.child_by_field_name("name"))
    }


def _outward(method: Node, name: str) -> Outward:
    own = _annotations(method)
    around = _annotations(method.parent.parent if method.parent else None)
    summaries = (("Operation", "summary"), ("ApiOperation", "value"), ("DisplayName", "value"))
    summary = next((own[each][key] for each, key in summaries if key in own.get(each, ())), "")
    guards = (
        each[key].get("value", "") for each in (own, around) for key in _GUARDS if key in each
    )
    calls = [*_calls(method)]
    messages = (_refusal(called, each) for called, each in calls if each)
    requests = [
        Request(called.upper(), _worded(each[0], "{}").partition("?")[0])
        for called, each in calls
        if called.upper() in VERBS and each and _text(each[0]).startswith('"/')
    ]
    return Outward(
        _trigger(name, own, around),
        "".join(_STRING.findall(summary)),
        _text(method.prev_sibling).startswith("/**"),
        next(guards, "").strip('"'),
        [*dict.fromkeys(each for each in messages if " " in each.strip("… "))],
        any(map(_TESTS.fullmatch, own)),
        requests,
    )


def _refusal(called: str, arguments: list[Node]) -> str:
    if called == "rejectValue":
        # Spring's message is often a constant, such as `REQUIRED`.
        field, message = _worded(arguments[0]), _worded(arguments[-1])
        return f"{field}: {_text(arguments[-1]).lower() if message == '…' else message}"
    is_refusal = called == "reject" or called.endswith("Exception")
    return max(map(_worded, arguments), key=len).strip() if is_refusal else ""


def _trigger(name: str, own: _Annotations, around: _Annotations) -> Request | str:
    # An interface with these describes another service.
    if "FeignClient" in around or "RegisterRestClient" in around:
        return ""
    for annotation, arguments in own.items():
        verb = annotation.removesuffix("Mapping").upper()
        if verb in VERBS or annotation == "RequestMapping":
            named = (each for each in VERBS if each in arguments.get("method", ""))
            base = around.get("RequestMapping") or around.get("Path") or around.get("Controller")
            path = "/".join(map(_path_in, (base or {}, own.get("Path", arguments))))
            path = "/" + "/".join(filter(None, path.split("/")))
            return Request(verb if verb in VERBS else next(named, ""), path)
    if name.startswith("do") and name[2:].upper() in VERBS:
        return Request(name[2:].upper(), _path_in(around.get("WebServlet", {})))
    if "Scheduled" in own:
        return "schedule"
    if any(each in own or (each in around and name in ("run", "call")) for each in COMMANDS):
        return "command"
    return "event" if any(map(EVENT.fullmatch, own)) else ""


def _path_in(arguments: dict[str, str]) -> str:
    """The first, if there are several. A constant's value is not known here."""
    given = next(
        (arguments[key] for key in ("value", "path", "urlPatterns") if key in arguments), ""
    )
    first = re.split(r',(?=(?:[^"]*"[^"]*")*[^"]*$)', given.strip("{} \t\n"))[0]
    pieces = re.findall(r'"(?:[^"\\]|\\.)*"|[\w.]+', first)
    return "".join(each[1:-1] if each[0] == '"' else "…" for each in pieces)


def _annotations(declaration: Node | None) -> _Annotations:
    found: _Annotations = {}
    children = declaration.children if declaration else []
    for node in (
        each for child in children if child.type == "modifiers" for each in child.children
    ):
        if name := node.child_by_field_name("name"):
            arguments = found[_text(name).rpartition(".")[2]] = {}
            for each in _arguments(node):
                key, value = each.child_by_field_name("key"), each.child_by_field_name("value")
                arguments[_text(key) or "value"] = _text(value if key else each)
    return found


def _calls(method: Node) -> Iterator[tuple[str, list[Node]]]:
    calls = QueryCursor(_CALLS).captures(method).get("found", [])
    for call in sorted(calls, key=lambda each: each.start_byte):
        called = call.child_by_field_name("name") or call.child_by_field_name("type")
        yield _text(called), _arguments(call)


def _arguments(node: Node) -> list[Node]:
    listed = node.child_by_field_name("arguments")
    return [each for each in listed.named_children if not each.is_extra] if listed else []


def _worded(expression: Node, gap: str = "…") -> str:
    """The literals of a concatenation, with a gap for all else."""
    parts = []
    while expression.type == "binary_expression":
        parts.append(expression.children[-1])
        expression = expression.children[0]
    texts = (_STRING.fullmatch(_text(each)) for each in [expression, *reversed(parts)])
    return "".join(found[1].replace('\\"', '"') if found else gap for found in texts)


def _text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""
