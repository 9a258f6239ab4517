import json
from itertools import groupby, islice, pairwise, product

import pytest

from reqlens.ranking import arrays, documents
from support.projects import REQUIREMENTS, made_up_code, write

# Model-labelled, like the example itself.
MEANT = {
    "REQ-1": "MemberService#register",
    "REQ-2": "LoginGuard#recordAttempt",
    "REQ-3": "PinHasher#hash",
    "REQ-4": "MemberService#renewMembership",
    "REQ-5": "MemberService#anonymise",
    "REQ-6": "Catalogue#search",
    "REQ-7": "Isbn#parse",
    "REQ-8": "Catalogue#withdraw",
    "REQ-9": "LoanService#checkOut",
    "REQ-10": "LoanService#checkOut",
    "REQ-11": "LoanService#renew",
    "REQ-12": "LoanService#returnCopy",
    "REQ-13": "HoldQueue#placeHold",
    "REQ-14": "HoldQueue#expireUncollected",
    "REQ-15": "FineCalculator#overdueFine",
    "REQ-16": "FineAccount#pay",
    "REQ-17": "FineAccount#waive",
    "REQ-18": "ReminderJob#sendReminders",
    "REQ-19": "Statistics#mostBorrowed",
}


def jsonl(*rows):
    return "".join(json.dumps({"id": id_, "title": "", "text": text}) + "\n" for id_, text in rows)


def test_each_requirement_gets_its_method_first_and_the_unbuilt_one_gets_none(library, trace):
    first = {}
    for row in trace(library):
        if row["method"]:
            first.setdefault(row["requirement"], row["code"])
    assert first == MEANT


def test_another_products_requirements_get_nothing(library, trace):
    with (library / REQUIREMENTS).open("a") as stream:
        stream.write("\n### X-1: Autopilot\n\nThe drone keeps its altitude in gusts of wind.\n")
        stream.write("\n### X-2: Dosage\n\nThe pump stops the infusion when air is detected.\n")
    assert {row["requirement"] for row in trace(library)} == set(MEANT)


@pytest.mark.parametrize("query", ["xyzzy plugh frobnicate", "bake a chocolate cake", "the of and"])
def test_a_search_for_nonsense_says_so(library, command, query):
    outcome = command("search", query, "--root", library, "--format", "jsonl")
    assert "Nothing matched well" in outcome.err
    assert '"suggested"' not in outcome.out


def test_one_setting_trades_precision_for_recall(library, trace):
    found = []
    for cutoff in (0.01, 0.08, 0.5):
        (library / "reqlens.toml").write_text(f"[suggestions]\ncutoff = {cutoff}\n")
        found.append({(r["requirement"], r["code"]) for r in trace(library) if r["method"]})
    assert found[0] > found[1] > found[2] > set()


@pytest.mark.parametrize("level", ["method", "file"])
def test_top_fills_up_with_candidates_in_descending_score(library, trace, level):
    plain, filled = (trace(library, "--level", level, *top) for top in ((), ("--top", "7")))
    assert [row for row in filled if row["status"] != "candidate"] == plain
    for _, group in groupby(filled, key=lambda row: row["requirement"]):
        rows = list(group)
        assert len({(row["path"], row.get("line")) for row in rows}) == len(rows) == 7
        assert all(1 > one["score"] >= other["score"] >= 0 for one, other in pairwise(rows))
    short = trace(library, "--level", level, "--top", "1")
    assert [row for row in short if row["status"] != "candidate"] == plain


def test_a_file_is_suggested_also_where_its_method_is_the_place(library, trace):
    files = {(row["requirement"], row["path"]) for row in trace(library, "--level", "file")}
    rows = [row for row in trace(library) if MEANT[row["requirement"]] == row["code"]]
    assert len(rows) == len(MEANT)
    assert files >= {(row["requirement"], row["path"]) for row in rows}


def test_tests_are_found_apart_and_push_no_implementation_out(library, trace):
    without, rows = trace(library), trace(library, "--include-tests")
    assert [row for row in rows if row["kind"] == "implements"] == without
    tests = {(row["requirement"], row["code"]) for row in rows if row["kind"] == "verifies"}
    assert ("REQ-2", "LoginGuardTest#locksTheAccountAfterFiveWrongPins") in tests
    assert ("REQ-15", "FineCalculatorTest#eachOverdueDayCostsTwentyCents") in tests
    assert not {requirement for requirement, _ in tests} & {"REQ-6", "REQ-13", "REQ-20"}


def test_an_id_is_never_ranked_as_text(library, trace):
    (library / REQUIREMENTS).unlink()
    scores = []
    for name in ("A-1", "raffle draw winners"):
        write(library, {"requirements.jsonl": jsonl((name, "Loans can be renewed."))})
        scores.append([(row["code"], row["score"]) for row in trace(library, "--top", "5")])
    assert scores[0] == scores[1]


def test_the_reasons_name_words_that_both_sides_have(library, trace):
    row = next(row for row in trace(library) if row["code"] == "FineAccount#waive")
    assert row["reasons"][0].startswith("matches ")
    assert {"waive", "librarian", "audit"} <= set(row["reasons"][0][8:].split(", "))


