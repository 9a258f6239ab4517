import json

import pytest

from requirements.results import saved, workbook


def lines_of(project):
    return [
        json.loads(line) for data in project.stored().values() for line in data.splitlines()[1:]
    ]


@pytest.mark.parametrize(
    ("place", "name"),
    [
        ("src/Bank.java:4", "Bank#lock(int)"),
        ("src/Bank.java:6", "Bank#lock(int)"),
        ("./src\\Bank.java:9:12", "Bank#fine(int)"),
        ("project/src/Bank.java:9", "Bank#fine(int)"),
        ("{root}/src/Bank.java", "Bank"),
        ("src/Bank.java:3", "Bank"),
        ("bank.Bank#rate(int)", "Bank#rate(int)"),
        ("src/package-info.java", "package-info.java"),
    ],
)
def test_places(bank, place, name):
    bank.write("src/package-info.java", "package bank;")
    bank.do("confirm", "REQ-1", place.format(root=bank.root))
    assert bank.links() == [f"REQ-1 {name} confirmed"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["confirm", "REQ-11", "src/Bank.java"], "did you mean REQ-1?"),
        (["confirm", "REQ-1", "Bank.java"], "did you mean src/Bank.java?"),
        (["confirm", "REQ-1", "src/Bank.java:99"], "line 99 of src/Bank.java is in no method"),
        (["confirm", "REQ-1", "requirements.md:99"], "none is on that line"),
        (["confirm", "REQ-1", "requirements.md:1"], "cannot refine itself"),
        (["confirm", "REQ-1", "REQ-22"], "did you mean the requirement REQ-2?"),
        (["confirm", "REQ-1", "../Out.java"], "lies outside"),
        (["confirm", "REQ-1", "Two#m"], "write Two#m() or Two#m(int)"),
        (["confirm", "REQ-1"], "give either"),
        (["confirm", "REQ-1", "Bank", "--from", "m.csv"], "give either"),
        (["confirm", "--from", "absent.csv"], "absent.csv: No such file"),
        (["confirm", "--suspect", "nothing"], "no requirement has the id nothing"),
        (["exempt", "Bank", "--reason", " "], "needs a reason"),
        (["undo", "REQ-1", "Bank"], "no decision on REQ-1 and Bank"),
        (["review"], "needs a terminal"),
    ],
)
def test_bad_input_gets_one_line(bank, arguments, complaint):
    bank.write("Two.java", "class Two { void m() {} void m(int n) {} }")
    [line] = bank.refuses(*arguments).splitlines()
    assert complaint in line


def test_who_decides(bank):
    bank.commit()
    bank.do("confirm", "REQ-1", "Bank#lock")
    bank.do("reject", "REQ-2", "Bank#lock", "--by", "Zoë", "--reason", 'Not "it"\nat all')
    assert [(line["by"], line.get("reason")) for line in lines_of(bank)] == [
        ("Ada", None),
        ("Zoë", 'Not "it"\nat all'),
    ]


@pytest.mark.parametrize(
    ("decision", "undoing", "noun"),
    [
        (["confirm", "REQ-1", "Bank#lock"], ["REQ-1", "src/Bank.java:4"], "confirmation"),
        (["reject", "REQ-1", "Bank#lock"], ["REQ-1", "Bank#lock"], "rejection"),
        (["exempt", "Bank#lock", "--reason", "Plumbing"], ["Bank#lock"], "exemption"),
    ],
)
def test_each_decision_can_be_undone(bank, decision, undoing, noun):
    bank.do(*decision)
    assert f"Withdrew the {noun}" in bank.do("undo", *undoing).out
    assert not bank.sources().ledger.decisions


def test_a_rejected_link_is_never_listed_again(bank):
    def listed():
        rows = bank.do("trace", "--top", "9", "--format", "jsonl").rows
        return {row["method"] for row in rows if row["requirement"] == "REQ-1"}

    assert "bank.Bank#lock(int)" in listed()
    bank.do("reject", "REQ-1", "Bank#lock")
    bank.edit("src/Bank.java", ">= 5", "> 5")
    assert "bank.Bank#lock(int)" not in listed()


@pytest.mark.parametrize(
    "text",
    [
        "requirement,path,line\nREQ-1,src/Bank.java,5\nREQ-2,src/Bank.java,\nREQ-1,src/Bank.java,4",
        "\ufeffOur matrix\r\n\r\nLine;Note; Path ;Requirement\r\n"
        '5.0;"a;\r\nb";src\\Bank.java;REQ-1\r\n;;;\r\n;;src/Bank.java;REQ-2 \r\n',
        '"requirement"\t"path"\t"line"\nREQ-1\tsrc/Bank.java\t5\nREQ-2\tsrc/Bank.java\n',
        "requirement,path\nREQ-1,src/Bank.java:5\nREQ-2,src/Bank.java\n",
    ],
)
def test_importing_a_matrix(bank, text):
    bank.write("docs/old matrix.csv", text)
    assert (
        bank.do("confirm", "--from", bank.root / "docs/old matrix.csv").out == "Imported 2 links\n"
    )
    assert bank.links() == ["REQ-1 Bank#lock(int) confirmed", "REQ-2 Bank confirmed"]
    assert bank.sources().evidence.links[0].origin.startswith("imported from docs/old matrix.csv")


