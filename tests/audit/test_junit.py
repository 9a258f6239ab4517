import pytest

from reqlens.code.codebase import Codebase
from reqlens.code.ends import code_end
from reqlens.code.java.parser import parse_java
from reqlens.features.audit.junit import Results, read_cases

SOURCE = """package p;
    abstract class Base { void inherited() {} }
    class T extends Base { void a() {} void b(int n) {} class Inner { void c() {} } }
"""
FAILED, SKIPPED = "<failure/>", "<skipped/>"


@pytest.mark.parametrize(
    ("cases", "test", "outcome"),
    [
        ([("p.T", "a", "")], "p.T#a()", "passed"),
        ([("p.T", "a()", "<error/>")], "p.T#a()", "failed"),
        ([("p.T", "a", "<flakyFailure/><system-out/>")], "p.T#a()", "passed"),
        ([("p.T", "a", SKIPPED)], "p.T#a()", "not-run"),
        ([("p.T", "a", "")], "p.T#b(int)", "not-run"),
        ([("q.T", "a", "")], "p.T#a()", "not-run"),
        ([("p.T", "a display name", "")], "p.T#a()", "not-run"),
        ([("p.T", "a display name", "")], "p.T", "passed"),
        ([("p.T", "b(int)[1]", ""), ("p.T", "b[2: x]", FAILED)], "p.T#b(int)", "failed"),
        ([("p.T$Inner", "c", "")], "p.T.Inner#c()", "passed"),
        ([("p.T", "a", ""), ("p.T$Inner", "c", FAILED)], "p.T", "failed"),
        ([("p.T", "inherited", "")], "p.Base#inherited()", "passed"),
        ([("p.T", "a", ""), ("p.T", "", "<error/>")], "p.T#a()", "passed"),
    ],
)
def test_outcomes(tmp_path, cases, test, outcome):
    xml = "".join(f'<testcase classname="{c}" name="{n}">{body}</testcase>' for c, n, body in cases)
    (tmp_path / "TEST-p.T.xml").write_text(f"<testsuites><testsuite>{xml}</testsuite></testsuites>")
    results = Results(read_cases([tmp_path]), Codebase({"T.java": parse_java(SOURCE)}))
    assert results.outcome(code_end("T.java", test)) == outcome


@pytest.mark.parametrize(
    ("xml", "complaint"),
    [
        ("<testsuite>\n<testcase", "r.xml:2: it is not well-formed XML"),
        ("<project/>", "r.xml is no JUnit XML"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "declares XML entities"),
    ],
)
def test_bad_results(bank, tmp_path, xml, complaint):
    (tmp_path / "r.xml").write_text(xml)
    assert complaint in bank.refuses("report", "--junit", "r.xml")
    assert "holds no TEST-*.xml" in bank.refuses("report", "--junit", ".")
    assert not (tmp_path / "reqlens-report.html").exists()
