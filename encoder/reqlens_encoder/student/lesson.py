"""The student learns to tell a pair from its project's others, and to agree with a teacher."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from reqlens_encoder.pairs import Pair
from reqlens_encoder.student.jargon import in_jargon
from reqlens_encoder.student.network import Student
from reqlens_encoder.training.batching import project_batches, signature_of
from reqlens_encoder.training.loop import Lesson
from reqlens_encoder.training.validation import (
    mean_reciprocal_rank,
    right_answers,
    validation_groups,
)
from reqlens_encoder.training.wrong_answers import WrongAnswers

_PAIR_TEMPERATURE = 0.06
_TEACHER_TEMPERATURE = 0.07
_WARM_UP_SHARE = 0.05
_MOST_TRAINING_TOKENS = 128
_SHARE_IN_JARGON = 0.05
# Other pairs' targets are the kind of code that does answer, so they count less against a query.
_LENIENCY = 2.0
_BACKWARD_WEIGHT = 0.3
_WRONG_ANSWERS_IN_VALIDATION = 2000
_TAUGHT_TEXTS_PER_BATCH = 64
_TAUGHT_WORDS_PER_BATCH = 32


class Recipe(msgspec.Struct, frozen=True):
    epochs: int = 1
    batch: int = 256
    # For each batch, how much other code of its project.
    negatives: int = 256
    rate: float = 1.5e-3
    word_rate: float = 4e-3
    # The weight of agreeing with the teacher, against 1 for the pairs.
    distillation: float = 0.3
    seed: int = 0


@dataclass(frozen=True)
class Teaching:
    """A teacher's vectors for the texts of some pairs, by project, and then for lone words."""

    texts: Sequence[str]
    vectors: Tensor
    first_word: int

    def draw(self) -> list[int]:
        """A run of texts, so mostly of one project and hard to tell apart, and some words."""
        start = int(torch.randint(self.first_word, ()))
        words = torch.randint(self.first_word, len(self.texts), [_TAUGHT_WORDS_PER_BATCH])
        run = ((start + step) % self.first_word for step in range(_TAUGHT_TEXTS_PER_BATCH))
        return list(dict.fromkeys([*run, *words.tolist()]))


class StudentLesson(Lesson):
    def __init__(
        self,
        student: Student,
        tokenizer: Tokenizer,
        recipe: Recipe,
        pairs: tuple[Sequence[Pair], Sequence[Pair]],
        teaching: Teaching | None = None,
    ) -> None:
        """`pairs` are those to train on and those to validate on."""
        super().__init__()
        self.student, self._tokenizer, self._recipe = student, tokenizer, recipe
        self._pairs, self._groups, self._teaching = pairs[0], validation_groups(pairs[1]), teaching
        self._wrong = WrongAnswers([*pairs[0], *pairs[1]])
        shapes = [tuple(parameter.shape) for parameter in student.parameters()]
        taught = teaching.vectors.shape if teaching else ()
        self.signature = signature_of((recipe, shapes, tuple(taught)), self._pairs)

    def batches(self, shuffler: random.Random) -> list[list[int]]:
        return project_batches(self._pairs, self._recipe.batch, shuffler)

    def parameter_groups(self) -> list[dict[str, object]]:
        tables = [self.student.words.weight, self.student.word_weights]
        scalars = [self.student.field_weights, self.student.repeat_discount]
        rest = [each for each in self.parameters() if each not in {*tables, *scalars}]
        return [
            # Adam's usual epsilon would move a word seen once as far as a word seen often.
            {"params": tables, "lr": self._recipe.word_rate, "eps": 1e-6},
            {"params": scalars, "lr": 5 * self._recipe.rate},
            {"params": rest, "lr": self._recipe.rate},
        ]

    def rate_factor(self, epochs_done: float) -> float:
        done = epochs_done / self._recipe.epochs
        return min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))

    def validate(self) -> float | None:
        def score(group: list[Pair]) -> Tensor:
            wrong = self._wrong.for_pairs(group, _WRONG_ANSWERS_IN_VALIDATION, random.Random(0))
            vectors = self._embed(_texts(group) + wrong)
            return vectors[: len(group)] @ vectors[len(group) :].T

        return mean_reciprocal_rank(self._groups, score)

    def forward(self, batch: list[int]) -> Tensor:
        pairs = [self._pairs[number] for number in batch]
        chance = random.Random(int(torch.randint(2**62, ())))
        texts = _texts(pairs) + self._wrong.for_pairs(pairs, self._recipe.negatives, chance)
        if chance.random() < _SHARE_IN_JARGON:
            texts = in_jargon(texts, chance)
        untaught, wanted = len(texts), None
        if self._teaching:
            drawn = self._teaching.draw()
            texts += [self._teaching.texts[place] for place in drawn]
            wanted = self._teaching.vectors[drawn]
        vectors = self._embed(texts)
        # bfloat16 is too coarse for cosines that are about to be divided by a temperature.
        with torch.autocast(vectors.device.type, enabled=False):
            loss = _pair_loss(vectors[:untaught], pairs)
            if wanted is not None:
                own = vectors[untaught:]
                loss += self._recipe.distillation * _teacher_loss(own, wanted.to(own))
        return loss

    def _embed(self, texts: list[str]) -> Tensor:
        encodings = self._tokenizer.encode_batch_fast(texts)
        return self.student.embed([each.ids[:_MOST_TRAINING_TOKENS] for each in encodings])


def _texts(pairs: Sequence[Pair]) -> list[str]:
    return [pair.query for pair in pairs] + [pair.target for pair in pairs]


def _pair_loss(vectors: Tensor, pairs: list[Pair]) -> Tensor:
    """Each query should pick its target from all the code, and each target its query."""
    size, answers = len(pairs), torch.arange(len(pairs), device=vectors.device)
    logits = vectors[:size] @ vectors[size:].T / _PAIR_TEMPERATURE
    also_right = right_answers(pairs).fill_diagonal_(False).to(vectors.device)
    paired, wrong = logits[:, :size].masked_fill(also_right, -torch.inf), logits[:, size:]
    leniency = _LENIENCY * (answers[:, None] != answers) if wrong.numel() else 0
    forward = nn.functional.cross_entropy(torch.cat([paired - leniency, wrong], dim=1), answers)
    backward = nn.functional.cross_entropy(paired.T, answers)
    return (forward + _BACKWARD_WEIGHT * backward) / (1 + _BACKWARD_WEIGHT)


def _teacher_loss(own: Tensor, wanted: Tensor) -> Tensor:
    """Each text should rank the others as the teacher does: prose against prose too."""
    own, wanted = (
        (each @ each.T / _TEACHER_TEMPERATURE).fill_diagonal_(-1e4).log_softmax(dim=1)
        for each in (own, wanted)
    )
    return nn.functional.kl_div(own, wanted, reduction="batchmean", log_target=True)
