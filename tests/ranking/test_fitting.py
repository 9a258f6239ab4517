import json

import numpy as np
import pytest

from reqlens.ranking.newton import fit_order
from reqlens.ranking.weights import load_weights
from support.projects import made_up_code, write
from support.repositories import commit


def test_fitting_finds_the_weights_that_made_the_links():
    chance, true = np.random.default_rng(0), np.array([2.0, -1.0, 0.0])
    table = chance.normal(size=(3000, 10, 3)).astype(np.float32)
    chosen = (table @ true + chance.gumbel(size=(3000, 10))).argmax(axis=1)
    labels, is_real = np.eye(10, dtype=np.float32)[chosen], np.ones((3000, 10), bool)
    assert fit_order(table, labels, is_real, np.zeros(3), np.ones(3)) == pytest.approx(
        true, abs=0.12
    )
    held = fit_order(table, labels, is_real, np.ones(3), np.full(3, 1e7))
    assert held == pytest.approx(np.ones(3), abs=0.01)


def gold_set(folder, topics):
    """One class for each topic, and a requirement for each of its three methods."""
    requirements, links, files = [], ["source,target,line"], {}
    for topic in topics:
        verbs = ("create", "delete", "print")
        methods = "".join(f"void {v}{topic}(int n) {{ if (n > 0) {v}(n); }}\n" for v in verbs)
        files[f"code/{topic}s.java"] = f"class {topic}s {{\n{methods}}}\n"
        for line, verb in enumerate(verbs, 2):
            text = f"A user can {verb} a {topic.lower()}."
            requirements.append(json.dumps({"id": f"{topic}-{line}", "title": "", "text": text}))
            links.append(f"{topic}-{line},{topic}s.java,{line}")
    tables = {"requirements.jsonl": "\n".join(requirements), "links.csv": "\n".join(links)}
    return write(folder, files | tables)


def test_the_ranker_is_fitted_and_scores_a_project_that_it_did_not_see(
    tmp_path, trace, capsys, monkeypatch
):
    pytest.importorskip("sklearn", reason="needs the train extra")
    from reqlens_encoder.cli import main

    topics = {
        "shop": ("Invoice", "Basket", "Coupon", "Parcel"),
        "clinic": ("Patient", "Ward", "Diagnosis", "Nurse"),
        "school": ("Pupil", "Lesson", "Exam", "Teacher"),
    }
    sets = [gold_set(tmp_path / name, words) for name, words in topics.items()]
    for number, (path, text) in enumerate(made_up_code(12).items()):
        commit(
            tmp_path / "clone", f"Weigh the {text.split()[6]} against limit {number}", {path: text}
        )
    out = tmp_path / "out"
    options = ["--commits", tmp_path / "clone", "--out", out, "--leave-out", "school"]
    assert main(["fit-ranker", *map(str, [*sets, *options])]) == 0
    assert "method MRR 1.000" in capsys.readouterr().out
    assert (out / "calibration.png").read_bytes().startswith(b"\x89PNG")
    assert load_weights(out / "weights.json") != load_weights(out / "without-school.json")
    monkeypatch.setenv("REQLENS_RANKER", str(out / "without-school.json"))
    rows = trace(sets[2] / "code", "--requirements", sets[2] / "requirements.jsonl", "--top", "3")
    first = next(row for row in rows if row["requirement"] == "Exam-3" and row["method"])
    assert first["code"] == "Exams#deleteExam"


def test_what_tells_untraced_code_is_fitted_by_withholding_requirements(tmp_path, capsys):
    pytest.importorskip("sklearn", reason="needs the train extra")
    from reqlens_encoder.cli import main

    topics = {
        "shop": ("Invoice", "Basket", "Coupon", "Parcel", "Voucher", "Refund"),
        "clinic": ("Patient", "Ward", "Diagnosis", "Nurse", "Vaccine", "Surgeon"),
        "school": ("Pupil", "Lesson", "Exam", "Teacher", "Diploma", "Timetable"),
    }
    helper = {"code/Zinc.java": "class Zinc { void melt() { if (a) b(); } }"}
    sets = [write(gold_set(tmp_path / name, words), helper) for name, words in topics.items()]
    options = ["--out", tmp_path, "--leave-out", "school"]
    assert main(["fit-untraced", *map(str, [*sets, *options])]) == 0
    assert "files: caught 1.000, false alarms 0.000" in capsys.readouterr().out
    formulas = json.loads((tmp_path / "formulas.json").read_text())
    assert formulas["subject"]["weights"]["named_methods"] > 0
    assert formulas["unasked"]["weights"]["closeness"] < 0
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
