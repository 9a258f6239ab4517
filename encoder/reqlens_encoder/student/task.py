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
from reqlens_encoder.training.loop import TrainingTask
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
class TeacherTargets:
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


class StudentTask(TrainingTask):
    def __init__(
        self,
        student: Student,
        tokenizer: Tokenizer,
        recipe: Recipe,
        training: Sequence[Pair],
        validation: Sequence[Pair],
        teacher: TeacherTargets | None = None,
    ) -> None:
        super().__init__()
        self.student = student
        self._tokenizer = tokenizer
        self._recipe = recipe
        self._pairs = training
        self._groups = validation_groups(validation)
        self._teacher = teacher
        self._wrong = WrongAnswers([*training, *validation])
        shapes = [tuple(parameter.shape) for parameter in student.parameters()]
        taught = teacher.vectors.shape if teacher else ()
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
        """A straight line up to 1 during the warm-up, and then down to 0 at the end."""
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
        rng = random.Random(int(torch.randint(2**62, ())))
        texts = _texts(pairs) + self._wrong.for_pairs(pairs, self._recipe.negatives, rng)
        if rng.random() < _SHARE_IN_JARGON:
            texts = in_jargon(texts, rng)
        untaught = len(texts)
        wanted = None
        if self._teacher:
            drawn = self._teacher.draw()
            texts += [self._teacher.texts[place] for place in drawn]
            wanted = self._teacher.vectors[drawn]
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
    """Each query should pick its target from all the code, and each target its query.

    That is the cross entropy of a softmax over cosines, in both directions. `vectors` are the
    queries', then their targets' in the same order, then those of any wrong answers.
    """
    size = len(pairs)
    answers = torch.arange(size, device=vectors.device)
    logits = vectors[:size] @ vectors[size:].T / _PAIR_TEMPERATURE
    also_right = right_answers(pairs).fill_diagonal_(False).to(vectors.device)
    paired = logits[:, :size].masked_fill(also_right, -torch.inf)
    wrong = logits[:, size:]
    leniency = _LENIENCY * (answers[:, None] != answers) if wrong.numel() else 0
    forward = nn.functional.cross_entropy(torch.cat([paired - leniency, wrong], dim=1), answers)
    backward = nn.functional.cross_entropy(paired.T, answers)
    return (forward + _BACKWARD_WEIGHT * backward) / (1 + _BACKWARD_WEIGHT)


def _teacher_loss(own: Tensor, wanted: Tensor) -> Tensor:
    """Each text should rank the others as the teacher does: prose against prose too."""
    return nn.functional.kl_div(
        _log_shares(own), _log_shares(wanted), reduction="batchmean", log_target=True
    )


def _log_shares(vectors: Tensor) -> Tensor:
    """For each text, the log of a softmax over its cosines to the other texts."""
    logits = vectors @ vectors.T / _TEACHER_TEMPERATURE
    return logits.fill_diagonal_(-1e4).log_softmax(dim=1)