def test_scores_do_not_depend_on_the_size_of_a_block(library, trace, command, monkeypatch):
    whole = trace(library, "--top", "5")
    command("cache", "--clear")
    monkeypatch.setattr(arrays, "_MOST_BLOCK_ROWS", 3)
    in_blocks = trace(library, "--top", "5")
    assert [row["code"] for row in in_blocks] == [row["code"] for row in whole]
    assert [row["score"] for row in in_blocks] == pytest.approx(
        [r["score"] for r in whole], abs=1e-4
    )


def test_the_right_method_stands_out_among_thousands(library, trace):
    write(library, made_up_code(450, methods=3))
    rows = [row for row in trace(library) if row["method"]]
    assert {(row["requirement"], row["code"]) for row in rows} >= {("REQ-11", "LoanService#renew")}
    assert not [row for row in rows if row["code"].startswith("Made")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Система блокирует учётную запись", ("блокироватьУчётнуюЗапись", "печататьОтчёт")),
        ("系统锁定用户账户", ("锁定账户", "打印报告")),
    ],
)
def test_words_match_in_any_script(tmp_path, trace, text, names):
    methods = "".join(f"void {name}(int n) {{ if (n > 1) run(n); }}\n" for name in reversed(names))
    write(
        tmp_path, {"A.java": f"class A {{\n{methods}}}", "requirements.jsonl": jsonl(("R", text))}
    )
    assert next(r for r in trace(tmp_path, "--top", "3") if r["method"])["code"] == f"A#{names[0]}"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, []),
        ({"Empty.java": ""}, []),
        ({"Loan.java": "interface Loan {}"}, ["Loan"]),
        ({"Main.java": "void renewLoan() { extend(); }"}, ["#renewLoan"]),
        ({"src/test/java/LoanTest.java": "class LoanTest { void renew() {} }"}, ["LoanTest#renew"]),
    ],
)
def test_odd_codebases_and_empty_requirements_rank(tmp_path, trace, files, expected):
    write(tmp_path, {**files, "requirements.jsonl": jsonl(("R-1", "Renew a loan"), ("R-2", "?"))})
    level = "file" if expected == ["Loan"] else "method"
    rows = trace(tmp_path, "--top", "2", "--include-tests", "--level", level)
    found = [row["code"] or row["path"][:-5] for row in rows if row["requirement"] == "R-1"]
    assert set(found) >= set(expected)
    assert bool(found) == bool(expected)


def test_the_only_code_there_is_does_not_win_by_default(tmp_path, trace):
    text = "## R-1: Doors\n\n## R-2: Keys\n\n## R-3: Lost property\n\nItems are kept for a month."
    write(tmp_path, {**made_up_code(2), "requirements.md": text})
    assert trace(tmp_path) == []


@pytest.mark.parametrize("level", ["method", "file"])
def test_a_list_is_filled_past_the_candidates(tmp_path, trace, command, level):
    write(tmp_path, {**made_up_code(260), "requirements.md": "## R-1: Amber basalt"})
    rows = [row for row in trace(tmp_path, "--top", "250", "--level", level) if "type" not in row]
    assert len({row["path"] for row in rows}) == len(rows) > 240
    assert rows[-1]["score"] == 0
    found = command("search", "amber", "--root", tmp_path, "--top", "250", "--format", "jsonl")
    assert len(set(found.out.splitlines())) == 250


def test_a_rejected_requirement_gets_no_suggestion_but_a_draft_does(library, trace):
    (library / REQUIREMENTS).unlink()
    rows = "R-1,Renew a loan,Rejected\nR-2,Waive fines,Draft\n"
    write(library, {"requirements.csv": "id,title,status\n" + rows})
    assert {row["requirement"] for row in trace(library)} == {"R-2"}


def test_a_file_is_listed_without_a_type_and_not_once_it_is_rejected(library, trace, command):
    body = "void rentStudyRoom(Wristband band, int hours) { if (hours > 0) door.open(band); }"
    write(library, {"Main.java": body, "Two.java": f"class Two {{}} class StudyRooms {{ {body} }}"})

    def files():
        return {
            r["path"] for r in trace(library, "--level", "file") if r["requirement"] == "REQ-20"
        }

    assert files() == {"Main.java", "Two.java"}
    assert command("reject", "REQ-20", "Two.java", "--root", library).status == 0
    assert files() == {"Main.java"}


def test_a_file_with_more_words_than_fit_its_index_is_still_ranked(library, trace):
    words = ("".join(each) for each in product("bcdfghjklmnpqrstvw", repeat=4))
    methods = (f"void m{n}() {{ {'();'.join(islice(words, 100))}(); }}\n" for n in range(700))
    write(library, {"Table.java": f"class Table {{\n{''.join(methods)}}}"})
    assert ("REQ-11", "LoanService#renew") in {
        (r["requirement"], r["code"]) for r in trace(library)
    }


def test_scores_are_the_same_however_wide_the_codebase(library, trace, command, monkeypatch):
    narrow = [row["score"] for row in trace(library)]
    command("cache", "--clear")
    monkeypatch.setattr(documents, "_WIDE", 1)
    assert [row["score"] for row in trace(library)] == pytest.approx(narrow, abs=1e-4)
