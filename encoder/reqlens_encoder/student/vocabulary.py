"""The student's words, and their first vectors and weights.

It reads only lower-case words, so a table of whole words covers far more of its input than a
general model's table of the same size, and needs fewer tokens a text.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Sequence

import Stemmer
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from torch import Tensor, nn

from reqlens.embedding.text import FIELD_SEPARATOR
from reqlens_encoder.pairs import Pair
from reqlens_encoder.pretrained import MOST_TOKENS

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[START]", FIELD_SEPARATOR)
SEPARATOR_ID = SPECIAL_TOKENS.index(FIELD_SEPARATOR)

# The mark of a piece that continues a word.
_CONTINUES = "##"
_WORD = re.compile(r"[a-z]{2,20}|\d{2,3}")
_SHARE_OF_PIECES = 0.09
_SHARE_OF_OTHER_LANGUAGES = 0.13
_FEWEST_TRANSLATIONS = 4


def choose_tokens(pairs: Sequence[Pair], lexicons: Sequence[Tokenizer], size: int) -> list[str]:
    """The words that most projects use or other tokenizers know, and pieces to spell the rest."""
    by_project: dict[str, set[str]] = defaultdict(set)
    for pair in pairs:
        prose = "" if pair.origin == "translation" else pair.query
        by_project[pair.project].update(prose.split(), pair.target.split())
    votes: dict[str, float] = defaultdict(float)
    for word, projects in Counter(word for words in by_project.values() for word in words).items():
        # A word of one project alone is mostly a slip of the pen or somebody's name.
        if _WORD.fullmatch(word) and projects >= min(2, len(by_project)):
            votes[word] += 0.6 * projects
    pieces: Counter[str] = Counter()
    # These bring the words of every trade that the projects never mention.
    for lexicon in lexicons:
        lexicon_size = lexicon.get_vocab_size()
        for token, number in lexicon.get_vocab().items():
            text = token.lstrip("Ġ▁#")
            if not _WORD.fullmatch(text):
                continue
            if lexicon.encode(f"a {text}", add_special_tokens=False).ids[1:] == [number]:
                # Tokenizers number their tokens from common to rare.
                votes[text] += 1.5 - 0.5 * number / lexicon_size
            elif len(text) <= 6:
                pieces[_CONTINUES + text] += 1
    letters = string.ascii_lowercase + string.digits
    tokens = [*SPECIAL_TOKENS, *letters, *(_CONTINUES + letter for letter in letters)]
    commonest = sorted(pieces, key=lambda piece: (-pieces[piece], len(piece), piece))
    tokens += commonest[: int(size * _SHARE_OF_PIECES)]
    words = sorted(votes, key=lambda word: (-votes[word], len(word), word))
    room = int(size * _SHARE_OF_OTHER_LANGUAGES)
    sure = {*tokens, *words[: max(0, size - len(tokens) - room)]}
    foreign = [word for word in _translators_words(pairs) if word not in sure][:room]
    return list(dict.fromkeys(tokens + foreign + words))[: max(size, len(tokens))]


def _translators_words(pairs: Sequence[Pair]) -> list[str]:
    """The commonest first, as the tokenizer will see them."""
    normalizer = normalizers.BertNormalizer()
    uses: Counter[str] = Counter()
    for pair in pairs:
        if pair.origin == "translation":
            uses.update(set(normalizer.normalize_str(pair.query).split()))
    common = (word for word in uses if uses[word] >= _FEWEST_TRANSLATIONS and word.isalpha())
    return sorted(common, key=lambda word: (-uses[word], word))


def build_tokenizer(tokens: Sequence[str]) -> Tokenizer:
    numbers = {token: number for number, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordPiece(numbers, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    # With a start token, even an empty text has a vector.
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[START] $A", special_tokens=[("[START]", numbers["[START]"])]
    )
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer


def spellings(tokens: Sequence[str]) -> list[str]:
    """Each token as a text for a teacher."""
    return [token.removeprefix(_CONTINUES) for token in tokens]


def text_shares(rows: Sequence[Sequence[int]], size: int) -> Tensor:
    """The share of the texts that has each token."""
    counts = Counter(token for row in rows for token in set(row))
    return torch.tensor([counts[token] / len(rows) for token in range(size)])


def first_vectors(tokens: Sequence[str], meanings: Tensor, shares: Tensor, width: int) -> Tensor:
    """The teacher's vectors of single words, cut down to `width` and to unit variance."""
    # The forms of a word are drawn together, so that a plural or a tense loses no match.
    stems = Stemmer.Stemmer("english").stemWords(spellings(tokens))
    numbers = {stem: number for number, stem in enumerate(dict.fromkeys(stems))}
    family = torch.tensor([numbers[stem] for stem in stems])
    shared = torch.zeros(len(numbers), meanings.shape[1]).index_add(0, family, meanings)
    vectors = nn.functional.normalize(meanings + nn.functional.normalize(shared)[family])
    # Whitening keeps unrelated words apart, so that a sum of many still tells which it holds.
    # Words in use count for more in it: the few dimensions go to telling those apart.
    importance = nn.functional.normalize((shares.clamp(max=0.01) + 2e-5).sqrt(), p=1, dim=0)
    # Centre, project on the main axes of the weighted covariance, and give each axis variance 1.
    vectors = vectors - importance @ vectors
    variances, axes = torch.linalg.eigh(vectors.T @ (importance[:, None] * vectors))
    kept = (vectors @ axes[:, -width:]) / variances[-width:].clamp(min=1e-6).sqrt()
    kept = nn.functional.pad(kept, (0, width - kept.shape[1]))
    # A piece means nothing. Its task is to tell one unknown word from another.
    is_piece = torch.tensor([token.startswith(_CONTINUES) for token in tokens])
    kept = torch.where(is_piece[:, None], torch.randn_like(kept), kept)
    return nn.functional.normalize(kept) * float(width**0.5)


def first_weights(shares: Tensor) -> Tensor:
    """The logarithm of each token's inverse document frequency."""
    # The floor keeps a word that the projects never use from outweighing a whole sentence.
    weights = (-(shares + 3e-4).log()).clamp(min=0.1).log()
    weights[: len(SPECIAL_TOKENS)] = -2
    return weights
