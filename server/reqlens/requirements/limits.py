"""How much input is accepted. Each limit is far above real use."""

from reqlens.base.problems import InputError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_NESTING = 100
MAX_SHEET_CELLS = 20_000_000
MAX_PAGES = 5000
# For the user's `id-pattern` on one line.
MAX_PATTERN_SECONDS = 1
# Of one kind in one file. The rest are counted.
MAX_PROBLEMS = 200

UNCLOSED_BLOCK = "this code block or comment is never closed, which hides the requirements after it"


class UnreadableError(InputError):
    """Nothing can be read from a file, because it is broken or past a limit."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def check_size(size: int, limit: int, state: str) -> None:
    if size > limit:
        raise UnreadableError(f"{state} it is over the limit of {limit // MEGABYTE} MB; split it")


def check_nesting(depth: int, line: int | None = None) -> None:
    if depth > MAX_NESTING:
        raise UnreadableError(f"it is nested deeper than the limit of {MAX_NESTING} levels", line)
