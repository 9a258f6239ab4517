"""`reqlens-encoder evaluate --targets`"""

import json

import pytest

pytest.importorskip("torch")

from reqlens_encoder.cli import main
from reqlens_encoder.evaluation.metrics import best_choice, curve, hayes_grade
from reqlens_encoder.evaluation.plain_enhanced_cosine import lemmas
from support.projects import write

FILES = {
    "up.csv": "id,text\n1,Print receipts\n2,Refund payments\n3,Water the plants\n",
    "low.csv": "id,text\n1,A payment is refunded\n2,The receipt is printed\n3,Order\n4,Log in\n",
    "gold.csv": "source,target\n1,2\n2,1\n",
}


@pytest.fixture
def evaluate(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(write(tmp_path, FILES))
    places = ["--requirements=up.csv", "--targets=low.csv", "--links=gold.csv"]
    return lambda *options: (main(["evaluate", *options, *places]), *capsys.readouterr())


def test_every_ranker_finds_obvious_links(evaluate, tmp_path):
    rankers = ["product", "encoder", "vsm", "lsi", "enhanced-cosine"]
    status, out, _ = evaluate(*rankers, "--format=jsonl", "--plot=curves.svg")
    rows = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert [(row["ranker"], row["map"], row["best_f2"]) for row in rows] == [
        (ranker, 1, 1) for ranker in rankers
    ]
    assert {row["hayes"] for row in rows[1:]} == {"excellent"}
    assert all(ranker in (tmp_path / "curves.svg").read_text() for ranker in rankers)


@pytest.mark.parametrize(
    ("gold", "option", "complaint"),
    [
        ("requirement,target\n1,9\n", "vsm", "gold.csv:2: there is no target '9'"),
        ("requirement,path\n1,2\n", "vsm", "needs the columns requirement and target"),
        ("requirement,target\n", "vsm", "has no link"),
        (FILES["gold.csv"], "--plot=curves.txt", "must end in .png"),
        (FILES["gold.csv"], "--level=file", "are about code"),
    ],
)
def test_bad_input_gets_one_line(evaluate, tmp_path, gold, option, complaint):
    (tmp_path / "gold.csv").write_text(gold)
    status, out, err = evaluate(option)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


@pytest.mark.parametrize(
    ("recall", "precision", "grade"),
    [
        (0.81, 0.51, "excellent"),
        (0.8, 0.9, "good"),
        (0.7, 0.3, "good"),
        (0.9, 0.29, "acceptable"),
        (0.6, 0.2, "acceptable"),
        (0.59, 1, "unacceptable"),
    ],
)
def test_the_grades_of_hayes_et_al(recall, precision, grade):
    assert hayes_grade({"recall": recall, "precision": precision}) == grade


def test_f2_takes_a_lower_cut_off_than_f1():
    ranking = {"A": [("v", 0.9), ("w", 0.8), ("x", 0.7), ("y", 0.6), ("z", 0.5)]}
    gold = {("A", "v"), ("A", "z")}
    assert [len(best_choice(ranking, gold, by)) for by in ("f1", "f2")] == [1, 5]
    assert [each["precision"] for _, each in curve(ranking, gold)] == [
        1,
        1 / 2,
        1 / 3,
        1 / 4,
        2 / 5,
    ]


def test_lemmas_are_words_and_not_stems():
    assert lemmas("The libraries were validating children") == ["library", "validate", "child"]
