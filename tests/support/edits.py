"""Changes to a copy of the example, such as a day's work brings."""

import re

from support.projects import MAIN, REQUIREMENTS

_WORDS = ("loan", "fine", "member", "hold", "copy", "room", "wristband", "ticket", "email")


def random_edit(root, chance):
    """Makes one change on disk, and returns the paths that it touched."""
    file = chance.choice(sorted((root / MAIN).rglob("*.java")))
    text, (a, b), number = file.read_text(), chance.sample(_WORDS, 2), chance.randrange(10**6)
    touched = [file]
    match chance.choice(["add", "add", "rename", "format", "mark", "move", "delete", "require"]):
        case "add":
            method = f"    int {a}{b.title()}{number}(int {b}) {{ return {b} * 2; }}\n"
            file.write_text(text[: text.rindex("}")] + method + "}\n")
        case "rename":
            file.write_text(re.sub(rf"\b{a}\b", f"{b}{number}", text))
        case "format":
            file.write_text("\n" + text.replace("    ", "\t"))
        case "mark":
            marker = f"// @req REQ-{chance.randint(1, 20)}\n"
            file.write_text(text.replace("    public ", marker + "    public ", 1))
        case "move":
            touched.append(root / MAIN / a / file.name)
            touched[1].parent.mkdir(exist_ok=True)
            file.rename(touched[1])
        case "delete":
            file.unlink()
        case "require":
            touched = [root / REQUIREMENTS]
            new = f"### NEW-{number}: The {a}\n\nEach {a} has a {b}.\n\n### REQ-1:"
            touched[0].write_text(touched[0].read_text().replace("### REQ-1:", new))
    return [each.relative_to(root).as_posix() for each in touched]
