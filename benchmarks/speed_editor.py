"""Uses the language server as an editor does, and times each step."""

import importlib
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil
from speed_memory import PeakMemory

from reqlens.base.text import decode
from reqlens.code.java.parser import parse_java

Figure = tuple[str, float, str]

PATIENCE = 1800
EDITS, SWITCHED_FILES, IDLE_SECONDS = 12, 50, 5

sys.path.append(str(Path(__file__).parent.parent / "tests"))
# The tests carry no type annotations, so they are kept out of the type checker's sight.
support = importlib.import_module("support.client")


@dataclass(frozen=True)
class Subject:
    root: Path
    # The file that is open.
    path: str
    queries: list[str]


def editor_figures(subject: Subject) -> Iterator[Figure]:
    start = time.perf_counter()
    with support.Client(subject.root) as client:
        editor = Editor(client, subject)
        with PeakMemory(client.process.pid) as memory:
            yield from editor.cold_start(start)
        yield "peak memory of the cold start", memory.megabytes, "MB"
        titles = client.titles(subject.path)
        with PeakMemory(client.process.pid) as memory:
            yield from editor.requests()
            yield from editor.edits()
            yield from editor.branch_switch()
        yield "peak memory after that", memory.megabytes, "MB"
        yield from editor.idling()
    start = time.perf_counter()
    with support.Client(subject.root) as client:
        editor = Editor(client, subject)
        editor.until(lambda: client.titles(subject.path) == titles)
        yield "warm start until the right lenses", time.perf_counter() - start, "s"
        embedded = client.ready(PATIENCE)["embedded"]
        yield f"warm start until ready ({embedded} embedded)", time.perf_counter() - start, "s"
        yield from editor.decision()


class Editor:
    def __init__(self, client: Any, subject: Subject) -> None:  # noqa: ANN401
        self._client, self._subject, self._path = client, subject, subject.path
        self._text = decode((subject.root / subject.path).read_bytes())
        client.open(self._path, self._text)
        self._methods = [each for each in parse_java(self._text).declarations if each.has_body]

    def cold_start(self, start: float) -> Iterator[Figure]:
        client, reached, waits = self._client, dict[str, float](), []
        while "ready" not in reached:
            waits += self._look_around(1)
            states = {status["state"] for status in client.statuses}
            for event in states | ({"lens"} if client.lenses(self._path) else set()):
                reached.setdefault(event, time.perf_counter() - start)
            time.sleep(0.05)
        status = client.statuses[-1]
        yield "methods", status["methods"], ""
        yield "requirements", status["requirements"], ""
        yield "methods embedded", status["embedded"], ""
        yield "cold start until search answers", reached.get("searchable", reached["ready"]), "s"
        yield "cold start until the first lens", reached.get("lens", reached["ready"]), "s"
        yield "cold start until ready", reached["ready"], "s"
        yield "hover and lens while indexing, 95th percentile", _high(waits), "ms"

    def requests(self) -> Iterator[Figure]:
        client = self._client
        yield "hover and lens when ready, 95th percentile", _high(self._look_around(200)), "ms"
        waits = [_timed(client.command, "findCode", query=query) for query in self._subject.queries]
        yield "search, median", median(waits), "ms"
        line = self._methods[-1].name_at.line - 1
        yield (
            "code actions",
            median(_timed(client.actions, self._path, line) for _ in range(9)),
            "ms",
        )
        as_our_clients_do = _timed(client.command, "listRequirements", linksOf=[])
        yield "list of requirements", as_our_clients_do, "ms"
        yield "the same with all their links", _timed(client.command, "listRequirements"), "ms"
        other = max(self._subject.root.rglob("*.java"))
        client.open(other.relative_to(self._subject.root).as_posix(), decode(other.read_bytes()))
        yield "opening a file until ready", _timed(client.ready, PATIENCE), "ms"

    def edits(self) -> Iterator[Figure]:
        """Each adds a statement to a method, and so has it parsed, embedded and scored."""
        client, waits = self._client, []
        lines, method = self._text.split("\n"), self._methods[-1]
        before = "\n".join(lines[: method.last_line])
        end = before.rindex("}")
        self._wait_until_idle()
        cpu_before = self._cpu_seconds()
        client.change(self._path, self._text[:end] + "trace();" + self._text[end:])
        seconds = _timed(client.ready, PATIENCE) / 1000
        yield "edit until ready", seconds, "s"
        time.sleep(IDLE_SECONDS)
        yield "CPU for that edit and the pause after it", self._cpu_seconds() - cpu_before, "s"
        for number in range(1, EDITS + 1):
            refreshes = len(client.sent("workspace/codeLens/refresh"))
            statement = f"trace{'x' * number}();"
            start = time.perf_counter()
            client.change(self._path, self._text[:end] + statement + self._text[end:])
            client.wait_for(lambda n=refreshes: len(client.sent("workspace/codeLens/refresh")) > n)
            client.lenses(self._path)
            waits.append((time.perf_counter() - start) * 1000)
            # So the keys fall into every part of the work that follows a pause.
            time.sleep(seconds * number / EDITS)
        yield "edit until that file's lenses, median", median(waits), "ms"
        yield "edit until that file's lenses, worst", max(waits), "ms"
        client.change(self._path, self._text)
        client.ready(PATIENCE)

    def branch_switch(self) -> Iterator[Figure]:
        files = sorted(self._subject.root.rglob("*.java"))[:SWITCHED_FILES]
        originals = {file: file.read_bytes() for file in files}
        self._write(
            {file: data.replace(b"return ", b"return other + ") for file, data in originals.items()}
        )
        embedded = self._client.statuses[-1]["embedded"]
        yield "methods embedded on switching back", self._write(originals) - embedded, ""

    def idling(self) -> Iterator[Figure]:
        self._wait_until_idle()
        before = self._cpu_seconds()
        time.sleep(IDLE_SECONDS)
        yield f"CPU in {IDLE_SECONDS} idle seconds", (self._cpu_seconds() - before) * 1000, "ms"

    def decision(self) -> Iterator[Figure]:
        client = self._client
        link = client.command("findCode", query="REQ-1", limit=1)[0]
        start = time.perf_counter()
        client.command("confirm", **link)
        client.ready(PATIENCE)
        yield "confirmation until all suggestions follow", time.perf_counter() - start, "s"

    def until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.02)

    def _cpu_seconds(self) -> float:
        return sum(psutil.Process(self._client.process.pid).cpu_times()[:2])

    def _wait_until_idle(self) -> None:
        """The server saves its ranking after it has said that it is ready."""
        before = -1.0
        while (now := self._cpu_seconds()) > before:
            before = now
            time.sleep(0.5)

    def _write(self, contents: dict[Path, bytes]) -> int:
        seen = len(self._client.statuses)
        for file, data in contents.items():
            file.write_bytes(data)
        self._client.wait_for(lambda: len(self._client.statuses) > seen)
        time.sleep(1)
        return int(self._client.ready(PATIENCE)["embedded"])

    def _look_around(self, times: int) -> list[float]:
        waits = []
        for number in range(times):
            at = self._methods[number % len(self._methods)].name_at
            waits.append(
                _timed(self._client.at, "textDocument/hover", self._path, at.line - 1, at.column)
            )
            waits.append(_timed(self._client.lenses, self._path))
        return waits


def _timed(call: Callable[..., object], *arguments: object, **named: object) -> float:
    start = time.perf_counter()
    call(*arguments, **named)
    return (time.perf_counter() - start) * 1000


def _high(waits: list[float]) -> float:
    return quantiles(waits, n=20, method="inclusive")[-1]
