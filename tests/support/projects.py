"""The example's well-known places, small inline projects, and large made-up ones."""

import random
import shutil
from itertools import permutations
from pathlib import Path
from textwrap import dedent

EXAMPLE = Path(__file__).parent.parent.parent / "examples" / "library"
MAIN = "src/main/java/org/example/library"
LOANS = f"{MAIN}/loans/LoanService.java"
RAFFLE = f"{MAIN}/games/Raffle.java"
REQUIREMENTS = "docs/requirements.md"
RENEW = "org.example.library.loans.LoanService#renew(Loan)"
DRAW = "org.example.library.games.Raffle#drawWinners(int,Random)"
LOGIC = "if (x > y) z(x);"

# No requirement of the example is about any of these.
_WORDS = """amber basalt cobalt delta ember fjord glacier helium iris jade krypton lava meteor
nebula onyx plasma quartz radon silica topaz uranium vapour walnut xenon yarrow zinc"""


def copy_example(folder):
    return Path(shutil.copytree(EXAMPLE, folder))


def write(root, files):
    """Text is dedented. Bytes are written as they are."""
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()
        (root / path).write_bytes(data)
    return root


def edit(file, old, new):
    """In place, and without a moment in which a watcher would find the file empty."""
    text = file.read_text()
    assert old in text
    with file.open("r+") as stream:
        stream.write(text.replace(old, new))
        stream.truncate()


def place_of(text, word, encoding="utf-16"):
    """The protocol's line and column at which a word first stands."""
    before = text[: text.index(word)]
    start = before.rpartition("\n")[2]
    column = len(start.encode()) if encoding == "utf-8" else len(start.encode("utf-16-le")) // 2
    return before.count("\n"), column


def made_up_code(files, methods=1, seed=0):
    """Files whose methods all have logic, and words of their own."""
    pick, words = random.Random(seed).sample, _WORDS.split()

    def method(number):
        a, b, c, d = pick(words, 4)
        name = f"{a}{b.title()}{number}"
        return f"    int {name}(int {c}, int {d}) {{ return {c} > 2 ? {c} * {d} : {number}; }}\n"

    return {
        f"src/made/p{n // 100}/Made{n}.java": f"package made.p{n // 100};\n\nclass Made{n} {{\n"
        + "".join(map(method, range(methods)))
        + "}\n"
        for n in range(files)
    }


def unasked_features(count, package=""):
    """Entry points that no requirement of the example asks for."""
    header = f"package {package};" if package else ""
    names = [(a + b).title() for a, b in permutations(_WORDS.split(), 2)][:count]
    return {
        f"src/{package}/{name}.java".replace(
            "//", "/"
        ): f"{header} class {name} {{ void go() {{ {LOGIC * 9} }} }}"
        for name in names
    }
