"""The extension's manifest agrees with the server. This needs no editor."""

import json
from functools import reduce
from importlib.metadata import version

import pytest

from editors.setting import CLIENTS
from reqlens.base.settings import load_settings

MANIFEST = json.loads((CLIENTS / "vscode" / "package.json").read_text())
SETTINGS = MANIFEST["contributes"]["configuration"]["properties"]
FOR_THE_SERVER = [name for name in SETTINGS if name.split(".")[1] not in ("server", "trace")]


def test_the_versions_are_the_same():
    """The extension replaces the server that it installed only when its own version changes."""
    assert MANIFEST["version"] == version("reqlens")


@pytest.mark.parametrize("name", FOR_THE_SERVER)
def test_a_setting_is_unset_by_default_and_the_server_takes_its_values(name, tmp_path):
    setting, keys = SETTINGS[name], name.split(".")[1:]
    assert setting["default"] in (None, "", [])
    sample = ("a",) if setting["type"] == "array" else setting.get("maximum")
    for value in filter(None, setting.get("enum", [sample])):
        overrides = reduce(lambda inner, key: {key: inner}, reversed(keys), value)
        assert reduce(getattr, keys, load_settings(tmp_path, overrides)) == value


def test_a_workspace_cannot_name_a_program():
    programs = [each for name, each in SETTINGS.items() if name.startswith("reqlens.server.")]
    assert {each["scope"] for each in programs} == {"machine"}
