import subprocess
import sys

import pytest

WITHOUT_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["bm25s", "onnx", "sklearn", "torch", "transformers"]))
from reqlens_encoder.cli import main
sys.exit(main())
"""


@pytest.mark.parametrize("verb", ["train", "fine-tune", "export", "train-rct", "evaluate"])
def test_without_the_extra_one_line_names_the_install_command(verb):
    command = [sys.executable, "-c", WITHOUT_EXTRA, verb]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert 'pip install ".[train]"' in done.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("", "name a verb"),
        ("mine --out o", "name a source"),
        ("mine absent --out o", "absent: No such file"),
        ("mine . --out o", "not a git repository"),
        ("mine bad.jsonl --out o", "bad.jsonl:1: Object missing required field"),
        ("train --pairs . --out o", "training.jsonl: No such file"),
        ("train --pairs . --out o --epochs 0", "0 is not a whole number above 0"),
        ("train-rct --pairs . --out o --network gru", "invalid choice"),
        ("export . --out o", "cannot load ."),
        ("fine-tune --model . --out o", "is not a model from reqlens-encoder"),
        ("evaluate bm26 --links bad.jsonl", "bm26 is neither a ranker nor a folder"),
        ("evaluate --links bad.jsonl", "with the columns requirement, path"),
    ],
)
def test_bad_input_gives_one_line(run, tmp_path, monkeypatch, arguments, complaint):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    (tmp_path / "bad.jsonl").write_text("{}\n")
    assert complaint in run(*arguments.split(), status=2)
