import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tokenizers import Tokenizer

from reqlens.base.problems import InputError
from reqlens.code.java.parser import parse_java
from reqlens.embedding.encoder import (
    FACTS_FILE,
    GRAPH_FILE,
    SHIPPED_MODEL,
    TOKENIZER_FILE,
    Encoder,
    Runner,
)
from reqlens.embedding.text import code_text, prose_text

LOANS = """class LoanDesk {
    /** Extends a loan by two weeks. */
    void renewLoan(Loan loan) { loan.setDueDate(loan.dueDate().plusWeeks(2)); log("was renewed"); }
}"""
TEXTS = ["", "renew", "a member may renew a loan", "借书 😀 \ud83d", "word " * 5000, "x" * 9000]


@pytest.fixture(scope="module")
def encoder():
    return Encoder()


@pytest.fixture
def model(tmp_path):
    return shutil.copytree(SHIPPED_MODEL, tmp_path / "model")


def texts_of(source):
    return [code_text(each) for each in parse_java(source).declarations]


def test_the_encoder_sees_fields_of_words():
    assert texts_of(LOANS) == [
        "; loan desk; ; ",
        "loan desk; renew loan; extends a loan by two weeks; set due date plus log was renewed",
    ]
    assert prose_text("Renew a `dueDate`; twice!") == "renew a due date twice"


def test_formatting_and_position_change_no_text():
    assert texts_of("\n\n" + LOANS.replace("; ", ";\n\t").replace("(", "( ")) == texts_of(LOANS)


def test_any_text_gets_a_unit_vector(encoder):
    vectors = encoder.embed(TEXTS)
    assert (vectors.shape, vectors.dtype) == ((len(TEXTS), encoder.dimensions), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert encoder.embed([]).shape == (0, encoder.dimensions)


def test_looking_words_up_gives_the_tokenizers_own_ids():
    files = [(SHIPPED_MODEL / name).read_bytes() for name in (TOKENIZER_FILE, GRAPH_FILE)]
    tokenizer, runner = Tokenizer.from_buffer(files[0]), Runner(*files)
    for text in (
        *texts_of(LOANS),
        "",
        "Größe  ändern;\tja,nein",
        "借书 😀",
        "xq " * 200,
        "a " * 255,
    ):
        assert runner.ids_of(text) == tokenizer.encode(text).ids


def test_a_vector_has_the_same_bits_in_any_company_and_on_any_thread(encoder):
    alone = np.concatenate([encoder.embed([text]) for text in TEXTS])
    assert np.array_equal(encoder.embed(TEXTS[::-1])[::-1], alone)
    shared = Encoder()
    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(each, alone) for each in pool.map(shared.embed, [TEXTS] * 4))


def test_the_shipped_model_matches_meaning_without_a_shared_word(encoder):
    source = """class A {
        void login(String username, String password) { session.open(username, password); }
        void sendEmail(String recipient) { smtp.deliver(recipient); }
        Money invoiceTotal() { return price.plus(tax); }
    }"""
    queries = ["Authenticate with credentials", "Notify by mail", "Compute the cost of the bill"]
    cosines = encoder.embed(list(map(prose_text, queries))) @ encoder.embed(texts_of(source)[1:]).T
    assert list(cosines.argmax(axis=1)) == [0, 1, 2]
    assert ((cosines.diagonal() - encoder.similarity_floor) / encoder.similarity_scale > 2).all()


def test_the_shipped_model_is_small():
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) <= 16_000_000


def test_the_identity_follows_the_content_and_not_the_place(encoder, model):
    assert Encoder(model).identity == encoder.identity
    with (model / FACTS_FILE).open("a") as stream:
        stream.write("\n")
    assert Encoder(model).identity != encoder.identity


def test_a_model_replaced_on_disk_does_not_change_a_running_encoder(encoder, model):
    running = Encoder(model)
    shutil.rmtree(model)
    assert np.array_equal(running.embed(["renew"]), encoder.embed(["renew"]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (FACTS_FILE, None),
        (FACTS_FILE, "{}"),
        (FACTS_FILE, '{"dimensions": 3, "similarity_floor": 0, "similarity_scale": 1}'),
        (GRAPH_FILE, "version 1\nof a pointer file"),
        ("tokenizer.json", "["),
    ],
)
def test_a_bad_folder_is_named_in_one_line(model, name, content):
    (model / name).unlink()
    if content:
        (model / name).write_text(content)
    with pytest.raises(InputError, match=r"\A.*model is not a model from reqlens-encoder \(.+\)\Z"):
        Encoder(model).embed(["renew"])