def test_importing_a_workbook(bank, tmp_path):
    rows = [["Requirement", "Path", "Line"], ["REQ-1", "src/Bank.java", 5]]
    (tmp_path / "m.xlsx").write_bytes(saved(workbook(Links=[*rows, ["NO", "src/Bank.java"]])))
    complaint = "m.xlsx: sheet Links, row 3: no requirement has the id NO"
    assert complaint in bank.refuses("confirm", "--from", "m.xlsx")
    (tmp_path / "m.xlsx").write_bytes(saved(workbook(Links=rows)))
    bank.do("confirm", "--from", "m.xlsx")
    assert bank.links() == ["REQ-1 Bank#lock(int) confirmed"]


def test_an_import_is_all_or_nothing_and_names_each_bad_row(bank, tmp_path):
    bank.do("reject", "REQ-2", "Bank#lock", "--by", "Ada")
    rows = ["REQ-1,src/Bank.java,4", "NO,src/Bank.java,", "REQ-1,No.java,", "REQ-1,,", ""]
    rows += ["REQ-1,src/Bank.java,x", "REQ-2,src/Bank.java,4", "REQ-1,src/Bank.java,1,004"]
    (tmp_path / "m.csv").write_text("\n".join(["requirement,path,line", *rows]))
    assert bank.refuses("confirm", "--from", "m.csv").splitlines() == [
        "reqlens: m.csv:3: no requirement has the id NO",
        "reqlens: m.csv:4: No.java does not exist",
        "reqlens: m.csv:5: the path is missing",
        "reqlens: m.csv:7: x is no line number",
        "reqlens: m.csv:8: Ada rejected this link; drop the row, or undo that first",
        "reqlens: m.csv:9: the row has more cells than the header",
        "reqlens: 6 bad rows. Nothing was written.",
    ]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "must be CSV or a workbook with the columns"),
        ("source,target\nREQ-1,src/Bank.java", "must be CSV or a workbook with the columns"),
        ("requirement,path\n", "has no rows"),
        ("requirement,path,path\n", "two columns are named path"),
        (
            'requirement,path\n"REQ-1,src/Bank.java\nREQ-2,src/Bank.java',
            "m.csv:2: cannot be read: a quotation",
        ),
    ],
)
def test_files_that_are_no_matrix(bank, tmp_path, text, complaint):
    (tmp_path / "m.csv").write_text(text)
    assert complaint in bank.refuses("confirm", "--from", "m.csv")


def test_importing_again_clears_no_suspicion_and_names_no_outside_folder(bank, tmp_path):
    (tmp_path / "m.csv").write_text("requirement,path\nREQ-1,src/Bank.java")
    bank.do("confirm", "--from", tmp_path / "m.csv")
    bank.edit("src/Bank.java", ">= 5", "> 5")
    bank.do("confirm", "--from", "m.csv")
    assert bank.links() == ["REQ-1 Bank suspect code"]
    assert lines_of(bank)[0]["source"] == "m.csv"


def test_an_import_overrules_no_rejection_of_the_type(bank):
    bank.do("reject", "REQ-1", "src/Bank.java", "--members")
    bank.write("matrix.csv", "requirement,path,line\nREQ-1,src/Bank.java,4\n")
    assert "rejected this link" in bank.refuses("confirm", "--from", bank.root / "matrix.csv")


def test_a_report_never_takes_the_ledgers_place(linked):
    assert "would overwrite" in linked.refuses(
        "report", "--no-suggestions", "--csv", linked.root / ".reqlens/ledger.jsonl"
    )


def test_what_is_handed_on_names_no_folder_of_this_machine(bank):
    bank.write("../outside.md", "## REQ-1: Lockout\n\n## REQ-1: Again\n")
    bank.write("reqlens.toml", 'requirements = "../outside.md"')
    bank.do("check", "--write-baseline")
    bank.do("report", "--no-suggestions", "--output", bank.root / "report.html")
    for name in (".reqlens/baseline.jsonl", "report.html"):
        text = (bank.root / name).read_text()
        assert "../outside.md" in text
        assert str(bank.root.parent) not in text


def test_watching_fewer_requirements_keeps_the_other_fingerprints(bank, tmp_path):
    bank.edit("src/Bank.java", "class Bank", "// @req REQ-1\nclass Bank")
    assert "Now watching 1 more link" in bank.do("watch").out
    (tmp_path / "other.md").write_text("## X-1: Other\n\nText.\n")
    bank.do("watch", "--prune", "--requirements", tmp_path / "other.md")
    assert bank.sources().evidence.links[0].is_watched
