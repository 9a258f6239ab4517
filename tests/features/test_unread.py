"""`check` does not pass over what it could not read, unless that is accepted."""

import json

import pytest

from reqlens.base.problems import InputError
from requirements.results import workbook
from support.workspace import BANK


@pytest.fixture
def passing(project):
    project.write("requirements.md", "## REQ-1: Lockout\n\nFive wrong PINs lock the account.")
    project.write("src/Bank.java", BANK)
    project.confirm("REQ-1", "src/Bank.java:4")
    assert project.failures() == []
    return project


def test_a_baseline_accepts_only_as_much_of_a_partial_export_as_was_missing(passing):
    def export(total):
        issue = {"key": "APP-1", "fields": {"summary": "Log in", "status": {"name": "Draft"}}}
        passing.write("jira.json", json.dumps({"total": total, "issues": [issue]}))

    export(5)
    assert passing.failures() == ["partial-export 4 missing"]
    assert passing.failures("write") == passing.failures() == []
    export(6)
    assert passing.failures() == ["partial-export 5 missing"]


def test_a_baseline_accepts_each_skipped_sheet_apart(passing):
    rows = [["ID", "Title", "Status"], ["R-8", "Log in", "draft"]]
    other = [["No", "Description"], [1, "Log out"]]
    workbook(A=rows, B=other).save(passing.root / "srs.xlsx")
    assert passing.failures() == ["skipped-sheet B"]
    assert passing.failures("write") == []
    workbook(A=rows, B=other, C=other).save(passing.root / "srs.xlsx")
    assert passing.failures() == ["skipped-sheet C"]


def test_a_baseline_accepts_each_import_that_is_not_fetched_apart(passing):
    text = (
        "metadata: {urn: bank}\nrequirements:\n- {id: R_1, title: Log in}\n"
        "imports:\n  git:\n  - {url: 'https://example.org/a.git', path: docs}\n"
    )
    passing.write("requirements.yml", text)
    assert "partial-export git docs a.git" in passing.failures()
    assert passing.failures("write") == []
    passing.write("requirements.yml", text + "  - {url: 'https://example.org/b.git', path: docs}")
    assert passing.failures() == ["partial-export git docs b.git"]


@pytest.fixture(params=["with git", "without git"])
def linked_out(request, passing, tmp_path_factory):
    if request.param == "with git":
        passing.commit()
    outside = tmp_path_factory.mktemp("outside")
    (outside / "Other.java").write_text("// @req REQ-9\nclass Other {}")
    for link in ("src/shared", "node_modules", ".hidden"):
        (passing.root / link).symlink_to(outside)
    (passing.root / "inside").symlink_to("src")
    (passing.root / "file").symlink_to(outside / "Other.java")
    return passing


def test_a_link_to_a_folder_outside_fails_and_stays_unread(linked_out):
    assert [(e.path, e.code) for e in linked_out.check().failures] == [
        ("src/shared", "unread-folder")
    ]
    assert list(linked_out.sources().codebase.java_paths) == ["src/Bank.java"]
    assert linked_out.failures("write") == linked_out.failures() == []


def test_a_link_that_is_excluded_or_ignored_is_no_finding(linked_out):
    for pattern in ("src/shared", "shared/", "src/shared/**"):
        linked_out.write("reqlens.toml", f'[java]\nexclude = ["{pattern}"]')
        assert linked_out.failures() == []
    linked_out.write("reqlens.toml", "")
    linked_out.write(".gitignore", "shared")
    assert linked_out.failures() == []


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("requirements.xml", ""),
        ("module/items.xml", ""),
        ("imported/items.xml", 'requirements = ["requirements.md", "imported"]'),
    ],
)
def test_openfasttrace_xml_is_reported_and_other_xml_is_not(passing, path, settings):
    passing.write("reqlens.toml", settings)
    passing.write("imported/more.md", "## REQ-2: Later\nStatus: draft")
    passing.write(path, "<settings><!-- <specdocument> --></settings>")
    assert passing.sources().problems == []
    passing.write(path, '<?xml version="1.0"?>\n<!-- A > B -->\n<specdocument>\n</specdocument>')
    (complaint,) = passing.complaints()
    assert complaint.startswith(f"{path}: no-requirements: no requirements: OpenFastTrace's XML")
    assert passing.failures("write") == []


def test_the_decisions_of_a_project_within_are_not_passed_over(passing):
    passing.write("billing/src/Bill.java", "class Bill {}")
    passing.write("billing/.reqlens/ledger.jsonl", "")
    for use in ("read", "write"):
        with pytest.raises(InputError, match=r"billing/\.reqlens: these decisions .* `--root`"):
            passing.failures(use)
    passing.write("reqlens.toml", '[java]\nexclude = ["billing"]')
    assert passing.failures() == []


def test_the_summary_counts_what_is_exempt(passing):
    passing.write("docs/requirements.md", "## REQ-2: Fines\n\nStatus: draft\n\nCharge a fine.")
    assert passing.check().summary.endswith("1 link and 1 Java file; 1 asks for no code.")
