import pytest

torch = pytest.importorskip("torch")

from reqlens_encoder.rct.fields import code_fields  # noqa: E402
from reqlens_encoder.rct.networks import k_max_pool  # noqa: E402
from reqlens_encoder.rct.ranking import RctModel  # noqa: E402
from reqlens_encoder.rct.settings import RctSettings  # noqa: E402
from reqlens_encoder.rct.similarity import similarities  # noqa: E402
from reqlens_encoder.rct.task import RctTask  # noqa: E402
from reqlens_encoder.training.loop import fit  # noqa: E402


@pytest.mark.parametrize(
    "choices",
    [
        {"network": "nbow", "similarity": "euclidean", "margin": 0.1},
        {"network": "lstm", "fusion": "dense"},
        {"network": "cnn", "similarity": "pearson"},
        {"network": "attention", "api_sequence": True},
    ],
    ids=lambda choices: choices["network"],
)
def test_each_network_learns_and_its_export_matches_torch(choices, toy_pairs, tmp_path):
    settings = RctSettings(width=32, batch=25, epochs=30, **choices)
    task = RctTask(settings, toy_pairs[20:], toy_pairs[:20])
    before = task.eval().validate()
    history = fit(task, settings.epochs, 0, tmp_path, torch.device("cpu"))
    assert before < 0.4 < 0.6 < history[-1].mrr
    task.export(tmp_path)
    # torch pads these to one length, and ONNX takes each alone.
    prose = [("buy the car", "lend a hat " * 20), ("wash", ""), ("", "")]
    code = [
        ("vendShip", "ship.vend(rock, mug) " * 90, ".vend mask"),
        ("dye", "dye", ""),
        ("", "", ""),
    ]
    with torch.no_grad():
        expected = task.compare(prose, code)
    torch.testing.assert_close(RctModel(tmp_path).compare(prose, code), expected, atol=1e-4, rtol=0)


def test_the_fields_of_a_function_with_and_without_preprocessing():
    function = ("readLine", "return this.readLine(the, line);", ".readLine")
    assert code_fields(RctSettings(api_sequence=True), *function) == {
        "name": ["read", "line"],
        "body": ["return", "this", "read", "line", "the", "line"],
        "tokens": ["read", "line"],
        "api": ["readLine"],
    }
    raw = code_fields(RctSettings(preprocessing=False), *function)
    assert raw["tokens"] == ["return", "this", "readLine", "the", "line"]


def test_k_max_pooling_keeps_the_largest_in_their_order():
    features = torch.tensor([[[3.0, 1.0, 5.0, 4.0, 9.0]]])
    pooled = k_max_pool(features, lengths=torch.tensor([4]), kept=torch.tensor([3]))
    assert pooled.flatten().tolist() == [3, 5, 4, 0, 0]


@pytest.mark.parametrize(
    ("kind", "expected"), [("cosine", 20 / (14 * 29) ** 0.5), ("pearson", 1), ("euclidean", 0.366)]
)
def test_similarities(kind, expected):
    first, second = torch.tensor([[1.0, 2.0, 3.0]]), torch.tensor([[2.0, 3.0, 4.0]])
    assert similarities(kind, first, second).item() == pytest.approx(expected, abs=1e-3)


def test_the_papers_preset_applies_where_no_option_overrides_it(run, pairs_folder, tmp_path):
    options = ["--network=nbow", "--preset=paper", "--epochs=1"]
    run("train-rct", "--pairs", pairs_folder, "--out", tmp_path, *options)
    settings = RctModel(tmp_path).settings
    assert (settings.rate, settings.batch, settings.code_tokens, settings.epochs) == (
        0.01,
        1000,
        200,
        1,
    )
