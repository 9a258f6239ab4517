import gzip

import pytest

pytest.importorskip("torch", reason="needs the train extra")

from reqlens_encoder.pairs import TRAINING_FILE, VALIDATION_FILE, Pair, write_rows

MESSAGES = {"benutzer": "user", "die datei": "the file", "die liste": "the list", "die": "the"}


def test_a_glossary_lists_the_words_of_translators_and_no_english_one(
    run, pretrained_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr("reqlens_encoder.glossary.words._LANGUAGES", ())
    monkeypatch.setattr(
        "reqlens_encoder.glossary.words.English.known_to_encoder",
        lambda _: ["file", "list", "user"],
    )
    pairs = [Pair("toy", "translation", text, "", english) for text, english in MESSAGES.items()]
    write_rows(tmp_path / TRAINING_FILE, pairs * 5)
    write_rows(tmp_path / VALIDATION_FILE, [])
    (tmp_path / "words.txt").write_text("菜单 169\nwindow 3\n")
    models = ["--teacher", pretrained_folder, "--lexicon", pretrained_folder]
    run(
        "glossary",
        "--pairs",
        tmp_path,
        "--words",
        tmp_path / "words.txt",
        "--out",
        tmp_path,
        *models,
    )
    lines = gzip.decompress((tmp_path / "glossary.tsv.gz").read_bytes()).decode().splitlines()
    first_senses = {line.split()[0]: line.split()[1] for line in lines}
    assert lines == sorted(lines)
    assert first_senses.items() >= {"benutzer": "user", "datei": "file", "liste": "list"}.items()
    assert "window" not in first_senses
