"""The properties in an application's configuration files, as Spring and its like name them."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import yaml

ACTIVE_PROFILES = "spring.profiles.active"
# The key of a file that cannot be parsed, and so may set any property.
ANY_KEY = ""

_PATH = re.compile(
    r"(?:^|/)(?:(?:application|bootstrap)(?:-[^/]+)?\.(?:properties|ya?ml)"
    # What `@PropertySource` can name. Translations have a `_de` or the like.
    r"|src/main/resources/(?:config/|META-INF/)?[^/_]+\.properties)$"
)
_TEST_FOLDER = re.compile(r"(?:^|/)src/(?:it|\w*[tT]est\w*)/")
_PROFILE_OF_FILE = re.compile(r"(?:^|/)(?:application|bootstrap)-([^/]+)\.\w+$")
_PROFILE_KEYS = ("spring.config.activate.on-profile", "spring.profiles")
_PLACEHOLDER = re.compile(r"\$\{\s*([\w.\-\[\]]+)")
# Maven replaces these while it builds. Until then they are not YAML.
_MAVEN_VALUE = re.compile(r"(?<=[:-] )@[\w.-]+@")
# Aliases can make a short file endless.
_MOST_NODES = 100_000
_MOST_PARTS = 30


class Property(NamedTuple):
    key: str
    value: str
    line: int
    # Under which it holds. Empty for any.
    profile: str = ""
    # The key as the file spells it.
    written: str = ""


# By each key and each start of one, in the form of `canonical`.
Properties = Mapping[str, list[Property]]


def is_configuration(path: str) -> bool:
    is_candidate = path.endswith((".properties", ".yml", ".yaml"))
    return is_candidate and bool(_PATH.search(path)) and not _TEST_FOLDER.search(path)


def canonical(key: str) -> str:
    """Spring binds `max-days`, `max_days` and `maxDays` alike."""
    return re.sub(r"[-_\]]", "", key).replace("[", ".").lower()


def placeholders(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def read_properties(path: str, text: str) -> Properties:
    # Few links read a property, and the others should not pay for these imports.
    import yaml

    try:
        documents = _of_properties(text) if path.endswith(".properties") else _of_yaml(text)
    except (ValueError, RecursionError, yaml.YAMLError):
        return {ANY_KEY: [Property(ANY_KEY, text, 1)]}
    of_file = match[1] if (match := _PROFILE_OF_FILE.search(path)) else ""
    found: dict[str, list[Property]] = {}
    for document in documents:
        of_document = "".join(each.value for each in document if each.key in _PROFILE_KEYS)
        for key, value, line, *_ in document:
            # Quarkus writes `%prod.key`.
            of_key, _, key = key.partition(".") if key.startswith("%") else ("", "", key)
            one = Property(canonical(key), value, line, of_file + of_document + of_key, key)
            parts = one.key.split(".", _MOST_PARTS)
            for length in range(1, len(parts) + 1):
                found.setdefault(".".join(parts[:length]), []).append(one)
    return found


def _of_properties(text: str) -> list[list[Property]]:
    import javaproperties

    documents: list[list[Property]] = [[]]
    line = 1
    for each in javaproperties.parse(text):
        if isinstance(each, javaproperties.KeyValue):
            documents[-1].append(Property(each.key, each.value.strip(), line))
        elif each.source.rstrip() in ("#---", "!---"):
            documents.append([])
        line += each.source.count("\n")
    return documents


def _of_yaml(text: str) -> list[list[Property]]:
    import yaml

    quoted = _MAVEN_VALUE.sub(lambda found: f"_{found[0]}", text)
    # The faster loader overflows the C stack on deep nesting.
    documents = yaml.compose_all(quoted, Loader=yaml.BaseLoader)
    found = [list(islice(_flattened(each, "", 1), _MOST_NODES)) for each in documents]
    if any(len(each) == _MOST_NODES for each in found):
        raise ValueError("too many properties")
    return found


def _flattened(node: "yaml.Node", key: str, line: int) -> Iterator[Property]:
    if isinstance(node.value, str) or not node.value:
        yield Property(key, node.value or "", line)
        return
    for number, item in enumerate(node.value):
        if not isinstance(item, tuple):
            yield from _flattened(item, f"{key}[{number}]", line)
            continue
        name, value = item
        if not isinstance(name.value, str):
            raise ValueError("a key is not text")
        below = key if name.value == "<<" else f"{key}.{name.value}".removeprefix(".")
        yield from _flattened(value, below, name.start_mark.line + 1)
