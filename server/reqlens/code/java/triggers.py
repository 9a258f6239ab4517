"""The annotations and names by which a framework knows the methods that it is to call."""

import re
from itertools import pairwise

VERBS = ("GET", "POST", "PUT", "PATCH", "DELETE")
EVENT = re.compile(r"\w*Listener|(?:Event|Command)Handler|\w+Mapping|Subscribe|Incoming")
COMMANDS = ("Command", "ShellMethod")

_ANNOTATION = re.compile("|".join([*VERBS, EVENT.pattern, *COMMANDS, "Scheduled"]).encode())
_SERVLET_METHODS = frozenset(f"do{verb.title()}" for verb in VERBS)


def is_triggered(name: str, owner: str, head: list[bytes]) -> bool:
    """Whether a request, event, command or schedule starts it. `head` is what precedes its name."""
    if name in _SERVLET_METHODS:
        return True
    if b"@" not in head:
        return False
    # Its routes may be declared on an interface, which is often generated.
    if b"Override" in head and owner.endswith("Controller"):
        return True
    return any(sign == b"@" and _ANNOTATION.fullmatch(word) for sign, word in pairwise(head))
