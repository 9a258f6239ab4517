"""Time and memory of `reqlens trace --targets` on 1,000 by 10,000 made-up requirements.

    python benchmarks/levels_scale.py

It starts with an empty cache, and exits with 1 if it takes 20 s or 1 GB.
"""

import json
import os
import random
import resource
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from tokenizers import Tokenizer

from reqlens.embedding.encoder import SHIPPED_MODEL, TOKENIZER_FILE

PARENTS, CHILDREN_EACH, VOCABULARY = 1000, 10, 8000
TOPIC_WORDS, OTHER_WORDS, TITLE_WORDS = 5, 25, 4
MOST_SECONDS, MOST_MEGABYTES = 20, 1000


def main() -> int:
    with TemporaryDirectory() as name:
        root = Path(name)
        write_levels(root)
        command = [sys.executable, "-m", "reqlens", "trace", "--format=jsonl"]
        command += ["--requirements=upper.jsonl", "--targets=lower.jsonl"]
        environment = {**os.environ, "REQLENS_CACHE_DIR": str(root / ".cache")}
        start = time.perf_counter()
        done = subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True)
        seconds = time.perf_counter() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    right = sum(row["target"].startswith(row["requirement"] + ".") for row in rows)
    print(f"{PARENTS:,} by {PARENTS * CHILDREN_EACH:,}: {len(rows):,} suggestions, {right:,} right")
    print(f"{seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB")
    return int(seconds >= MOST_SECONDS or megabytes >= MOST_MEGABYTES)


def write_levels(root: Path) -> None:
    """Real words, as common as Zipf's law says. A child repeats some of its parent's."""
    tokenizer = Tokenizer.from_file(str(SHIPPED_MODEL / TOKENIZER_FILE))
    pieces = (tokenizer.decode([number]).strip() for number in range(tokenizer.get_vocab_size()))
    words = [*dict.fromkeys(w.lower() for w in pieces if w.isalpha() and len(w) > 3)][:VOCABULARY]
    chance = random.Random(0)
    weights = [*accumulate(1 / (rank + 10) for rank in range(len(words)))]

    def line(name: str, topic: list[str]) -> str:
        chosen = chance.sample(topic, TOPIC_WORDS)
        chosen += chance.choices(words, cum_weights=weights, k=OTHER_WORDS)
        chance.shuffle(chosen)
        title, text = " ".join(chosen[:TITLE_WORDS]), " ".join(chosen[TITLE_WORDS:])
        return json.dumps({"id": name, "title": title, "text": f"The system shall {text}."}) + "\n"

    topics = {f"R-{n}": chance.sample(words, TOPIC_WORDS + 2) for n in range(PARENTS)}
    lower = (line(f"{up}.{n}", topic) for up, topic in topics.items() for n in range(CHILDREN_EACH))
    (root / "upper.jsonl").write_text("".join(line(*each) for each in topics.items()))
    (root / "lower.jsonl").write_text("".join(lower))


if __name__ == "__main__":
    sys.exit(main())
