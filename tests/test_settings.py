import pytest

from reqlens.base.problems import InputError
from reqlens.base.settings import Settings, load_settings

TEXT = 'requirements = "Anforderungen für alle.md"\n\n[untraced]\nscope = "off"\nexempt = ["a.b"]\n'


def load(root, text, overrides=None, encoding="utf-8"):
    (root / "reqlens.toml").write_bytes(text.encode(encoding))
    return load_settings(root, overrides)


def test_no_file_and_an_empty_one_give_the_defaults(tmp_path):
    assert load_settings(tmp_path) == load(tmp_path, "") == Settings()
    assert (Settings().untraced.severity, Settings().untraced.scope) == ("information", "workspace")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    settings = load(tmp_path, TEXT.replace("\n", "\r\n"), encoding=encoding)
    assert settings.requirement_paths == ("Anforderungen für alle.md",)
    assert (settings.untraced.scope, settings.untraced.exempt) == ("off", ("a.b",))


def test_the_editor_wins_key_by_key(tmp_path):
    untraced = load(tmp_path, TEXT, {"untraced": {"scope": "open-files", "exempt": None}}).untraced
    assert (untraced.scope, untraced.exempt) == ("open-files", ("a.b",))
    with pytest.raises(InputError, match=r"^editor settings: .*`untraced\.scope`"):
        load(tmp_path, TEXT, {"untraced": {"scope": "all"}})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n[java", "line 2|end of document"),
        ('requirement = "a.md"', "unknown setting `requirement`"),
        ('untraced.severity = "loud"', "no such choice as 'loud' at `untraced.severity`"),
        ("suggestions.cutoff = 2", "`suggestions.cutoff`"),
        ("version = 2", "`version`"),
        ('encoding = "klingon"', "no known encoding: klingon"),
        ('java.marker = "("', "not a regular expression"),
        ('java.marker = "REQ-.+"', "exactly one group"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, words):
    with pytest.raises(InputError, match=rf"^reqlens\.toml: .*(?:{words}).*$"):
        load(tmp_path, text)
