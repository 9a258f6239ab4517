import subprocess
import sys
from random import Random

import numpy as np
import pytest

from reqlens.embedding.encoder import GRAPH_FILE, SHIPPED_MODEL, Encoder
from reqlens_encoder.pairs import Pair, read_rows
from support.repositories import commit

torch = pytest.importorskip("torch")

import onnx  # noqa: E402

from reqlens_encoder.export.probes import probe_texts  # noqa: E402
from reqlens_encoder.pretrained import Pretrained  # noqa: E402
from reqlens_encoder.student.fine_tuning import load_student  # noqa: E402
from reqlens_encoder.student.jargon import in_jargon  # noqa: E402
from reqlens_encoder.student.task import StudentTask  # noqa: E402
from reqlens_encoder.training import loop  # noqa: E402
from reqlens_encoder.training.wrong_answers import WrongAnswers  # noqa: E402


@pytest.fixture
def train(pairs_folder, pretrained_folder):
    """The arguments of a tiny run, less its --out."""
    places = [f"--pairs={pairs_folder}", f"--teachers={pretrained_folder}", "--lexicons"]
    sizes = ["--width=128", "--layers=1", "--batch=25", "--epochs=6"]
    return ["train", *places, *sizes, "--rate=0.005", "--word-rate=0.05", "--distillation=0.05"]


def history(folder):
    return list(read_rows(folder / loop.HISTORY_FILE, loop.Epoch))


def test_a_student_learns_and_resumes_to_the_same_model(run, train, tmp_path, monkeypatch):
    run(*train, "--out", tmp_path / "whole")
    first, *_, last = history(tmp_path / "whole")
    assert last.loss < first.loss / 2
    assert last.mrr > 0.8

    forward, calls = StudentTask.forward, iter(range(7))

    def interrupted(task, batch):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return forward(task, batch)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_STEPS_PER_CHECKPOINT", 2)
        patch.setattr(StudentTask, "forward", interrupted)
        with pytest.raises(AssertionError, match="130 == 0"):
            run(*train, "--out", tmp_path / "broken")
    assert [epoch.steps for epoch in history(tmp_path / "broken")] == [4, 2]
    run(*train, "--out", tmp_path / "broken")
    assert Encoder(tmp_path / "broken").identity == Encoder(tmp_path / "whole").identity
    assert "other settings" in run(*train, "--seed=1", "--out", tmp_path / "broken", status=2)


def test_wrong_answers_are_the_projects_other_code_and_never_give_a_hidden_comment_away():
    pair = Pair("shop", "commit", "Pay by card", "", "till; pay; ; card")
    hidden = Pair("shop", "javadoc", "Opens it", "", "till; open; ; key")
    code = [pair.target, "till; open; opens it; key", "till; close; ; "]
    rows = [Pair("shop", "code", "", "", text) for text in code]
    wrong = WrongAnswers([pair, hidden, *rows, Pair("farm", "code", "", "", "barn; fill; ; ")])
    assert sorted(wrong.for_pairs([pair], 9, Random(0))) == sorted(code[1:])
    assert sorted(wrong.for_pairs([hidden], 9, Random(0))) == sorted([code[0], code[2]])


def test_jargon_respells_a_word_alike_in_prose_and_in_code():
    text = "the member renews a loan unless another reader waits for that very book"
    results = [in_jargon([text, f"desk; {text} ; ; "], Random(seed)) for seed in range(10)]
    assert sum(prose != text for prose, _ in results) > 5
    for prose, code in results:
        assert code.partition("; ")[2] == f"{prose} ; ;"


