import csv
import json
import os
import re

import pypdfium2
import pytest

from support.client import Client

TESTS = """\
class BankTest {
    // @req REQ-1
    @Test void locks() {}
    // @req REQ-2
    @Test void fines() {}
}
"""
RESULTS = """<testsuite name="BankTest">
  <testcase classname="BankTest" name="locks"/>
  <testcase classname="BankTest" name="fines"><failure/></testcase>
</testsuite>"""
HOSTILE = '=1+1</script><!--<script><img src=x onerror="document.title=1"> $data'


@pytest.fixture
def show(browser, tmp_path):
    """Writes a project's report and opens it. It may raise nothing and load nothing."""
    page, complaints = browser.new_page(), []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda r: r.is_navigation_request() or complaints.append(r.url))

    def run(project, *options):
        project.do("report", *options)
        page.goto((tmp_path / "reqlens-report.html").as_uri())
        return page

    yield run
    page.close()
    assert complaints == []


def rows(page):
    return page.evaluate(
        """() => [...document.querySelectorAll("tbody tr")].map((row) =>
            [...row.cells].map((cell) => cell.innerText.replace(/\\s+/g, " ").trim()))"""
    )


def matrix(folder):
    with (folder / "matrix.csv").open(encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def go(page, tab):
    page.locator("nav a", has_text=tab).first.click()
    page.locator("nav a[aria-current]", has_text=tab).wait_for()
    return rows(page)


def test_the_matrix_with_test_results(linked, show):
    linked.write("src/test/java/BankTest.java", TESTS)
    linked.write("results/TEST-BankTest.xml", RESULTS)
    linked.edit("requirements.md", "a day.\n", "a day.\n\n## REQ-10: Rooms\n\nBook a room.\n")
    linked.commit()
    page = show(linked, "--no-suggestions", "--junit", linked.root / "results")
    assert page.locator("th").all_inner_texts()[1:4] == ["Implemented", "Tested", "Passing"]
    assert rows(page) == [
        ["REQ-1 Lockout", "Yes", "Yes", "Passed", "Bank#lock", "Passed BankTest#locks"],
        ["REQ-2 Fines", "Yes", "Yes", "Failed", "Bank#fine", "Failed BankTest#fines"],
        ["REQ-10 Rooms", "No", "No", "–", "", ""],
    ]
    assert page.locator("figure strong").all_inner_texts() == ["66%", "66%", "50%", "100%"]
    assert f"Commit {linked.git('rev-parse', 'HEAD').strip()} ·" in page.inner_text("header")
    assert "2 links are not watched for changes; reqlens watch" in page.inner_text("#notices")

    page.fill("#search", "CENTS late")
    assert [row[0] for row in rows(page)] == ["REQ-2 Fines"]
    page.get_by_role("button", name="1 not implemented").click()
    page.locator("tbody", has_text="Rooms").wait_for()
    assert len(rows(page)) == 1

    assert go(page, "Code")[1][:2] == ["Bank#lock(int) src/Bank.java:4", "implements"]
    page.get_by_role("link", name="REQ-1").first.click()
    page.get_by_text("Five wrong PINs").wait_for()
    assert len(rows(page)) == 1


def test_suspect_links_exemptions_and_unconfirmed_code(linked, show):
    linked.write("Game.java", "package toy; class Game { int roll(int n) { return n * 7 % 6; } }")
    linked.do("exempt", "Bank#rate", "--reason", "Arithmetic", "--by", "Ada")
    linked.commit()
    linked.edit("src/Bank.java", ">= 5", "> 5")
    page = show(linked, "--no-suggestions")
    assert "with uncommitted changes" in page.inner_text("header")
    assert "fails, with 1 finding." in page.inner_text("#notices")
    assert rows(page)[0][:3] == ["REQ-1 Lockout", "Suspect", "No"]
    [suspect] = go(page, "Suspect links")
    assert suspect[3].startswith("the code changed")
    assert go(page, "Exemptions")[0][2].startswith("Arithmetic by Ada on 2")
    assert [row[:2] for row in go(page, "Unconfirmed")] == [["bank", "1 of 2"], ["toy", "1 of 1"]]
    assert page.locator("figure").last.locator("button").all_inner_texts() == [
        "1 confirmed",
        "1 suspect",
        "1 unconfirmed",
    ]
    page.click("summary:text('toy')")
    page.get_by_text("Game#roll(int)").wait_for()


def test_verdicts_and_notes(bank, show, tmp_path):
    bank.do("confirm", "REQ-1", "Bank#lock", "--note", "The count")
    bank.do("assess", "REQ-1", "partial", "--reason", "No lock yet", "--by", "Ada")
    bank.do("assess", "REQ-2", "elsewhere", "--reason", "=Billing")
    page = show(bank, "--no-suggestions", "--csv", "matrix.csv")
    first, second = rows(page)
    assert (first[1], second[1]) == ("Partly", "Elsewhere")
    assert re.fullmatch("Verdict: No lock yet Partly, by Ada on .* Bank#lock The count", first[3])
    assert page.locator("figure strong").first.inner_text() == "0%"
    assert page.inner_text(".aside").split() == ["Not", "counted:", "1", "provided", "elsewhere"]
    assert [row["implemented"] for row in matrix(tmp_path)] == ["partial", "elsewhere"]
    found = [[r["verdict"], r["reason"], r["note"], r["text"]] for r in matrix(tmp_path)]
    assert found == [
        ["partial", "No lock yet", "The count", "Five wrong PINs lock the account."],
        ["elsewhere", "'=Billing", "", "A late book costs ten cents a day."],
    ]


def test_a_pass_names_the_violations_and_drafts_that_it_rests_on(bank, show):
    bank.edit("requirements.md", "A late book", "Status: draft\n\nA late book")
    bank.do("assess", "REQ-1", "violated", "--reason", "No lock")
    bank.do("check", "--write-baseline")
    page = show(bank, "--no-suggestions")
    assert "It accepts 1 violation." in page.inner_text("#notices .doubt")
    assert rows(page)[1][1] == "Not needed draft"


def test_suggestions_are_set_apart(project, library, show, tmp_path):
    project.root = library
    page = show(project, "--csv", "matrix.csv")
    assert page.locator("figure strong").first.inner_text() == "0%"
    assert "Suggested" not in page.inner_text("table")
    paper = sheets(page)
    assert len(paper) > 1
    assert all(re.search(r"library·(Commit|Nogitcommit)", each) for each in paper)
    assert "Suggested" not in "".join(paper)
    assert go(page, "Suggestions")[0][2] in ("Suggested likely", "Suggested possible")
    assert "Suggested" in printed(page)
    assert {row["path"] for row in matrix(tmp_path)} == {""}


def test_text_stays_text(bank, show, tmp_path):
    bank.root = bank.root.rename(tmp_path / "<b>$style")
    bank.write("requirements.jsonl", json.dumps(dict.fromkeys(["id", "title", "text"], HOSTILE)))
    bank.do("confirm", HOSTILE, "Bank#lock", "--by", HOSTILE)
    bank.do("reject", HOSTILE, "Bank#fine", "--reason", HOSTILE)
    bank.do("exempt", "Bank#rate", "--reason", HOSTILE)
    page = show(bank, "--no-suggestions", "--csv", "matrix.csv")
    for tab in ("Code", "Exemptions", "Rejections", "Requirements"):
        assert any(HOSTILE in cell for row in go(page, tab) for cell in row)
    assert page.title() == "<b>$style: traceability report"
    assert page.locator("img").count() == 0
    [row] = [row for row in matrix(tmp_path) if row["path"]]
    assert row["requirement"] == row["title"] == "'" + HOSTILE
    assert (row["line"], row["name"], row["status"]) == ("4", "bank.Bank#lock(int)", "confirmed")


def test_2000_requirements_and_50000_methods_are_drawn_a_page_at_a_time(project, show):
    lines = (json.dumps({"id": f"R-{n}", "title": f"Rule {n}"}) for n in range(2000))
    project.write("requirements.jsonl", "\n".join(lines))
    for file in range(500):
        marks = (f"// @req R-{file * 4 + n}\n" if n < 4 else "" for n in range(100))
        body = "".join(f"{mark}int m{n}() {{ return x * 2; }}\n" for n, mark in enumerate(marks))
        project.write(f"C{file}.java", f"package p{file // 10}; class C{file} {{\n{body}}}")
    page = show(project, "--no-suggestions")
    assert page.inner_text("#count") == "100 of 2,000 rows"
    page.click("#next")
    assert len(rows(page)) == 200
    page.fill("#search", "rule 1999")
    assert [row[3] for row in rows(page)] == ["C499#m3"]
    assert go(page, "Unconfirmed code")[0][1] == "960 of 1,000"
    assert page.locator("*").count() < 2000


def test_the_report_does_not_pass_what_check_cannot_judge(project, show):
    project.write("requirements.csv", "id,title,status\nR-1,Later,draft\n")
    page = show(project, "--no-suggestions")
    assert "gives no verdict: no Java files" in page.inner_text("#notices")
    assert go(page, "Findings") == [["Not checked", "no Java files in project"]]


def test_no_input_is_overwritten(bank):
    before = (bank.root / "requirements.md").read_text()
    run = bank.refuses("report", "--no-suggestions", "--csv", bank.root / "requirements.md")
    assert "would overwrite" in run
    assert (bank.root / "requirements.md").read_text() == before
    assert "cannot be written" in bank.refuses("report", "--no-suggestions", "-o", ".")


def test_an_editors_report_is_about_the_saved_text(linked, cache_folder):
    with Client(linked.root) as client:
        client.ready()
        text = (linked.root / "src/Bank.java").read_text()
        client.open("src/Bank.java", text.replace(">= 5", "> 5"))
        client.eventually(lambda: client.flagged("src/Bank.java", "suspect"))
        uri = client.command("report")["uri"]
    [file] = cache_folder.rglob("*.html")
    assert uri == file.as_uri()
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', file.read_text())[1])
    assert [link["status"] for link in data["links"]] == ["confirmed", "confirmed"]


def test_levels_have_a_tab_with_their_gaps(project, show, tmp_path):
    table = "id,title,parent\nBR-1,Trust,\nBR-2,<b>Income,\nSR-1,Lock,BR-1\nSR-2,Fines,\n"
    project.write("requirements.csv", table)
    project.write("A.java", "// @req SR-1\nclass A {}")
    project.do("watch")
    project.do("reject", "BR-2", "SR-2")
    project.edit("requirements.csv", "Trust", "Safety")
    page = show(project, "--no-suggestions", "--csv", "matrix.csv")
    assert go(page, "Levels") == [
        ["BR-1 Safety BR", "Suspect", "", "Suspect SR-1 Lock"],
        ["BR-2 <b>Income BR", "No", "", "Nothing refines it"],
        ["SR-1 Lock SR", "Yes", "Suspect BR-1 Safety the parent changed", ""],
        ["SR-2 Fines SR", "No", "Nothing asked for it", ""],
    ]
    assert go(page, "Suspect links")[0][:2] == ["BR-1 Safety", "SR-1 Lock as its child"]
    assert go(page, "Rejections")[0][:2] == ["BR-2 <b>Income", "SR-2 Fines as its child"]
    assert ",SR-1,refines,suspect," in (tmp_path / "matrix.csv").read_text()


LONG = "refusesEveryWithdrawalFromAnAccountThatWasLockedAfterFiveWrongPins"


@pytest.fixture
def crowded(project, show):
    """More tests than a cell shows, with long names. One fails, and one failure has no test."""
    project.write("requirements.csv", "id,title,text\nSW-1,Pay,Cash.\nSW-10,Lock,Five wrong PINs.")
    tests = "".join(f"// @req SW-10\n@Test void {LONG}{n}() {{}}\n" for n in range(7))
    project.write("src/test/java/T.java", f"class T {{\n{tests}}}")
    cases = [("T", f"{LONG}{n}", "<failure/>" * (n == 6)) for n in range(7)]
    cases.append(("gone.Old", "strays", "<error message='No database'/>"))
    xml = "".join(f'<testcase classname="{c}" name="{n}">{body}</testcase>' for c, n, body in cases)
    project.write("TEST-T.xml", f"<testsuite>{xml}</testsuite>")
    return show(project, "--no-suggestions", "--junit", project.root)


def sheets(page):
    """The text that lies on each, without white space."""
    document = pypdfium2.PdfDocument(page.pdf(format="A4"))
    return ["".join(each.get_textpage().get_text_bounded().split()) for each in document]


def printed(page):
    return "".join(sheets(page))


def test_paper_has_everything_and_names_a_filter(crowded):
    text = printed(crowded)
    for wanted in ("SW-10Lock", "FivewrongPINs.", "Cash.", "Nodatabase", "Findings"):
        assert wanted in text
    assert all(f"{LONG}{n}" in text.partition("Fromeachlinked")[0] for n in range(7))
    assert "Filtered" not in text
    assert "Contents:Requirements(2),Code(7)" in text
    crowded.select_option("#filter", "Failed")
    crowded.fill("#search", "pins")
    assert "FilteredbyFailed,search“pins”:1of2rows" in printed(crowded)


def test_a_failing_head_counts_the_baseline_too(bank, show):
    bank.confirm("REQ-1", "Bank#lock")
    bank.check("write")
    bank.edit("src/Bank.java", ">= 5", "> 5")
    head = show(bank, "--no-suggestions").inner_text("#notices")
    assert "fails, with 1 finding, beside 1 finding in the baseline." in head


def test_failures_are_never_out_of_sight(crowded):
    assert rows(crowded)[1][5].startswith(f"Failed T#{LONG}6")
    assert "2 test failures, of which 1 matched no test" in crowded.inner_text("#notices")
    stray = ["strays gone.Old", "Matches no single test here", "No database"]
    assert go(crowded, "Test failures")[0] == stray


@pytest.mark.parametrize("width", [360, 900])
def test_nothing_is_cut_on_a_small_screen(crowded, width):
    crowded.set_viewport_size({"width": width, "height": 700})
    overflowing = """() => [...document.querySelectorAll("html, main *")]
        .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1).length"""
    for tab in crowded.locator("nav a").all_inner_texts():
        go(crowded, tab.rstrip("0123456789"))
        assert crowded.evaluate(overflowing) == 0, tab


def test_the_address_and_the_focus_follow_the_reader(crowded):
    page = crowded
    page.locator("#search").press_sequentially("lock")
    page.locator("summary", has_text="SW-10").press("Enter")
    assert page.url.endswith("#tab=requirements&search=lock&open=SW-10")
    page.reload()
    page.get_by_text("Five wrong PINs.").wait_for()
    page.locator("tbody a").first.press("Enter")
    page.locator("table.code :focus").wait_for()
    page.go_back()
    page.locator("table.requirements summary:focus", has_text="SW-10").wait_for()
    page.go_back()
    page.locator("details.item:not([open])").wait_for()
    page.go_back()
    page.locator("summary", has_text="Pay").wait_for()
    assert page.input_value("#search") == ""
    page.locator("nav a", has_text="Findings").press("Enter")
    page.locator("nav a[aria-current]:focus", has_text="Findings").wait_for()


def test_revisions_missing_parents_and_who_recorded_a_marker(project, show):
    item = "### Lock\n`dsn~lock~2`\n\nLock it.\n\nCovers:\n* req~gone~1\n\nNeeds: impl\n"
    project.write("docs/requirements.md", item)
    project.write("A.java", "class A {\n// [impl->dsn~lock~2]\nint m() { return 1; } }")
    project.watch()
    project.edit("A.java", "return 1", "return 2")
    page = show(project, "--no-suggestions")
    page.fill("#search", "`dsn~lock~2`")
    assert "Its parent req~gone is not among the requirements" in rows(page)[0][0]
    assert re.search(r"marker in the code; recorded by Ada on 2\d", go(page, "Suspect")[0][3])


def test_a_dispute_shows_both_sides(bank, show, tmp_path):
    bank.commit()
    bank.git("switch", "--create", "other")
    bank.do("reject", "REQ-1", "Bank#lock", "--by", "Bob", "--reason", "Only a count")
    bank.commit()
    bank.git("switch", "main")
    bank.do("confirm", "REQ-1", "Bank#lock", "--by", "Ada")
    bank.commit()
    bank.git("merge", "other")
    bank.do("confirm", "REQ-1", "Bank#fine")
    page = show(bank, "--no-suggestions", "--csv", "matrix.csv")
    assert rows(page)[0][1] == "Suspect"
    assert rows(page)[0][3].startswith("Disputed Bank#lock")
    [row] = go(page, "Suspect links")
    assert row[:3] == ["REQ-1 Lockout", "Bank#lock(int) src/Bank.java", "Disputed"]
    assert re.search(r"rejected by Bob on [\d-]+: Only a count", row[3])
    assert "confirmed by Ada on" in row[3]
    assert ",disputed," in (tmp_path / "matrix.csv").read_text()


@pytest.fixture
def refined(project):
    """A parent, and its child with two overloads and two tests that passed."""
    project.write("requirements.csv", "id,title,parent\nBR-1,Trust,\nSR-1,Lock,BR-1\n")
    project.write("A.java", "class A {\nint m() { return 1; }\nint m(int n) { return n * 2; }\n}")
    project.write("src/test/java/T.java", "class T {\n@Test void a() {}\n@Test void b() {}\n}")
    for place in ("A.java:2", "A.java:3", "T#a", "T#b"):
        project.do("confirm", "SR-1", place, "--note", "Seen", "--by", "Bob")
    project.watch()
    cases = '<testcase name="a"/><testcase name="b"/>'
    project.write("TEST-T.xml", f'<testsuite name="T">{cases}</testsuite>')
    return project


@pytest.mark.parametrize(
    ("path", "old", "new", "wanted"),
    [
        ("A.java", "class", "class", ["covered", "covered", "passed"]),
        ("A.java", "n * 2", "n * 3", ["suspect", "covered", "passed"]),
        ("A.java", "int m() { return 1; }", "", ["suspect", "covered", "passed"]),
        ("src/test/java/T.java", "@Test void b() {}", "", ["covered", "suspect", "not-run"]),
    ],
)
def test_a_sound_link_does_not_hide_one_in_doubt(refined, tmp_path, path, old, new, wanted):
    refined.edit(path, old, new)
    refined.do("report", "--no-suggestions", "--csv", "matrix.csv", "--junit", refined.root)
    found = {r["title"]: [r["implemented"], r["tested"], r["passing"]] for r in matrix(tmp_path)}
    assert found == {"Trust": wanted, "Lock": wanted}


def test_a_link_is_told_from_its_overload_and_a_note_from_our_words(refined, show, tmp_path):
    refined.edit("A.java", "n * 2", "n * 3")
    refined.commit()
    page = show(refined, "--no-suggestions", "--csv", "matrix.csv")
    assert [row[3] for row in rows(page)] == [
        "Refined by SR-1 Suspect",
        "Suspect A#m(int) the code changed Seen A#m() Seen",
    ]
    page.click("summary:has-text('SR-1')")
    assert "A#m() Seen by Bob on 2" in rows(page)[1][3]
    [row] = [row for row in matrix(tmp_path) if row["status"] == "suspect"]
    assert (row["note"], row["trouble"]) == ("Seen", "the code changed")
    assert row["commit"] == refined.git("rev-parse", "HEAD").strip()


def test_the_head_says_of_when_the_results_are(refined, show):
    options = ("--no-suggestions", "--junit", refined.root)
    assert "out of date" not in show(refined, *options).inner_text("#notices")
    os.utime(refined.root / "TEST-T.xml", (86_400, 86_400))
    assert "out of date" in refined.do("report", *options).err
    page = show(refined, *options)
    assert "2 test results in 1 file, written 1970-01-02 00:00 UTC" in page.inner_text("header")
    assert "out of date: some are older than A.java" in page.inner_text("#notices")
    refined.write("TEST-T.xml", "<testsuite/>")
    assert "holds no test result" in show(refined, *options).inner_text("#notices")


def test_a_pass_says_what_was_not_asked_and_keeps_the_warnings(project, show):
    project.write("reqlens.toml", "[check]\nrequire-confirmed-code = true\n")
    project.write("docs/requirements.md", "### Lock\n`dsn~lock~1`\n\nLock it.\n\nNeeds: impl\n")
    project.write("A.java", "// [impl->dsn~lock~1]\nclass A {}")
    project.write("ci/build.yml", "# [impl->dsn~gone~1]\n")
    project.watch()
    page = show(project, "--no-suggestions")
    wanted = "passes. It is not set to fail on missing tests."
    assert wanted in page.inner_text("#notices")
    [[status, text]] = go(page, "Findings")
    assert (status, text.partition(":")[0]) == ("Warning", "ci/build.yml")
