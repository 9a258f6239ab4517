"""Parses YAML within the limits, keeping line numbers and scalars as they are written."""

from functools import cached_property

import yaml

from reqlens.requirements.file import RequirementFile
from reqlens.requirements.limits import UnreadableError, check_nesting

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class YamlValue:
    """A node. Asking for what it does not have gives an empty answer."""

    def __init__(self, node: yaml.Node | None) -> None:
        self._node = node

    def __getitem__(self, key: str) -> "YamlValue":
        fields = self.fields
        if key not in fields and "<<" in fields:
            merged = (value.fields for value in fields["<<"].items)
            fields = next((inherited for inherited in merged if key in inherited), {})
        return fields.get(key) or YamlValue(None)

    @cached_property
    def fields(self) -> dict[str, "YamlValue"]:
        pairs = self._node.value if isinstance(self._node, yaml.MappingNode) else []
        return {YamlValue(key).text: YamlValue(value) for key, value in pairs}

    @property
    def items(self) -> list["YamlValue"]:
        """A list's items. A single value counts as a list of one."""
        if isinstance(self._node, yaml.SequenceNode):
            return [YamlValue(item) for item in self._node.value]
        return [self] if self.text or self.fields else []

    @property
    def text(self) -> str:
        node = self._node
        is_text = isinstance(node, yaml.ScalarNode) and not node.tag.endswith(":null")
        return str(node.value).strip() if node and is_text else ""

    @property
    def is_false(self) -> bool:
        return self.text.lower() in ("false", "no", "off", "0")

    @property
    def line(self) -> int:
        return int(self._node.start_mark.line) + 1 if self._node else 1

    @property
    def last_line(self) -> int:
        # A block ends where the next one starts, so its last value is asked.
        node = self._node
        if isinstance(node, yaml.MappingNode) and node.value and not node.flow_style:
            node = node.value[-1][1]
        if node is None:
            return 1
        is_inline = getattr(node, "flow_style", True) and node.end_mark.column > 0
        # Marks count lines from 0, and a block's end mark is already on the line after it.
        end = int(node.end_mark.line)
        return max(self.line, end + 1 if is_inline else end)


def parse_yaml(file: RequirementFile, text: str) -> YamlValue:
    try:
        _check(file, text)
        return YamlValue(yaml.compose(text, Loader=_LOADER))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        cause = " ".join(part for part in (error.problem, error.context) if part)
        raise UnreadableError(f"it is not valid YAML: {cause}", line) from error


def _check(file: RequirementFile, text: str) -> None:
    """Go through the events first: composing deep nesting would overflow the C stack."""
    # None stands for a list.
    open_nodes: list[_Keys | None] = []
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.CollectionEndEvent):
            open_nodes.pop()
        elif isinstance(event, yaml.NodeEvent):
            line = event.start_mark.line + 1 if event.start_mark else None
            keys = open_nodes[-1] if open_nodes else None
            if keys and keys.is_repeated(key := getattr(event, "value", "")):
                message = f"`{key}` is given twice, and only this one is read; is a `-` missing?"
                file.report(line, "malformed-row", message)
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append(_Keys() if isinstance(event, yaml.MappingStartEvent) else None)
                check_nesting(len(open_nodes), line)


class _Keys:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._is_key = False

    def is_repeated(self, key_or_value: str) -> bool:
        self._is_key = not self._is_key
        is_repeated = self._is_key and key_or_value in self._seen
        if self._is_key:
            self._seen.add(key_or_value)
        return is_repeated
