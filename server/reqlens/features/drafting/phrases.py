"""Turns the names in code into English words."""

import re
from itertools import takewhile

from reqlens.base.words import split_words
from reqlens.features.drafting.entry_points import Method

_VERBS = """
    accept activate add apply approve archive assign authenticate authorize ban block book borrow
    calculate cancel change check checkout clean clear close collect complete compute confirm
    convert copy count create deactivate decline delete disable dispatch download edit enable
    execute export fetch filter find finish follow generate grant import invite join leave link
    list load lock log login logout manage mark merge move notify open parse pay print publish
    purge reboot redirect refresh refund register reject remove rename render renew replace
    request reserve reset resolve restore retry return revoke run save schedule search send set
    share show sign start stop store submit subscribe switch sync test toggle transfer trigger
    unblock unfollow unlink unlock unsubscribe update upload validate verify view withdraw write
"""
_KNOWN_VERBS = {verb: verb for verb in _VERBS.split()} | {
    "creation": "create", "new": "add", "get": "show", "deletion": "delete", "put": "update",
    "patch": "update", "registration": "register", "retrieve": "show", "exists": "check",
    "read": "show", "checkout": "check out", "cleanup": "clean up", "signup": "sign up",
    "login": "log in", "logout": "log out",
}  # fmt: skip
_BY_REQUEST = {
    "GET": "show",
    "POST": "submit",
    "PUT": "update",
    "PATCH": "update",
    "DELETE": "delete",
}
_FILLERS = {"init", "process", "handle", "do", "on", "form", "post", "main", "call", "is"}
_PARTICLES = {"up", "in", "out", "off"}
_FORMATS = {"json", "xml", "html", "csv", "pdf", "excel", "kml", "gpx", "yaml"}
_ACRONYM = re.compile(r"[^aeiouy\d]{2,}|id|ip|url|uri|uuid|api|oidc|t?otp|sha|json|yaml")
_PREPOSITIONS = {
    "by",
    "for",
    "from",
    "to",
    "with",
    "in",
    "of",
    "on",
    "and",
    "or",
    "if",
    "all",
    "as",
}
_ANSWER = "answer requests for"
_VERSION = re.compile(r"(?<=[a-z])V\d+")
_LAYERS = {
    "controller", "resource", "rest", "api", "endpoint", "servlet", "service", "action", "impl",
    "handler", "listener", "job", "command", "validator", "ui", "json", "web",
}  # fmt: skip


def subject_of(type_name: str) -> str:
    """`OwnerRestController` and `AddOwnerAction` are about the "owner"."""
    words = split_words(_VERSION.sub("", type_name))
    while len(words) > 1 and words[-1] in _LAYERS:
        words.pop()
    has_prefix = words[:1] in (["base"], ["abstract"]) or not _KNOWN_VERBS.keys().isdisjoint(
        words[:1]
    )
    return " ".join(words[len(words) > 1 and has_prefix :])


def title_of(method: Method) -> str:
    """`OwnerController#processCreationForm` gives "create owner"."""
    verb, words = _verb_and_object(method)
    return " ".join([verb, *map(_spelt, words)])


def duty_of(method: Method) -> str:
    """What follows "The system shall". Its authors' summary is better than any made from names."""
    first, _, rest = method.outward.summary.rstrip(". ").partition(" ")
    verbs = _KNOWN_VERBS | {"post": "submit"}
    for verb in (first.lower(), first.lower().removesuffix("s")):
        if verb in verbs and rest:
            return f"{verbs[verb]} {rest}"
    verb, words = _verb_and_object(method)
    noun = [*takewhile(lambda each: each not in _PREPOSITIONS, words)]
    is_any = verb in ("add", "create") or (method.request and "{" in method.request.path)
    is_subject = noun == subject_of(method.declaration.owner_name).split()
    article = "the" if noun and verb != _ANSWER else ""
    if article and is_any and (is_subject or verb in ("add", "create")) and noun[-1][-1] != "s":
        article = "an" if noun[0][0] in "aeio" else "a"
    return " ".join(filter(None, [verb, article, *map(_spelt, words)]))


