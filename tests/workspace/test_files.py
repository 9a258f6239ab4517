import pytest

from reqlens.engine.reader import SourceReader
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from support.projects import write

A = "class A { void m() {} }"


def reader_of(root):
    return SourceReader(root, [], Cache(None), Workers())


# Other files, then the Java files that are read, then those that are not.
TREES = {
    "gitignore": (
        {".gitignore": "gen/\n/Top.java\n*Draft.java\n!KeptDraft.java\n"},
        "src/Top.java src/KeptDraft.java",
        "src/gen/A.java Top.java src/MyDraft.java",
    ),
    "the nearest gitignore decides": (
        {".gitignore": "A.java\n", "core/.gitignore": b"\xef\xbb\xbf!A.java\r\nB.java\r\n"},
        "core/A.java web/B.java",
        "web/A.java core/B.java",
    ),
    "git's own list": ({".git/info/exclude": "mine/\n"}, "A.java", "mine/A.java"),
    "build output of each module": (
        {"pom.xml": "", "core/pom.xml": "", "web/build.gradle.kts": ""},
        "core/src/A.java web/src/build/A.java web/src/target/A.java",
        "target/A.java core/target/generated-sources/A.java web/build/A.java web/out/A.java",
    ),
    "tools' files": ({}, "A.java", ".idea/A.java node_modules/x/A.java .#A.java src/._A.java"),
    "settings": ({"reqlens.toml": '[java]\nexclude = ["old/"]\n'}, "A.java", "src/old/A.java"),
}


@pytest.mark.parametrize(("others", "read", "skipped"), TREES.values(), ids=TREES)
def test_which_files_are_read(tmp_path, others, read, skipped):
    write(tmp_path, others | dict.fromkeys(f"{read} {skipped}".split(), A))
    reader = reader_of(tmp_path)
    assert list(reader.read().codebase.files) == sorted(read.split())
    assert all(map(reader.cares_about, read.split()))
    assert not any(map(reader.cares_about, skipped.split()))


def test_a_module_opened_by_itself_honours_its_repository(tmp_path):
    write(tmp_path, {".git/HEAD": "", ".gitignore": "gen/", "m/A.java": A, "m/gen/A.java": A})
    assert list(reader_of(tmp_path / "m").read().codebase.files) == ["A.java"]


def test_settings_say_which_code_is_for_tests(tmp_path):
    files = dict.fromkeys(["kit/A.java", "src/test/A.java", "src/test/real/A.java", "A.java"], A)
    write(tmp_path, files | {"reqlens.toml": '[java]\ntests = ["kit/", "!src/test/real/"]'})
    codebase = reader_of(tmp_path).read().codebase
    assert set(filter(codebase.is_test, codebase.files)) == {"kit/A.java", "src/test/A.java"}


@pytest.mark.parametrize(
    ("encoding", "name", "settings"),
    [
        ("windows-1252", "größe", ""),
        ("utf-8-sig", "продлить", ""),
        ("utf-16", "貸出", ""),
        ("shift_jis", "貸出", 'encoding = "shift_jis"'),
        ("koi8-r", "продлить", 'encoding = "koi8-r"'),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(tmp_path, encoding, name, settings, line_end):
    text = f"class A {{{line_end}  void {name}() {{}}{line_end}}}"
    write(tmp_path, {"A.java": text.encode(encoding), "reqlens.toml": settings})
    _, method = reader_of(tmp_path).read().codebase.files["A.java"].declarations
    assert (method.name, method.name_at.line, method.name_at.column) == (name, 2, 7)


def test_empty_files_are_no_flaw(tmp_path, caplog):
    write(tmp_path, {"A.java": b"", "B.java": b"\xef\xbb\xbf", ".gitignore": b""})
    sources = reader_of(tmp_path).read()
    assert (len(sources.codebase.files), sources.problems, caplog.messages) == (2, [], [])


def test_a_new_build_file_turns_a_folder_into_output(tmp_path):
    reader = reader_of(write(tmp_path, {"target/A.java": A}))
    assert reader.read().codebase.files
    write(tmp_path, {"pom.xml": ""})
    assert reader.cares_about("pom.xml")
    reader.touch("pom.xml")
    assert not reader.read().codebase.files


def test_a_file_that_vanishes_before_it_is_read_is_no_flaw(tmp_path):
    reader = reader_of(write(tmp_path, {f"A{n}.java": A for n in range(9)}))
    reader.read_quickly()
    for file in tmp_path.glob("*.java"):
        file.unlink()
    sources = reader.read()
    assert (sources.problems, sources.codebase.files) == ([], {})


def test_once_saved_code_counts_as_it_stands_though_the_grammar_rejects_it(tmp_path):
    before, after = "class A { A() { super(); } }", "class A { A() { check(); super(); } }"
    reader = reader_of(write(tmp_path, {"A.java": before}))
    reader.read()
    reader.set_buffer("A.java", before)
    reader.set_buffer("A.java", after)
    write(tmp_path, {"A.java": after})
    reader.touch("A.java")
    assert reader.read().codebase.files == reader_of(tmp_path).read().codebase.files


@pytest.mark.parametrize("setting", [{"java": {"tests": ["kit/"]}}, {"encoding": "cp1250"}])
def test_a_new_setting_keeps_the_files_that_came_since_the_start(tmp_path, setting):
    reader = reader_of(write(tmp_path, {"A.java": A}))
    reader.read()
    write(tmp_path, {"B.java": A})
    reader.touch("B.java")
    reader.read()
    reader.configure(setting)
    assert list(reader.read().codebase.files) == ["A.java", "B.java"]
