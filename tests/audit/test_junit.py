from pathlib import Path

import pytest

from reqlens.code.ends import code_end
from reqlens.features.audit.junit import read_suites
from reqlens.features.audit.results import Results

# What the tools wrote for `Tests.java`, less times, output and the frames of libraries.
REAL = Path(__file__).with_name("junit")
ENDED = {
    "passed": """BankTest#passes() BankTest#paramOk(String) BankTest#namedOk() BankTest#withdraw()
        BankTest.WhenOpen#accepts() AbstractContract AbstractContract#contract() OuterTest#fine()
        DeepTest#same() DeepTest#over() MoreTest#two() MoreTest#three(int)""",
    "failed": """BankTest#fails() BankTest#param(int) BankTest#named() BankTest#overdrawn()
        BankTest#repeated(RepetitionInfo) BankTest#factory() BankTest#pattern(int) NamedTest#fines()
        BankTest.WhenLocked#refuses() SetupTest#stores() TeardownTest#stores() WholeTest OuterTest
        GenTest#locks_after_five() SubTest DeepTest.A#same() DeepTest.A.B#same() DeepTest.C#same()
        DeepTest#over(int) DeepTest#noArgs(int) MoreTest#one()""",
    "not-run": "BankTest#off() BankTest#assumes() DeepTest#off(int) OffTest#a() OffTest",
}
SOURCE = r"""package p;
    abstract class Base { @Test void inherited() { hook(); } @BeforeEach void prepare() {} }
    class Steps { static void open() {} static void unused() {} }
    class T extends Base {
        @Test void a() { helper(); }
        @Test void b(int n) { helper(); }
        void helper() { Steps.open(); }
        @BeforeClass void connect() {}
        @Test @DisplayName("caf\u00e9 " + "\"x\"") void shown() {}
        @ParameterizedTest void one(int n) {}
        @ParameterizedTest void other(int n) {}
        @ParameterizedTest(name = "it''s {0}") void quoted(int n) {}
        @TestFactory void made() { dynamicTest("a loan of " + n); }
        @TestFactory void built() {}
        class Inner { @Test void c() {} }
    }
    class Small extends Base { @Test void x() {} @Test void y_z() {} }
"""
FAILED, SKIPPED = "<failure/>", "<skipped/>"
FIRST = ("p.T", "[1] 5", "")


def results_of(project, cases, folder="."):
    xml = "".join(f"<testcase classname='{c}' name='{n}'>{body}</testcase>" for c, n, body in cases)
    project.write(f"{folder}/TEST-r.xml", f"<testsuites><testsuite>{xml}</testsuite></testsuites>")
    return Results(read_suites([project.root]), project.sources())


@pytest.mark.parametrize("tool", ["gradle-9.3.1", "surefire-3.5.3", "surefire-3.5.6"])
def test_real_results(project, tool):
    project.write("Tests.java", (REAL / "Tests.java").read_text())
    results = Results(read_suites([REAL / f"{tool}.xml"]), project.sources())
    ended = {name: outcome for outcome, names in ENDED.items() for name in names.split()}
    assert {n: results.outcome(code_end("Tests.java", f"bank.{n}")) for n in ended} == ended
    assert results.unmatched == 0
    assert all(each.test for each in results.failures)


@pytest.mark.parametrize(
    ("cases", "test", "outcome"),
    [
        ([("p.T", "a()", "<error/>")], "T#a()", "failed"),
        ([("p.T", "a", "<flakyFailure/><system-out/>")], "T#a()", "passed"),
        ([("p.T", "a", "")], "T#b(int)", "not-run"),
        ([("q.T", "a", "")], "T#a()", "not-run"),
        ([("p.T", "a display name", "")], "T#a()", "not-run"),
        ([("p.T", 'café "x"', "")], "T#shown()", "passed"),
        ([("p.Small", "Small, y z", "")], "Small#y_z()", "passed"),
        ([("p.T", "b(int)[1]", ""), ("p.T", "b[2: x]", FAILED)], "T#b(int)", "failed"),
        ([("p.T", "it&apos;s 5", "")], "T#quoted(int)", "passed"),
        ([("p.T", "a loan of 5", "")], "T#made()", "passed"),
        ([("p.T", "one(int) [1] 5", "")], "T#one(int)", "passed"),
        # Two tests can have these names.
        ([FIRST], "T#one(int)", "unclear"),
        ([FIRST, FIRST], "T#one(int)", "passed"),
        ([FIRST, ("p.T", "[1] 6", FAILED)], "T#one(int)", "unclear"),
        ([("p.T", "any name", "")], "T#built()", "unclear"),
        # A class
        ([("p.T", "a", ""), ("p.T$Inner", "c", FAILED)], "T", "failed"),
        ([("p.Small", "x", "")], "Small", "not-run"),
        ([("p.Small", "x", ""), ("p.Small", "y_z", "")], "Small", "passed"),
        ([("p.T", "p.T", "<error/>")], "T.Inner#c()", "failed"),
        ([("p.T", "connect", FAILED), ("p.T", "a", SKIPPED)], "T#a()", "failed"),
        # A helper
        ([("p.T", "a", ""), ("p.T", "b", "")], "T#helper()", "passed"),
        ([("p.T", "a", "")], "T#helper()", "not-run"),
        ([("p.T", "a", ""), ("p.T", "b", FAILED)], "Steps#open()", "failed"),
        ([("p.T", "a", ""), ("p.T", "b", "")], "Steps", "passed"),
        ([("p.T", "a", "")], "Steps#unused()", "not-run"),
        ([("p.T", "inherited", ""), ("p.Small", "x", FAILED)], "Base#prepare()", "failed"),
    ],
)
def test_outcomes(project, cases, test, outcome):
    project.write("src/test/java/T.java", SOURCE)
    results = results_of(project, cases)
    assert results.outcome(code_end("src/test/java/T.java", f"p.{test}")) == outcome


def test_one_modules_results_do_not_pass_its_namesake(project):
    paths = [f"{module}/src/test/java/T.java" for module in ("core", "web")]
    for path in paths:
        project.write(path, SOURCE)
    results = results_of(project, [("p.T", "a", "")], "web/target")
    assert [results.outcome(code_end(each, "p.T#a()")) for each in paths] == ["not-run", "passed"]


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
