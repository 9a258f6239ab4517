"""The markers and the verdicts of other tracing tools."""

import json
from pathlib import Path

import pytest

# Small projects, each with whether OpenFastTrace itself passes it.
LINES = Path(__file__).with_name("openfasttrace.jsonl").read_text("utf-8").splitlines()
CASES = {case["name"]: case for case in map(json.loads, LINES)}
ITEM = "`dsn~bank.fee~2`\n\nLate days cost coins.\n\nNeeds: impl\n"


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_openfasttraces_verdict(project, case):
    for path, text in case["files"].items():
        project.write(path, text)
    project.watch()
    assert (project.complaints() == []) == case["passes"], project.complaints()


@pytest.mark.parametrize(
    ("path", "text", "counts"),
    [
        ("manual.md", "Text. <!-- TAG -->", True),
        ("manual.md", "<!--\nTAG\n-->", True),
        ("manual.md", "TAG `<!-- TAG -->`\n```\n<!-- TAG -->\n```\n\n    <!-- TAG -->", False),
        ("manual.rst", ".. TAG", True),
        ("manual.rst", "TAG\n\n.. code::\n\n   .. TAG", False),
        ("manual.adoc", "// TAG", True),
        ("manual.adoc", "TAG\n----\n// TAG\n----", False),
    ],
)
def test_in_a_document_a_tag_counts_in_a_comment(project, path, text, counts):
    project.write("doc/spec.md", ITEM)
    project.write("A.java", "class A {}")
    project.write(path, text.replace("TAG", "[impl->dsn~bank.fee~2]"))
    assert project.links() == ([f"dsn~bank.fee {path} confirmed"] if counts else [])


@pytest.mark.parametrize(
    ("tag", "failures"),
    [
        ("[[bank.fee:2]]", []),
        ("[[fee:2]]", []),
        ("[[fee:1]]", ["suspect dsn~bank.fee"]),
        ("[[fine:2]]", ["unknown-requirement fine:2", "unmet-need dsn~bank.fee impl"]),
    ],
)
def test_short_tags(project, tag, failures):
    project.write("doc/spec.md", ITEM)
    project.write("A.java", f"// {tag}\nclass A {{}}")
    project.watch()
    assert project.failures() == failures


def test_elsewhere_a_short_tag_is_a_comment(linked):
    linked.write("A.java", "// [[row:2]]\nclass A {}")
    assert linked.failures() == []


@pytest.mark.parametrize(
    ("head", "value"),
    [
        ("", "Ids.LOCK"),
        ("import static p.Ids.LOCK;", "{LOCK}"),
        ("import static p.Ids.*;", "value = LOCK"),
        ("", "OWN"),
    ],
)
def test_reqstools_constants(bank, head, value):
    bank.write("p/Ids.java", 'class Ids { // LOCK = "old";\nstatic final String LOCK = "REQ-1"; }')
    bank.write(
        "A.java", f'{head} class A {{ String OWN = "REQ-1"; @Requirements({value}) void m() {{}} }}'
    )
    assert bank.links() == ["REQ-1 A#m() confirmed"]


def test_a_constant_that_cannot_be_resolved_is_a_finding(linked):
    linked.write("A.java", "@Requirements(Gone.LOCK) class A {}")
    assert linked.failures() == ["unknown-requirement Gone.LOCK"]


def test_an_own_pattern_matches_annotations_and_says_when_it_matches_nothing(linked):
    linked.write("reqlens.toml", """java.marker = '@Traces\\((.*)\\)'""")
    assert "matches no comment and no annotation" in linked.check().notices[0]
    linked.edit("src/Bank.java", "boolean lock", '@Traces({"REQ-1", "REQ-2"}) boolean lock')
    assert linked.check().notices == []
    assert linked.links()[:2] == [
        "REQ-1 Bank#lock(int) confirmed",
        "REQ-2 Bank#fine(int) confirmed",
    ]
    assert linked.failures() == ["unwatched REQ-2"]


@pytest.mark.parametrize(
    ("keyword", "link"),
    [
        ("REQ-7", "A#b() confirmed"),
        ("n > 5", "A#b() confirmed"),
        ("REQ", "A#a() confirmed"),
        ("RE", "RE broken code"),
    ],
)
def test_doorstops_keywords_are_whole_words_in_raw_lines(project, keyword, link):
    project.write("reqs/.doorstop.yml", "settings: {prefix: R, sep: '', digits: 1}")
    reference = f"references: [{{type: file, path: A.java, keyword: '{keyword}'}}]"
    project.write("reqs/R1.yml", f"text: It locks.\n{reference}")
    project.write(
        "A.java",
        "class A {\nvoid a() { /* REQ-70 */ }\n/** @see REQ-7 */\nvoid b() { f(n > 5); }\n}",
    )
    assert project.links() == [f"R1 {link}"]
