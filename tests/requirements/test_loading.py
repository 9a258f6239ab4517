import subprocess
import sys

import pytest

from reqlens.base.problems import InputError
from reqlens.requirements import archives
from reqlens.requirements.discovery import may_hold_requirements
from reqlens.requirements.limits import MAX_FILE_BYTES, MAX_PROBLEMS
from requirements.results import contents, fields, only_message, problems, zipped

GOOD = "## REQ-1: Lockout\n\nLock it.\n"


@pytest.mark.parametrize(
    "path",
    [
        "requirements.md",
        "docs/Requirements.CSV",
        "docs/a/requirements.jsonl",
        "doc/design.md",
        "doc/spec/system.md",
        "doc/system_requirements.md",
        "doc/design/runtime_view.md",
        "jira.csv",
        "docs/issues.json",
        "docs/SRS.docx",
        "docs/backlog.xlsx",
        "any/export.reqifz",
        "docs/a.sdoc",
        "docs/needs.json",
        "requirements/UC1.txt",
        "features/login.feature",
        "docs/reqstool/requirements.yml",
        "docs/requirements/license-keys.md",
        "any/REQ001.yml",
        "any/Pflichtenheft.adoc",
        "any/SRSDocument.pdf",
        "any/SyRS_v2.docx",
        "any/требования.md",
        "any/要件定義.md",
        "any/Exigences.html",
        "any/SRS.doc",
        "src/main/asciidoc/requisitos.adoc",
        "openspec/specs/fees/spec.md",
        "shop/.kiro/specs/pay/cards/requirements.md",
    ],
)
def test_discovery_looks_at(path):
    assert may_hold_requirements(path)


@pytest.mark.parametrize(
    "path",
    [
        "README.md",
        "CHANGELOG.md",
        "docs/README.md",
        "docs/adr/0001-requirements.md",
        "docs/guides/deep/page.md",
        "docs/requirements-dev.txt",
        "openspec/changes/archive/a/specs/b/spec.md",
        ".kiro/specs/a/b/tasks.md",
        "doc/changes/design_1.0.md",
        "requirements.txt",
        "requirements/dev.txt",
        "package.json",
        "src/test/resources/requirements.md",
        "tests/fixtures/a.reqif",
        "node_modules/a/spec.md",
        "docs/~$requirements.docx",
        "templates/spec-template.md",
        "docs/spec/openapi.json",
        "src/main/java/spec/Design.java",
    ],
)
def test_discovery_passes_over(path):
    assert not may_hold_requirements(path)


def test_discovery_is_quiet_about_files_that_are_something_else(read):
    files = {
        "docs/requirements.md": GOOD,
        "requirements.yml": "- src: an.ansible.role",
        "docs/design.md": "## APP-4711: A ticket\n## A2: An option\n",
        "docs/requirements/introduction.md": "# Scope\nProse.",
    }
    assert contents(read(files, named=[])) == [("REQ-1", "Lockout", "Lock it.")]


def test_gherkin_under_test_resources_is_read_or_named(read):
    usual, other = "src/test/resources/features/a.feature", "b/src/test/resources/org/b.feature"
    files = dict.fromkeys([usual, other], "Feature: A\n Scenario: Tested")
    found = read(files, named=[])
    assert (fields(found, "id"), problems(found)) == (
        ["a/tested"],
        [(other, None, "skipped-features")],
    )
    files["requirements.md"] = GOOD
    assert only_message(read(files, named=[])).startswith("2 Gherkin files under test resources")
    assert problems(read(files, named=["requirements.md"])) == []


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("windows-1250", "Hasło"),
        ("windows-1251", "Вход"),
        ("shift_jis", "貸出"),
        ("gbk", "登录"),
    ],
)
def test_an_encoding_that_one_word_cannot_show_must_be_named(read, encoding, title):
    text = f"id,title\r\nR1,{title}\r\n"
    files = {"a.csv": text.encode(encoding)}
    found = read(files)
    assert (found.requirements, problems(found)) == ([], [("a.csv", 2, "unreadable-file")])
    assert "its encoding is unclear; save it as UTF-8" in only_message(found)
    assert "encoding =" in only_message(found)
    assert contents(read(files, encoding=encoding)) == [("R1", title, "")]
    assert contents(read({"a.csv": text}, encoding=encoding)) == [("R1", title, "")]


@pytest.mark.parametrize(
    "title", ["Größe in m³", "¿Está «créée»?", "“Ação” \u2013 5 €…", "þáði hääyö", "l\u2019été"]
)
def test_western_text_in_windows_1252_needs_no_setting(read, title):
    found = read({"a.csv": f"id,title\r\nR1,{title}\r\n".encode("cp1252")})
    assert contents(found) == [("R1", title, "")]


def test_a_sentence_shows_its_encoding(read):
    title = "Po pěti neúspěšných pokusech o přihlášení se účet uzamkne"
    found = read({"a.csv": f"id,title\r\nR1,{title}\r\n".encode("cp1250")})
    assert contents(found) == [("R1", title, "")]


def test_a_file_that_is_not_in_the_named_encoding_is_refused(read):
    found = read({"a.md": "# Menu\n## REQ-1: Café\n".encode("cp1252")}, encoding="shift_jis")
    assert (found.requirements, problems(found)) == ([], [("a.md", 2, "unreadable-file")])
    assert "not UTF-8 or SHIFT_JIS; save it as UTF-8" in only_message(found)
    assert "encoding =" in only_message(found)


def test_a_file_that_belies_its_byte_order_mark_is_refused(read):
    found = read({"a.md": "# Menu\n".encode("utf-8-sig") + "## REQ-1: Café\n".encode("cp1252")})
    assert (found.requirements, problems(found)) == ([], [("a.md", 2, "unreadable-file")])


