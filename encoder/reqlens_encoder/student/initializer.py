"""Makes a new student from its teachers, ready to be trained."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import torch
from tokenizers import Tokenizer

from reqlens_encoder.pairs import Pair
from reqlens_encoder.pretrained import Pretrained
from reqlens_encoder.student import vocabulary
from reqlens_encoder.student.network import Shape, Student
from reqlens_encoder.student.task import TeacherTargets
from reqlens_encoder.student.teacher import teacher_vectors

_PAIRS_FOR_WEIGHTS = 50_000


@dataclass(frozen=True)
class Initializer:
    # All give their vectors of single words. The first is also asked about texts.
    teachers: Sequence[str]
    # Models of which only the tokenizers' words are used.
    lexicons: Sequence[str]
    cache: Path
    device: torch.device

    def new_student(self, shape: Shape, pairs: Sequence[Pair]) -> tuple[Student, Tokenizer]:
        known = [Pretrained(name).tokenizer for name in (self.teachers[0], *self.lexicons)]
        tokens = vocabulary.choose_tokens(pairs, known, shape.words)
        tokenizer = vocabulary.build_tokenizer(tokens)
        spellings = vocabulary.spellings(tokens)
        meanings = torch.cat([self._ask(name, spellings) for name in self.teachers], dim=1)
        meanings /= len(self.teachers) ** 0.5
        encodings = tokenizer.encode_batch_fast(_sample_texts(pairs, _PAIRS_FOR_WEIGHTS))
        student = Student(msgspec.structs.replace(shape, words=len(tokens)))
        shares = vocabulary.text_shares([encoding.ids for encoding in encodings], len(tokens))
        student.words.weight.data = vocabulary.first_vectors(tokens, meanings, shares, shape.width)
        student.word_weights.data = vocabulary.first_weights(shares)
        return student, tokenizer

    def teacher_targets(
        self, tokenizer: Tokenizer, pairs: Sequence[Pair], most_pairs: int
    ) -> TeacherTargets:
        words = sorted(token for token in tokenizer.get_vocab() if token.isalpha())
        texts = list(dict.fromkeys(_sample_texts(pairs, most_pairs)))
        # Apart, so that each kind is centred by itself.
        vectors = [self._ask(self.teachers[0], each) for each in (texts, words)]
        return TeacherTargets(texts + words, torch.cat(vectors), len(texts))

    def _ask(self, teacher: str, texts: Sequence[str]) -> torch.Tensor:
        return teacher_vectors(teacher, texts, self.cache, self.device)


def _sample_texts(pairs: Sequence[Pair], most: int) -> list[str]:
    """A larger sample contains the smaller, so a teacher's cached vectors stay of use."""
    pairs = [pair for pair in pairs if pair.origin != "code"]
    sample = sorted(pairs, key=lambda pair: zlib.crc32(pair.summary.encode()))[:most]
    sample.sort(key=lambda pair: pair.project)
    return [text for pair in sample for text in (pair.query, pair.target)]
