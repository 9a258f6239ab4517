"""`reqlens-encoder glossary`"""

import gzip
from argparse import ArgumentParser, Namespace
from pathlib import Path

import torch

from reqlens.ranking.glossary import SHIPPED_GLOSSARY, plain
from reqlens_encoder.glossary.matching import senses
from reqlens_encoder.glossary.words import English, foreign_words
from reqlens_encoder.pairs import read_split
from reqlens_encoder.pretrained import Pretrained
from reqlens_encoder.student.teacher import teacher_vectors

_TEACHER = "sentence-transformers/LaBSE"
# LaBSE spells Chinese by single characters, and this one has whole words.
_LEXICON = "ibm-granite/granite-embedding-107m-multilingual"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pairs", type=Path, required=True, help="a folder that `mine` wrote")
    parser.add_argument("--out", type=Path, required=True, help="folder for the glossary")
    parser.add_argument("--words", type=Path, help="more words, each first on its line")
    parser.add_argument("--teacher", default=_TEACHER, help=f"default: {_TEACHER}")
    parser.add_argument(
        "--lexicon", default=_LEXICON, help=f"a model whose words are added (default: {_LEXICON})"
    )


def run(arguments: Namespace) -> None:
    training, validation = read_split(arguments.pairs)
    pairs = [pair for pair in training + validation if pair.origin == "translation"]
    lexicons = [Pretrained(name).tokenizer for name in (arguments.teacher, arguments.lexicon)]
    lines = arguments.words.read_text("utf-8").splitlines() if arguments.words else []
    listed = [word for line in lines for word in line.lower().split()[:1]]
    english = English(pairs)
    targets = english.known_to_encoder()
    words = foreign_words(pairs, lexicons, listed)
    spellings = {word: words[word] for word in words if plain(word) not in english}
    texts = [*targets, *spellings.values()]
    vectors = teacher_vectors(arguments.teacher, texts, arguments.out, torch.device("cpu"))
    entries: dict[str, list[str]] = {}
    for word, found in senses(list(spellings), targets, vectors, pairs):
        entries.setdefault(plain(word), found)
    lines = sorted(f"{word}\t{' '.join(found)}\n" for word, found in entries.items())
    packed = gzip.compress("".join(lines).encode(), mtime=0)
    (arguments.out / SHIPPED_GLOSSARY.name).write_bytes(packed)
