import itertools
import random

import pytest

from reqlens_encoder.cli import main
from reqlens_encoder.pairs import TRAINING_FILE, VALIDATION_FILE, Pair, write_rows

# Prose and code share no word, so that only learning can link them.
VERBS = {
    "buy": "acquire", "sell": "vend", "paint": "dye", "count": "tally", "hide": "mask",
    "wash": "rinse", "lift": "hoist", "weigh": "gauge", "mend": "patch", "lend": "loan",
}  # fmt: skip
NOUNS = {
    "car": "auto", "boat": "ship", "house": "villa", "dog": "hound", "hat": "cap", "road": "lane",
    "lamp": "torch", "sofa": "couch", "stone": "rock", "coat": "cloak", "cup": "mug", "rug": "mat",
}  # fmt: skip


@pytest.fixture
def run(capsys):
    """Run `reqlens-encoder`, expecting a status. Gives stdout, or stderr after a failure."""

    def run(*arguments, status=0):
        capsys.readouterr()
        actual = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        assert actual == status, err
        if status:
            assert err.count("\n") == 1
        return err if status else out

    return run


@pytest.fixture(scope="session")
def toy_pairs():
    pairs = []
    for (verb, code_verb), (noun, code_noun) in itertools.product(VERBS.items(), NOUNS.items()):
        name, target = code_verb + code_noun.title(), f"shop; {code_verb} {code_noun}; ; "
        body = f"void {name}() {{ {code_noun}.{code_verb}(); }}"
        pairs.append(
            Pair("toy", "javadoc", f"{verb} the {noun}", "", target, name, body, code_verb)
        )
    random.Random(0).shuffle(pairs)
    return pairs


@pytest.fixture(scope="session")
def pairs_folder(toy_pairs, tmp_path_factory):
    """Validation has combinations of words that training lacks."""
    folder = tmp_path_factory.mktemp("pairs")
    write_rows(folder / TRAINING_FILE, toy_pairs[20:])
    write_rows(folder / VALIDATION_FILE, toy_pairs[:20])
    return folder


@pytest.fixture(scope="session")
def pretrained_folder(tmp_path_factory):
    """An untrained BERT in the layout of a Hugging Face model."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = [*VERBS, *VERBS.values(), *NOUNS, *NOUNS.values(), "a", "the", "shop"]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    folder = tmp_path_factory.mktemp("pretrained")
    tokenizer = transformers.BertTokenizer({token: number for number, token in enumerate(tokens)})
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=160,
        num_hidden_layers=1,
        num_attention_heads=4,
        intermediate_size=160,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder
