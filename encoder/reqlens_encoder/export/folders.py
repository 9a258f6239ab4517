"""Writes the model folder that the `model` setting names."""

from pathlib import Path

import msgspec
import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn

from reqlens.base.problems import InputError
from reqlens.embedding.encoder import FACTS_FILE, GRAPH_FILE, TOKENIZER_FILE, ModelFacts, Runner
from reqlens_encoder.export.graphs import to_onnx
from reqlens_encoder.export.int8 import quantize
from reqlens_encoder.export.probes import probe_texts
from reqlens_encoder.progress import note

# Below this cosine to torch's vectors, the export is another model.
_LEAST_FIDELITY = 0.95


def write_model(
    network: nn.Module, tokenizer: Tokenizer, folder: Path, *, in_int8: bool = True
) -> None:
    """Export a network that maps a row of token ids to a unit vector."""
    prose, code = probe_texts()
    rows = [torch.tensor([tokenizer.encode(text).ids]) for text in prose + code]
    model = to_onnx(network, {"ids": rows[0]})
    if in_int8:
        quantize(model)
    files = {TOKENIZER_FILE: tokenizer.to_str().encode(), GRAPH_FILE: model.SerializeToString()}
    runner = Runner(files[TOKENIZER_FILE], files[GRAPH_FILE])
    vectors = runner.embed(prose + code)
    with torch.no_grad():
        exact = torch.cat([network(row) for row in rows]).numpy()
    fidelity = float((vectors * exact).sum(axis=1).min())
    if not fidelity >= _LEAST_FIDELITY:
        remedy = ": try --float" if in_int8 else ""
        raise InputError(f"the export has a cosine of only {fidelity:.3f} to the original{remedy}")
    cosines = vectors[: len(prose)] @ vectors[len(prose) :].T
    unrelated = cosines[~np.eye(len(prose), dtype=bool)]
    facts = ModelFacts(vectors.shape[1], float(unrelated.mean()), float(unrelated.std()))
    files[FACTS_FILE] = msgspec.json.format(msgspec.json.encode(facts)) + b"\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    megabytes = sum(map(len, files.values())) / 1e6
    note(f"Exported {megabytes:.1f} MB, with a lowest cosine to the float model of {fidelity:.4f}")
