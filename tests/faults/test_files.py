"""Files that cannot be read, are too many, or have awkward names."""

import os
import random
import signal
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

from support.client import Client
from support.confinement import with_few_watches, without_privileges
from support.projects import LOANS, RAFFLE, copy_example, edit, made_up_code, write

RENEWAL = "REQ-11: Loan renewal (suggested)"


def test_each_bad_java_file_is_named_and_the_others_are_read(library):
    causes = {
        "Huge.java": "is larger than 5 MB",
        "Binary.java": "is binary",
        "Nested.java": "nested more than 100 deep",
        "Flat.java": "past column 10,000",
        "Open.java": "comments are never closed",
        "Secret.java": "Permission denied",
        "Pipe.java": "is not a regular file",
        "Loop.java": "Too many levels of symbolic links",
        "locked": "cannot be listed",
    }
    deep = "(" * 20_000 + "1" + ")" * 20_000
    write(
        library,
        {
            "Huge.java": b"// " + b"x" * 5_000_000,
            "Binary.java": random.Random(0).randbytes(50_000),
            "Open.java": "class Open {\n" + "/* a\n" * 40_000,
            "Nested.java": "class A {" * 5000 + "}" * 5000,
            "Deep.java": f"class Deep {{\n// @req REQ-20\nint m() {{ return {deep}; }} }}",
            "Flat.java": "class É {" + "void m() {} " * 20_000 + "}",
            "Secret.java": "class Secret {}",
            "locked/target/A.java": "class A {}",
            "Folder.java/Inner.java": "class Inner {}",
            os.fsdecode(b"Gr\xf6\xdfe.java"): "class Zq { void xj() { if (a) b(); } }",
        },
    )
    (library / "Secret.java").chmod(0)
    (library / "locked").chmod(0)
    os.mkfifo(library / "Pipe.java")
    (library / "Loop.java").symlink_to("Loop.java")
    (library / "src/around").symlink_to(library)
    (library / "again").symlink_to(".")
    with Client(library, launcher=without_privileges()) as client:
        client.ready()
        flawed = {path: client.flagged(path, "unreadable-file") for path in client.diagnostics}
        assert {path for path, found in flawed.items() if found} == causes.keys()
        for path, cause in causes.items():
            assert cause in flawed[path][0]
        assert RENEWAL in client.titles(LOANS)
        assert client.titles("Deep.java")[0] == "✓ REQ-20: Study rooms"

        (library / "locked").chmod(0o700)
        write(library, {"Binary.java": "class Mended {}"})
        client.eventually(lambda: not client.flagged("Binary.java", "unreadable-file"))
        assert client.messages == []


def test_five_thousand_files_change_at_once(library):
    with Client(library) as client:
        methods = client.ready()["methods"]
        paths = [f"src/many/p{n % 50}/A{n}.java" for n in range(5000)]
        write(library, dict.fromkeys(paths, "interface A { void a(); }"))
        assert RENEWAL in client.titles(LOANS)
        client.eventually(lambda: client.statuses[-1]["methods"] == methods + 5000)
        write(library, dict.fromkeys(paths, "interface A { void a(); void b(); }"))
        client.eventually(lambda: client.statuses[-1]["methods"] == methods + 10_000)
        assert client.messages == []


def test_a_change_is_found_although_the_system_dropped_its_event(library):
    most = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    with Client(library) as client, ExitStack() as files:
        client.ready()
        client.process.send_signal(signal.SIGSTOP)
        os.waitpid(client.process.pid, os.WUNTRACED)
        # Two files, since the system merges equal events that follow each other.
        logs = [files.enter_context((library / "src" / name).open("wb", 0)) for name in "ab"]
        for number in range(most + 100):
            logs[number % 2].write(b".")
        edit(library / RAFFLE, "public class", "// @req REQ-20\npublic class")
        client.process.send_signal(signal.SIGCONT)
        client.eventually(lambda: client.titles(RAFFLE))
        assert client.titles(RAFFLE)[0] == "✓ REQ-20: Study rooms"


def test_at_the_limit_of_watches_files_are_polled(library):
    with Client(library, launcher=with_few_watches(5)) as client:
        client.ready()
        edit(library / RAFFLE, "public class", "// @req REQ-20\npublic class")
        client.eventually(lambda: client.titles(RAFFLE))
        write(library, made_up_code(1))
        client.eventually(lambda: client.diagnostics.get("src/made/p0/Made0.java"))
        (message,) = client.messages
        assert "they are checked every 3 seconds" in message


def test_paths_with_spaces_and_accents_however_the_client_escapes_them(tmp_path):
    root = copy_example(tmp_path / "Bücherei (alt) #1; 100% 図書館")
    file = root / "src/Prêt c:.java"

    def lenses(uri):
        return client.request("textDocument/codeLens", textDocument={"uri": uri})

    with Client(root) as client:
        client.ready()
        write(root, {file: "// @req REQ-20\nclass Prêt {}"})
        client.eventually(lambda: client.lenses(file))
        assert client.command("findCode", query="REQ-20")[0]["uri"] == file.as_uri()
        barely_escaped = str(file).replace("%", "%25").replace("#", "%23")
        for uri in (f"file://{barely_escaped}", f"file:{quote(str(file))}"):
            assert lenses(uri) == client.lenses(file)

        # These mean nothing here.
        windows = ["file:///c%3A/My%20Work", "file:///C:/Work", "file:///C:\\Work"]
        folders = [{"uri": uri, "name": "Work"} for uri in windows]
        client.notify(
            "workspace/didChangeWorkspaceFolders", event={"added": folders, "removed": []}
        )
        for uri in (*(f"{each}/A.java" for each in windows), "untitled:A.java", "file:///%00.java"):
            document = {"uri": uri, "languageId": "java", "version": 0, "text": "class A {}"}
            client.notify("textDocument/didOpen", textDocument=document)
            assert lenses(uri) == []
        assert client.ready()["requirements"] == 20
        assert client.messages == []
