"""Copies of what a person vouched for, so that a diff needs no commit. They lie in the cache."""

import hashlib
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress

from reqlens.base.confinement import read_regular
from reqlens.code.loader import is_java, text_of_code
from reqlens.code.texts import digest_of_text
from reqlens.engine.sources import Sources
from reqlens.links.properties import Configuration
from reqlens.links.reach import properties_of
from reqlens.links.records import Decision
from reqlens.requirements.model import Requirement
from reqlens.runtime.cache import Cache, cache_folder


def keep_copies(sources: Sources, decisions: Iterable[Decision]) -> None:
    by_id = sources.requirements.by_id
    configuration = Configuration(sources.codebase)
    texts = {}
    paths: dict[str, str] = {}
    for each in decisions:
        if each.verdict in ("rejected", "reviewed", "withdrawn"):
            continue
        for name, fingerprint in ((each.requirement, each.text), (each.child, each.code)):
            if name:
                texts[fingerprint] = wording(by_id[name])
        paths |= {file.digest: file.path for file in each.reach if file.digest}
        for read in properties_of(each.reach):
            texts |= {e.fingerprint: configuration.text_of(e.path, read.key) for e in read.values}
        if each.path and not (each.reach and each.reach[0].digest):
            texts[each.code] = text_of_file(sources, each.path)
    for path in paths.values():
        text = text_of_file(sources, path)
        texts[digest_of_text(text)] = text
    packed = {_key(name): zlib.compress(texts[name].encode(errors="replace")) for name in texts}
    with closing(Cache(cache_folder())) as cache:
        cache.put(packed)


def copy_of(name: str) -> str | None:
    """By a fingerprint or a file's digest, as a decision has them."""
    with closing(Cache(cache_folder())) as cache:
        packed = cache.get([_key(name)]).get(_key(name))
    return zlib.decompress(packed).decode() if packed else None


def wording(requirement: Requirement) -> str:
    return "\n".join(filter(None, (requirement.title, requirement.text)))


def text_of_file(sources: Sources, path: str) -> str:
    """Empty if it cannot be read."""
    if is_java(path):
        return sources.codebase.texts.read(path)
    with suppress(OSError):
        return text_of_code(read_regular(sources.root / path), sources.settings)
    return ""


def _key(name: str) -> bytes:
    """Unlike other keys of the cache, it stays the same when reqlens is updated."""
    return hashlib.sha256(f"confirmed {name}".encode()).digest()
