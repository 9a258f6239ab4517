import json

import pytest

pytest.importorskip("torch")

from reqlens_encoder.evaluation.baselines import probabilistic_network
from reqlens_encoder.evaluation.metrics import best_choice, choice_figures, ranking_figures
from reqlens_encoder.ranker.fitting import is_in_groups

FILES = {
    "Till.java": """class Till {
        void printReceipt() { printer.print(receipt); }
        void refundPayment() {
            bank.refund(payment);
        }
    }""",
    "Stock.java": "class Stock {\n void reorderGoods() { supplier.order(goods); }\n}",
    "requirements.md": "## R-1: Print a receipt\n## R-2: Refund a payment\n## R-3: Reorder goods\n",
    "gold.csv": "requirement,path,line\nR-1,Till.java,2\nR-2,Till.java,4\nR-3,Stock.java,2\n",
}


@pytest.fixture
def evaluate(run, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    places = ["--root", tmp_path, "--links", tmp_path / "gold.csv"]
    return lambda *options, status=0: run("evaluate", *places, *options, status=status)


def test_figures_match_a_worked_example():
    ranking = {"A": [("x", 0.9), ("y", 0.8), ("z", 0.7)], "B": [("x", 0.6), ("y", 0.5)]}
    gold = {("A", "x"), ("A", "z"), ("A", "absent"), ("B", "y")}
    assert ranking_figures(ranking, gold, [1, 2]) == pytest.approx(
        {"recall@1": 1 / 6, "recall@2": 2 / 3, "mrr": 0.75, "map": ((1 + 2 / 3) / 3 + 1 / 2) / 2}
    )
    assert choice_figures(best_choice(ranking, gold), gold) == pytest.approx(
        {"precision": 3 / 5, "recall": 3 / 4, "f1": 2 / 3, "f2": 5 / 7}
    )


def test_a_requirement_with_nothing_ranked_scores_zero():
    assert ranking_figures({}, {("A", "x")}, [1]) == {"recall@1": 0, "mrr": 0, "map": 0}


def test_no_cut_off_parts_equal_scores():
    assert len(best_choice({"A": [("x", 0.5), ("y", 0.5)]}, {("A", "x")})) == 2


def test_the_probabilistic_network_matches_a_worked_example():
    [scores] = probabilistic_network([["rare", "common"]], [["rare", "common"], ["common"]])
    assert scores == pytest.approx([(1 / 2 + 1 / 4) / 1.5, (1 / 2) / 1.5])


@pytest.mark.parametrize("level", ["method", "file"])
def test_every_ranker_finds_obvious_links(evaluate, level):
    rankers = ["product", "encoder", "vsm", "lsa", "bm25", "poirot"]
    output = evaluate(*rankers, "--level", level, "--recall-at=2", "--format=jsonl")
    rows = [json.loads(line) for line in output.splitlines()]
    assert [(row["ranker"], row["map"], row["recall@2"]) for row in rows] == [
        (ranker, 1, 1) for ranker in rankers
    ]


def test_an_rct_model_is_evaluated_from_its_folder(run, evaluate, pairs_folder, tmp_path):
    run(
        "train-rct", "--pairs", pairs_folder, "--out", tmp_path / "m", "--network=cnn", "--epochs=1"
    )
    header, row = (line.split() for line in evaluate(tmp_path / "m").splitlines())
    assert dict(zip(header, row, strict=True))["recall@10"] == "1.000"


def test_gold_links_may_name_methods_under_the_public_sets_headers(evaluate, tmp_path):
    (tmp_path / "gold.csv").write_text("source,target,method\nR-2,Till.java,refundPayment\n")
    assert json.loads(evaluate("vsm", "--format=jsonl"))["map"] == 1


def test_java_that_cannot_be_read_is_left_out(evaluate, tmp_path):
    (tmp_path / "Blob.java").write_bytes(b"\0\1\0\2")
    (tmp_path / "Flat.java").write_text("class Flat {" + "void m() {} " * 2000 + "}")
    assert json.loads(evaluate("vsm", "--format=jsonl"))["map"] == 1


def test_an_ablation_drops_a_group_from_every_formula():
    dropped = ["fields.name", "method.fields.name", "rivals.type.fields.name"]
    signals = [*dropped, "method.first.keywords", "method.subfields.name"]
    assert [name for name in signals if is_in_groups(name, ["fields."])] == dropped


def test_the_product_gets_no_credit_for_confirmed_links(evaluate, tmp_path):
    marked = FILES["Stock.java"].replace("{\n", "{ \n /** @req R-3 */")
    (tmp_path / "Stock.java").write_text(marked)
    (tmp_path / "gold.csv").write_text("requirement,path,line\nR-3,Stock.java,2\n")
    assert "nothing to find" in evaluate(status=2)


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("R-9,Till.java,2", "gold.csv:2: there is no requirement 'R-9'"),
        ("R-1,Tlil.java,2", "gold.csv:2: there is no file 'Tlil.java'"),
        ("R-1,Till.java,two", "gold.csv:2: 'two' is not a line number"),
        ("R-1,Till.java", "use --level file"),
        ("R-1,", "gold.csv:2: the path is missing"),
    ],
)
def test_a_bad_gold_row_is_named(evaluate, tmp_path, row, complaint):
    (tmp_path / "gold.csv").write_text(f"requirement,path,line\n{row}\n")
    assert complaint in evaluate("vsm", status=2)
