"""One training loop for every network: seeded, resumable, and shared out under `torchrun`."""

import math
import os
import pickle
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import torch
from torch import Tensor, distributed, nn

from reqlens.base.problems import InputError
from reqlens_encoder.pairs import write_rows
from reqlens_encoder.progress import note, tracked

CHECKPOINT_FILE, HISTORY_FILE = "checkpoint.pt", "history.jsonl"

_STEPS_PER_CHECKPOINT = 200


class Epoch(msgspec.Struct):
    """What one pass over the pairs came to."""

    steps: int = 0
    loss: float = 0.0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    # On the validation pairs. None until the pass is complete, or if there are none.
    mrr: float | None = None


class TrainingTask(nn.Module, ABC):
    """A network with its pairs. Calling it on a batch of pair numbers gives the loss."""

    # Names the settings and the data, so that a checkpoint is never continued with others.
    signature: str

    @abstractmethod
    def batches(self, shuffler: random.Random) -> list[list[int]]: ...

    @abstractmethod
    def parameter_groups(self) -> list[dict[str, object]]:
        """Adam's groups, each with its highest learning rate."""

    @abstractmethod
    def rate_factor(self, epochs_done: float) -> float: ...

    @abstractmethod
    def validate(self) -> float | None: ...


def fit(
    task: TrainingTask, epochs: int, seed: int, folder: Path, device: torch.device
) -> list[Epoch]:
    """Train, going on from the checkpoint in `folder` if there is one."""
    folder.mkdir(parents=True, exist_ok=True)
    run = _Run(task.to(device), seed, folder, device)
    for number in range(max(0, len(run.history) - 1), epochs):
        run.train_epoch(number)
    task.cpu().eval()
    return run.history


@contextmanager
def training_device(name: str) -> Iterator[torch.device]:
    """The device of this process, joined to its peers if `torchrun` started it."""
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda: torch finds no GPU")
    device = torch.device("cpu")
    if name != "cpu" and torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
        torch.cuda.set_device(device)
    if distributed.is_torchelastic_launched():
        distributed.init_process_group()
    try:
        yield device
    finally:
        if distributed.is_initialized():
            distributed.destroy_process_group()


def is_leader() -> bool:
    """Whether this is the one process that writes files and reports."""
    return not distributed.is_initialized() or distributed.get_rank() == 0


def fast_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        has_it = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_it = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=has_it)


class _Run:
    def __init__(self, task: TrainingTask, seed: int, folder: Path, device: torch.device) -> None:
        self._task = task
        self._seed = seed
        self._folder = folder
        self._device = device
        self._optimizer = torch.optim.Adam(task.parameter_groups(), fused=True)
        self._rates = [group["lr"] for group in self._optimizer.param_groups]
        self.history = self._restore()
        self._forward: nn.Module = task
        self._rank = 0
        self._ranks = 1
        if distributed.is_initialized():
            self._forward = nn.parallel.DistributedDataParallel(task)
            self._rank = distributed.get_rank()
            self._ranks = distributed.get_world_size()

    def train_epoch(self, number: int) -> None:
        if number == len(self.history):
            self.history.append(Epoch())
        epoch = self.history[number]
        batches = self._task.batches(random.Random(f"{self._seed} {number}"))
        # Every process must take the same number of steps, so the last may repeat a batch.
        steps = math.ceil(len(batches) / self._ranks)
        self._task.train()
        remaining = range(epoch.steps, steps)
        shown = tracked(remaining, f"Epoch {number + 1}") if is_leader() else remaining
        for step in shown:
            started = time.perf_counter()
            cpu_started = time.process_time()
            place = step * self._ranks + self._rank
            # Seeded by its place, a step does the same in a resumed run.
            torch.manual_seed(hash((self._seed, number, place)))
            loss = self._step(batches[place % len(batches)], number + (step + 0.5) / steps)
            epoch.steps += 1
            # The mean of the steps so far.
            epoch.loss += (loss - epoch.loss) / epoch.steps
            epoch.seconds += time.perf_counter() - started
            epoch.cpu_seconds += time.process_time() - cpu_started
            if epoch.steps % _STEPS_PER_CHECKPOINT == 0 and epoch.steps < steps:
                self._save()
        if remaining and is_leader():
            self._task.eval()
            with torch.no_grad(), fast_precision(self._device):
                epoch.mrr = self._task.validate()
            self._save()
            quality = "" if epoch.mrr is None else f", validation MRR {epoch.mrr:.3f}"
            note(f"Epoch {number + 1}: loss {epoch.loss:.3f}{quality}, {epoch.seconds:.0f} s")

    def _step(self, batch: list[int], epochs_done: float) -> float:
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * self._task.rate_factor(epochs_done)
        with fast_precision(self._device):
            loss: Tensor = self._forward(batch)
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        self._optimizer.step()
        return loss.item()

    def _save(self) -> None:
        if not is_leader():
            return
        state = {
            "signature": self._task.signature,
            "weights": self._task.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "history": msgspec.to_builtins(self.history),
        }
        partial = self._folder / f"{CHECKPOINT_FILE}.partial"
        torch.save(state, partial)
        partial.replace(self._folder / CHECKPOINT_FILE)
        write_rows(self._folder / HISTORY_FILE, self.history)

    def _restore(self) -> list[Epoch]:
        path = self._folder / CHECKPOINT_FILE
        if not path.exists():
            return []
        try:
            state = torch.load(path, self._device, weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise InputError(f"{path} is damaged: delete it to start again") from error
        if state.get("signature") != self._task.signature:
            raise InputError(f"{path} is from other settings or pairs: delete it to start again")
        self._task.load_state_dict(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        history = msgspec.convert(state["history"], list[Epoch])
        if is_leader():
            note(f"Resuming after step {history[-1].steps} of epoch {len(history)}")
        return history
