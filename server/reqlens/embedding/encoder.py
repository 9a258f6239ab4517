"""Turns texts into unit vectors with an ONNX model."""

import hashlib
import threading
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from reqlens.base.problems import InputError
from reqlens.base.text import shorten

SHIPPED_MODEL = Path(__file__).with_name("model")
# It compares prose with prose, and is too slow for a workspace's code.
SENTENCE_MODEL = Path(__file__).with_name("sentence_model")
GRAPH_FILE, TOKENIZER_FILE, FACTS_FILE = "model.onnx", "tokenizer.json", "model.json"

# Far more than any model's tokens cover. It spares tokenising what would be cut anyway.
_MOST_CHARACTERS = 8000
_RECENT_WORDS = 1 << 14


class ModelFacts(msgspec.Struct, frozen=True):
    dimensions: Annotated[int, msgspec.Meta(gt=0)]
    # The mean and the deviation of the cosine between prose and code that are unrelated.
    similarity_floor: float
    similarity_scale: Annotated[float, msgspec.Meta(gt=0)]


class Encoder:
    """The model in a folder that `reqlens-encoder` wrote. Safe to share between threads."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or SHIPPED_MODEL
        # Read at once, so that the identity is that of the model which runs, whatever happens
        # to the folder later.
        files = [self._read(name) for name in (FACTS_FILE, TOKENIZER_FILE, GRAPH_FILE)]
        try:
            facts = msgspec.json.decode(files[0], type=ModelFacts)
        except ValueError as error:
            raise _unusable(self._folder, f"{FACTS_FILE}: {error}") from error
        digests = b"".join(hashlib.sha256(data).digest() for data in files)
        self.identity = hashlib.sha256(digests).hexdigest()[:32]
        self.dimensions = facts.dimensions
        self.similarity_floor = facts.similarity_floor
        self.similarity_scale = facts.similarity_scale
        self._runner: Runner | tuple[bytes, bytes] = (files[1], files[2])
        self._loading = threading.Lock()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row per text. A row depends on nothing but its own text."""
        if not texts:
            return np.empty((0, self.dimensions), np.float32)
        return self._loaded().embed(texts)

    def _loaded(self) -> "Runner":
        with self._loading:
            if isinstance(self._runner, tuple):
                try:
                    runner = Runner(*self._runner)
                    shape = runner.embed([""])[0].shape
                # Both libraries raise direct subclasses of Exception, or Exception itself.
                except Exception as error:
                    raise _unusable(self._folder, shorten(str(error), 160)) from error
                if shape != (self.dimensions,):
                    raise _unusable(self._folder, f"its vectors do not match {FACTS_FILE}")
                self._runner = runner
            return self._runner

    def _read(self, name: str) -> bytes:
        try:
            return (self._folder / name).read_bytes()
        except OSError as error:
            raise _unusable(self._folder, f"{name}: {error.strerror}") from error


@lru_cache(maxsize=4)
def shared_encoder(folder: Path | None, stamp: object = None) -> Encoder:
    """One loaded model for each process. A new `stamp` reads the folder again."""
    return Encoder(folder)


def model_stamp(model: Path | None) -> object:
    """Changes when a model's files do."""
    files: Collection[Path] = sorted(model.glob("*")) if model else ()
    return tuple((file.name, file.stat().st_mtime_ns) for file in files if file.is_file())


class Runner:
    """A graph from one text's token ids to its unit vector.

    One text a run needs no padding, holds the least memory, and is the only way to get the same
    bits whatever else is embedded: kernels round differently as the shape of a batch changes.
    """

    def __init__(self, tokenizer: bytes, graph: bytes) -> None:
        self._tokenizer = Tokenizer.from_buffer(tokenizer)
        self._tokenizer.no_padding()
        self._session = open_session(graph)
        self._frame = self._tokenizer.encode("").ids
        self._most_ids = (self._tokenizer.truncation or {}).get("max_length", _MOST_CHARACTERS)
        self._splits_at_spaces = isinstance(self._tokenizer.pre_tokenizer, BertPreTokenizer)
        self._ids_of_word = lru_cache(_RECENT_WORDS)(
            lambda word: self._tokenizer.encode(word, add_special_tokens=False).ids
        )

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows = [np.array([self.ids_of(text)], np.int64) for text in texts]
        vectors = [self._session.run(["vector"], {"ids": row})[0][0] for row in rows]
        return np.array(vectors, np.float32)

    def ids_of(self, text: str) -> list[int]:
        # An editor can send half of a surrogate pair, which the tokenizer refuses.
        text = text[:_MOST_CHARACTERS].encode(errors="replace").decode()
        if self._splits_at_spaces:
            # Code repeats its words, and the tokenizer would take a quarter of all the time.
            own = chain.from_iterable(map(self._ids_of_word, text.split(" ")))
            ids = [*self._frame[:1], *own, *self._frame[1:]]
            if len(ids) <= self._most_ids:
                return ids
        return list(self._tokenizer.encode(text).ids)


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """A session that runs on its caller's thread, so that no pool is left spinning."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A plan of memory would be kept for every length of text.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    # It keeps a second copy of the whole model, in case it has to fall back to the CPU.
    session._model_bytes = None
    return session


def _unusable(folder: Path, reason: str) -> InputError:
    return InputError(f"{folder} is not a model from reqlens-encoder ({reason})")