def test_torchrun_shares_out_the_batches(train, tmp_path):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    rendezvous = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    command = [*launcher, *rendezvous, "-m", "reqlens_encoder", *train, f"--out={tmp_path}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    epochs = history(tmp_path)
    assert [epoch.steps for epoch in epochs] == [2] * 6
    assert epochs[-1].loss < epochs[0].loss
    assert Encoder(tmp_path).dimensions == 128


def test_int8_inference_agrees_with_the_shipped_weights_in_torch():
    student, tokenizer = load_student(SHIPPED_MODEL)
    texts = [text for side in probe_texts() for text in side]
    with torch.no_grad():
        exact = student.embed([each.ids for each in tokenizer.encode_batch(texts)]).numpy()
    assert (Encoder().embed(texts) * exact).sum(axis=1).min() > 0.99


def test_no_product_can_saturate_on_a_processor_without_vnni():
    graph = onnx.load(SHIPPED_MODEL / GRAPH_FILE).graph
    matrices = {node.input[1] for node in graph.node if node.op_type == "MatMulIntegerToFloat"}
    levels = [
        onnx.numpy_helper.to_array(each) for each in graph.initializer if each.name in matrices
    ]
    assert levels
    assert all(2 * 255 * int(np.abs(each).max()) < 2**15 for each in levels)


@pytest.mark.parametrize("pooling", ["cls_token", "mean_tokens"])
def test_a_pretrained_model_is_exported_with_its_own_pooling_and_scale(
    run, pretrained_folder, tmp_path, pooling
):
    source = tmp_path / "source"
    (source / "1_Pooling").mkdir(parents=True)
    (source / "1_Pooling/config.json").write_text(f'{{"pooling_mode_{pooling}": true}}')
    for file in pretrained_folder.iterdir():
        (source / file.name).write_bytes(file.read_bytes())
    run("export", source, "--out", tmp_path / "model")
    encoder, original = Encoder(tmp_path / "model"), Pretrained(str(source))
    for text in ("", "buy the car", "wash a dog " * 200):
        with torch.no_grad():
            ids = torch.tensor([original.tokenizer.encode(text).ids])
            states = original.model(ids).last_hidden_state[0]
        exact = (states[0] if pooling == "cls_token" else states.mean(dim=0)).numpy()
        assert encoder.embed([text])[0] @ exact / np.linalg.norm(exact) > 0.99

    prose, code = map(encoder.embed, probe_texts())
    unrelated = (prose @ code.T)[~np.eye(len(prose), dtype=bool)]
    standard = (unrelated - encoder.similarity_floor) / encoder.similarity_scale
    assert (standard.mean(), standard.std()) == pytest.approx((0, 1), abs=0.02)
    assert "cannot be fine-tuned" in run(
        "fine-tune", "--model", tmp_path / "model", "--out", tmp_path, status=2
    )


@pytest.fixture
def jargon_project(toy_pairs, tmp_path):
    """Its code calls each thing by the name of another, which no general model can know."""
    root = tmp_path / "project"
    root.mkdir()
    nouns = sorted({pair.summary.split()[-1] for pair in toy_pairs})
    requirements, methods = [], []
    for number, pair in enumerate(toy_pairs):
        verb, _, noun = pair.summary.split()
        name = verb + nouns[nouns.index(noun) - 1].title()
        requirements.append(f"## R-{number}: {pair.summary}\n")
        methods.append(f"// @req R-{number}\nvoid {name}() {{ a(); b(); }}\n")
    (root / "requirements.md").write_text("\n".join(requirements))
    (root / "Shop.java").write_text(f"class Shop {{\n{''.join(methods)}}}")
    return root


def test_fine_tuning_is_kept_only_if_it_is_better(run, jargon_project, tmp_path):
    command = ["fine-tune", "--root", jargon_project, "--batch=32"]
    said = run(*command, "--out", tmp_path / "idle", "--rate=1e-12", "--word-rate=0", "--epochs=1")
    assert "30 confirmed links" in said
    assert "not kept" in said
    assert not (tmp_path / "idle" / GRAPH_FILE).exists()
    said = run(*command, "--out", tmp_path / "tuned", "--word-rate=0.1", "--epochs=8")
    assert "Kept" in said
    assert Encoder(tmp_path / "tuned").identity != Encoder().identity


def test_fine_tuning_refuses_a_project_too_small_to_judge_by(run, library, tmp_path):
    commit(library, "Lend books to members", {})
    assert "too little to judge" in run("fine-tune", "--root", library, "--out", tmp_path, status=2)
