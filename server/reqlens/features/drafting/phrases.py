"""Turns the names in code into English words."""

import re

from reqlens.base.words import split_words
from reqlens.features.drafting.entry_points import Method

_VERBS = """
    accept activate add approve archive assign authenticate authorize book calculate cancel change
    check clear close compute confirm convert copy count create deactivate delete disable dispatch
    download edit enable execute export fetch filter find generate grant import invite link list
    load lock log login logout manage mark merge move notify open parse pay print publish purge
    read reboot refresh register reject remove rename render replace request reset resolve restore
    retry revoke run save schedule search send set share show sign start stop store submit
    subscribe sync test toggle trigger unlink unlock unsubscribe update upload validate verify
    view withdraw write
"""
_KNOWN_VERBS = {verb: verb for verb in _VERBS.split()} | {
    "creation": "create", "new": "add", "get": "show", "deletion": "delete", "put": "update",
    "patch": "update", "registration": "register", "retrieve": "show", "exists": "check",
}  # fmt: skip
_BY_REQUEST = {
    "GET": "show",
    "POST": "submit",
    "PUT": "update",
    "PATCH": "update",
    "DELETE": "delete",
}
_FILLERS = {"init", "process", "handle", "do", "on", "form", "post", "main", "call", "is"}
_PREPOSITIONS = {"by", "for", "from", "to", "with", "in", "of", "on", "and", "or", "if", "all"}
_VERSION = re.compile(r"(?<=[a-z])V\d+")
_LAYERS = {
    "controller", "resource", "rest", "api", "endpoint", "servlet", "service", "action", "impl",
    "handler", "listener", "job", "command", "validator",
}  # fmt: skip


def subject_of(type_name: str) -> str:
    """`OwnerRestController` and `AddOwnerAction` are about the "owner"."""
    words = split_words(_VERSION.sub("", type_name))
    while len(words) > 1 and words[-1] in _LAYERS:
        words.pop()
    return " ".join(words[len(words) > 1 and words[0] in _KNOWN_VERBS :])


def title_of(method: Method) -> str:
    """`OwnerController#processCreationForm` gives "create owner"."""
    verb, rest = _verb_and_rest(method)
    subject = subject_of(method.declaration.owner_name).split()
    if subject == [verb] and rest:
        return " ".join([verb, *rest])
    if not rest and method.request:
        # Overloads of `get` differ in their paths.
        last = split_words(re.sub(r"\{[^}]*\}", "", method.request.path).strip("/").split("/")[-1])
        rest = [
            e
            for e in last
            if e not in _KNOWN_VERBS and not e.startswith("".join(subject[-1:])[:-1])
        ]
    if rest == ["all"]:
        rest += subject
    elif not rest or rest[0] in _PREPOSITIONS or (len(rest) == 1 and not _names(rest[0], subject)):
        rest = subject + rest
    return " ".join([verb, *rest])


def duty_of(method: Method) -> str:
    """What follows "The system shall". Its authors' summary is better than any made from names."""
    first, _, rest = method.outward.summary.rstrip(". ").partition(" ")
    for verb in (first.lower(), first.lower().removesuffix("s")):
        if verb in _KNOWN_VERBS and rest:
            return f"{_KNOWN_VERBS[verb]} {rest}"
    verb, noun, *more = [*title_of(method).split(), ""]
    is_one = not any(each.endswith("s") for each in [noun, *more])
    article = (
        ("an" if noun[:1] in "aeio" else "a") if verb in ("add", "create") and is_one else "the"
    )
    return " ".join(filter(None, [verb, "" if noun in _PREPOSITIONS else article, noun, *more]))


def _verb_and_rest(method: Method) -> tuple[str, list[str]]:
    name = method.declaration.name
    words = ["validate"] if name == "isValid" else split_words(_VERSION.sub("", name))
    words = [each for each in words if each not in _FILLERS]
    if not method.request:
        return (words[0], words[1:]) if words else ("run", [])
    if words and words[0] in _KNOWN_VERBS:
        return _KNOWN_VERBS[words[0]], words[1:]
    return _BY_REQUEST.get(method.request.verb, "handle"), words


def _names(word: str, subject: list[str]) -> bool:
    return word.rstrip("s") in (each.rstrip("s") for each in subject)


def case_of(test: Method, subject: Method) -> str:
    """What a test adds to the name of the method that it tests."""
    if test.outward.summary:
        return test.outward.summary
    words, own = split_words(test.declaration.name), split_words(subject.declaration.name)
    words = words[words[:1] == ["test"] :]
    return " ".join(words[len(own) :] if words[: len(own)] == own else words)
