"""A marker that a code action writes is in the project's dialect, and reads back as that link."""

import json

import pytest

from reqlens.code.ends import code_end
from reqlens.engine.reader import open_reader
from reqlens.features.editor.markers import marker_edits
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from support.projects import write

PLACES = {
    "a method": ("class A {\n    /** Doc. */\n    @Override\n    void m() {}\n}\n", "A#m()"),
    "a type": ("package p;\nimport java.util.List;\n\nclass A { void m() {} }\n", "p.A"),
    "after other code": ("class A { void a() {} /* é */ void m() {} }", "A#m()"),
}  # fmt: skip
# A marker that the project has, an id, and what is written for that id.
DIALECTS = [
    ("", "REQ-2", "// @req REQ-2"),
    ("", "Use case 7, part */ 2", '// @req "Use case 7, part */ 2"'),
    ("", "要件-2", "// @req 要件-2"),
    ("// @relation(REQ-1, scope=class)", "REQ-2", "// @relation(REQ-2, scope="),
    ("// @need-ids: REQ-1", "REQ-2", "// @need-ids: REQ-2"),
    ("// @wi REQ-1", "REQ-2", "// @wi REQ-2"),
    ("// @wi REQ-1", "login", "// @req login"),
    ('@Requirements("REQ-1")', "REQ-2", '@Requirements("REQ-2")'),
]


def marked(root, path, name, requirement):
    """Writes the marker, and returns the file's text and its links."""
    sources = open_reader(root, [], Cache(None), Workers()).read()
    text, wanted = (root / path).read_text(), sources.requirements.by_id[requirement]
    lines = text.split("\n")
    for each in reversed(marker_edits(sources, wanted, code_end(path, name), text)):
        line = lines[each.at.line - 1]
        lines[each.at.line - 1] = line[: each.at.column] + each.new + line[each.at.column :]
    (root / path).write_text("\n".join(lines))
    after = open_reader(root, [], Cache(None), Workers()).read()
    before, now = sources.codebase.files[path], after.codebase.files[path]
    assert not now.is_damaged
    assert now.named(name).fingerprint == before.named(name).fingerprint
    assert after.evidence.unknown_ids == []
    links = after.evidence.by_end[code_end(path, name)]
    assert {link.state for link in links} == {"confirmed"}
    return "\n".join(lines), [link.requirement for link in links]


def requirements(*ids):
    return {"requirements.jsonl": "\n".join(json.dumps({"id": each, "title": "A"}) for each in ids)}


@pytest.mark.parametrize(("code", "name"), PLACES.values(), ids=PLACES)
@pytest.mark.parametrize(("used", "requirement", "written"), DIALECTS)
def test_each_dialect(tmp_path, code, name, used, requirement, written):
    files = {"A.java": code, "B.java": f"{used}\nclass B {{}}"}
    write(tmp_path, files | requirements("REQ-1", requirement))
    text, linked = marked(tmp_path, "A.java", name, requirement)
    assert written in text
    assert linked == [requirement]
    assert ("import io.github.reqstool" in text) == written.startswith("@Requirements")


@pytest.mark.parametrize(("path", "role"), [("A.java", "impl"), ("src/test/A.java", "itest")])
def test_openfasttrace_names_the_role_and_the_revision(tmp_path, path, role):
    item = "### Login\n`dsn~login~3`\n\nUsers log in.\n\nNeeds: impl, itest\n"
    write(tmp_path, {path: "class A {\n  void m() {}\n}", "doc/design.md": item})
    text, linked = marked(tmp_path, path, "A#m()", "dsn~login")
    assert f"  // [{role}->dsn~login~3]\n  void m()" in text
    assert linked == ["dsn~login"]


@pytest.mark.parametrize("value", ['"REQ-1"', '{"REQ-1"}', 'value = "REQ-1"', '{\n    "REQ-1"\n}'])
def test_a_second_id_joins_the_annotation(tmp_path, value):
    code = f"class A {{\n  @Requirements({value})\n  void m() {{}}\n}}"
    write(tmp_path, {"A.java": code} | requirements("REQ-1", "REQ-2"))
    text, linked = marked(tmp_path, "A.java", "A#m()", "REQ-2")
    assert (text.count("@Requirements"), linked) == (1, ["REQ-1", "REQ-2"])
