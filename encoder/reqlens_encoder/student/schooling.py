"""Makes a new student from its teacher, ready to be trained."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer

from reqlens_encoder.pairs import Pair
from reqlens_encoder.pretrained import Pretrained
from reqlens_encoder.student import vocabulary
from reqlens_encoder.student.lesson import Teaching
from reqlens_encoder.student.network import Shape, Student
from reqlens_encoder.student.teacher import teacher_vectors

_PAIRS_FOR_WEIGHTS = 50_000


@dataclass(frozen=True)
class School:
    teacher: str
    # Models of which only the tokenizers' words are used.
    lexicons: Sequence[str]
    cache: Path
    device: torch.device

    def new_student(self, shape: Shape, pairs: Sequence[Pair]) -> tuple[Student, Tokenizer]:
        known = [Pretrained(name).tokenizer for name in (self.teacher, *self.lexicons)]
        tokens = vocabulary.choose_tokens(pairs, known, shape.words)
        tokenizer = vocabulary.build_tokenizer(tokens)
        spellings = vocabulary.spellings(tokens)
        meanings = teacher_vectors(self.teacher, spellings, self.cache, self.device)
        encodings = tokenizer.encode_batch_fast(_sample_texts(pairs, _PAIRS_FOR_WEIGHTS))
        student = Student(Shape(len(tokens), shape.width, shape.layers))
        shares = vocabulary.text_shares([encoding.ids for encoding in encodings], len(tokens))
        student.words.weight.data = vocabulary.first_vectors(tokens, meanings, shares, shape.width)
        student.word_weights.data = vocabulary.first_weights(shares)
        return student, tokenizer

    def teaching(self, tokenizer: Tokenizer, pairs: Sequence[Pair], most_pairs: int) -> Teaching:
        words = sorted(token for token in tokenizer.get_vocab() if token.isalpha())
        texts = list(dict.fromkeys(_sample_texts(pairs, most_pairs)))
        # Apart, so that each kind is centred by itself.
        vectors = [
            teacher_vectors(self.teacher, each, self.cache, self.device) for each in (texts, words)
        ]
        return Teaching(texts + words, torch.cat(vectors), len(texts))


def _sample_texts(pairs: Sequence[Pair], most: int) -> list[str]:
    """A larger sample contains the smaller, so a teacher's cached vectors stay of use."""
    sample = sorted(pairs, key=lambda pair: zlib.crc32(pair.summary.encode()))[:most]
    sample.sort(key=lambda pair: pair.project)
    return [text for pair in sample for text in (pair.query, pair.target)]