def _verb_and_object(method: Method) -> tuple[str, list[str]]:
    subject = subject_of(method.declaration.owner_name).split()
    verb, rest = _verb_and_rest(method, subject)
    if subject == [verb] and rest:
        return verb, rest
    says_nothing = method.declaration.name in ("doGet", "".join(subject))
    if verb == "show" and says_nothing and not any(each.endswith("s") for each in subject):
        # Such a name need not be a noun.
        return _ANSWER, [f"“{' '.join(subject)}”"]
    last = _last_segment(method)
    if rest[-2:] == ["by", "id"] or rest in (["one"], ["single"]):
        rest = rest[:-2]
    elif not rest:
        # Overloads of `get` differ in their paths.
        stem = "".join(subject[-1:])[:-1]
        rest = [e for e in last if e not in _KNOWN_VERBS and not e.startswith(stem)]
        rest = [each for each in rest if not verb.startswith(each)]
    rest, manner = _manner_apart(verb, rest)
    many = [*subject[:-1], *map(_plural, subject[-1:])]
    is_collection = last[-1:] == many[-1:] and not str(method.request).endswith("}")
    if rest[:1] == ["all"]:
        rest[1:1] = many if _PREPOSITIONS.issuperset(rest[1:2]) else []
        verb = "list" if verb == "show" else verb
    elif verb in ("show", "list") and is_collection and not rest:
        verb, rest = "list", many
    elif len(rest) == 1 and rest[0].endswith("ed"):
        rest += subject
    elif not rest or rest[0] in _PREPOSITIONS or (len(rest) == 1 and not _names(rest[0], subject)):
        rest = subject + rest
    return verb, rest + manner


def _manner_apart(verb: str, words: list[str]) -> tuple[list[str], list[str]]:
    if words[-1:] == ["bulk"]:
        return words[:-1], ["in", "bulk"]
    if words and words[-1] in _FORMATS and verb in ("show", "export", "download"):
        return words[:-1], ["as", words[-1]]
    return words, []


def _verb_and_rest(method: Method, subject: list[str]) -> tuple[str, list[str]]:
    name, request = method.declaration.name, method.request
    words = ["validate"] if name == "isValid" else split_words(_VERSION.sub("", name))
    first, *rest = [each for each in words if each not in _FILLERS] or [""]
    if first in ("sign", "log", "check", "look", "set", "back") and _PARTICLES & {*rest[:1]}:
        return f"{first} {rest[0]}", rest[1:]
    # These mean more than showing and updating where no request comes in.
    if not request and (first in ("get", "read", "put") or first not in _KNOWN_VERBS):
        return first or "run", rest
    if not request or first in _KNOWN_VERBS:
        return _KNOWN_VERBS[first], rest
    # As `shipOrder` at `/orders/{id}/ship`.
    if request.verb != "GET" and rest == subject and _last_segment(method) == [first]:
        return first, rest
    return _BY_REQUEST.get(request.verb, "handle"), [first, *rest] if first else []


def _last_segment(method: Method) -> list[str]:
    path = re.sub(r"\{[^}]*\}", "", method.request.path) if method.request else ""
    return split_words(path.strip("/").rpartition("/")[2])


def _plural(noun: str) -> str:
    if re.search("(?:ss|x|[cs]h)$", noun):
        return noun + "es"
    return re.sub("(?<=[^aeiou])y$", "ie", noun).removesuffix("s") + "s"


def _spelt(word: str) -> str:
    return "Excel" if word == "excel" else word.upper() if _ACRONYM.fullmatch(word) else word


def _names(word: str, subject: list[str]) -> bool:
    return word.rstrip("s") in (each.rstrip("s") for each in subject)


def case_of(test: Method, subject: Method) -> str:
    """What a test adds to the name of the method that it tests."""
    if test.outward.summary:
        return test.outward.summary
    words, own = split_words(test.declaration.name), split_words(subject.declaration.name)
    words = words[words[:1] == ["test"] : -1 if words[-1:] == ["test"] else None]
    return " ".join(words[len(own) :] if words[: len(own)] == own else words)