def test_a_design_documents_encoding_matters_only_if_it_holds_requirements(read):
    notes = {"design.md": "# Café\nProse.".encode("cp1252")}
    assert contents(read(notes, named=[], encoding="shift_jis")) == []
    found = read({"design.md": "## REQ-1: Café".encode("cp1252")}, named=[], encoding="shift_jis")
    assert (found.requirements, problems(found)) == ([], [("design.md", 1, "unreadable-file")])


def test_unsaved_text_wins(read):
    found = read({"a.md": GOOD}, buffers={"a.md": "## REQ-2: Typed\r\n"})
    assert contents(found) == [("REQ-2", "Typed", "")]


def test_a_missing_path_is_an_error(read):
    with pytest.raises(InputError, match=r"gone\.md: no such file"):
        read({}, named=["gone.md"])


def test_a_file_named_twice_is_read_once(read):
    assert len(contents(read({"a/b.md": GOOD}, named=["a/b.md", "a", "a"]))) == 1


def test_a_file_outside_the_root_keeps_its_absolute_path(read, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "a.md"
    outside.write_text(GOOD)
    assert fields(read({}, named=[outside]), "path") == [outside.as_posix()]


def test_a_folder_without_ids_is_read_by_its_headings(read_settled):
    files = {"a/x.md": "## Login\nBy name.\n## Fees\nIn coins.", "a/y.md": "## Login\nBy card."}
    assert [row[0] for row in contents(read_settled(files, named=["a"]))] == [
        "x/login",
        "fees",
        "y/login",
    ]


def test_duplicates_and_unknown_parents_are_placed(read):
    found = read({"a.md": GOOD, "b.csv": "id,text,parent\nREQ-1,Again,\nREQ-2,Two,REQ-9\n"})
    assert problems(found) == [("b.csv", 2, "duplicate-id"), ("b.csv", 3, "unknown-parent")]
    assert "a.md:1" in found.problems[0].message


def test_problems_past_the_limit_are_counted(read):
    found = read({"a.csv": "id,text\n" + ",lost\n" * (MAX_PROBLEMS + 50)})
    assert len(found.problems) == MAX_PROBLEMS
    assert "50 more" in found.problems[-1].message


ENTITY = '<!DOCTYPE a [<!ENTITY x "y">]><a>&x;</a>'
BROKEN = {
    "entity.reqif": (ENTITY, "entities"),
    "entity.docx": (zipped({"word/document.xml": ENTITY}), "entities"),
    "deep.reqif": ("<a>" * 5000, "100 levels"),
    "deep.json": ("[" * 5000 + "]" * 5000, "100 levels"),
    "deep.yml": ("- " * 5000, "100 levels"),
    "deep.md": (">" * 5000, "100 levels"),
    "cut.json": ('[{"id": "a",\n', "not JSON"),
    "cut.xlsx": (zipped({"a": "b"})[:40], "cut short"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(100), "password"),
    "other.xlsx": (zipped({"a": "b"}), "not what its name says"),
    "renamed.csv": (zipped({"a": "b"}), "binary"),
    "quotes.csv": ("id,text\n" + 'a","b\n' * 5000, "quotation marks"),
    "open.sdoc": ("[REQUIREMENT]\nSTATEMENT: >>>\n", "<<<"),
    "prose.feature": ("Prose.", "not Gherkin"),
    "a.pptx": ("PK", ".docx"),
    "cut.pdf": ("%PDF", "cut short"),
    "open.adoc": ("== A-1: One\n\n----\n== A-2: Two", "closes the block"),
    "deep.adoc": ("".join("*" * depth + " x\n" for depth in range(1, 200)), "100 levels"),
    "deep.html": ("<ul><li>" * 5000, "100 levels"),
    "deep.rst": ("- " * 5000 + "x", "100 levels"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_names_its_cause_and_hides_nothing(read, name):
    content, cause = BROKEN[name]
    found = read({name: content, "z.md": GOOD})
    assert fields(found, "id") == ["REQ-1"]
    assert (found.problems[-1].path, found.problems[-1].code) == (name, "unreadable-file")
    assert cause in found.problems[-1].message


def test_lists_nested_within_the_limit_lose_nothing(read):
    nested = "".join("  " * depth + "- x\n" for depth in range(100))
    assert fields(read({"a.md": GOOD + nested + "\n## REQ-2: After"}), "id") == ["REQ-1", "REQ-2"]


def test_a_file_past_the_size_limit_is_refused(read, tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert "limit of 100 MB" in only_message(read({}, named=["a.csv"]))


def test_an_archive_past_the_unpacked_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    message = only_message(read({"a.reqifz": zipped({"a.reqif": " " * 2**21})}))
    assert "unpacked it is over the limit of 1 MB" in message


def test_an_unused_reader_is_not_imported(write, tmp_path):
    write({"a.csv": "id,text\n1,a"})
    script = (
        "import sys, pathlib; from reqlens.requirements.loading import read_requirements;"
        "from reqlens.base.settings import Settings; root = pathlib.Path(sys.argv[1]);"
        "assert read_requirements(root, [root / 'a.csv'], [], Settings()).requirements;"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split()
    libraries = {"defusedxml", "gherkin", "mammoth", "markdown_it", "python_calamine", "yaml"}
    libraries |= {"docutils", "pypdfium2"}
    assert not libraries.intersection(modules)
    assert [name for name in modules if ".readers." in name] == [
        "reqlens.requirements.readers.delimited"
    ]
