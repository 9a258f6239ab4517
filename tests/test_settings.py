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
        ("\n[java", r"line 2, `\[java`: write name = value"),
        ("requirements = docs/a.md", "line 1, .*straight quotation marks"),
        ("version\N{NO-BREAK SPACE}= 1", "no-break space"),
        ("requirements = “a.md”", "straight quotation marks"),
        (r'requirements = "docs\spec.md"', "write / in a path"),
        (r'requirements = "C:\Users\a.md"', "write / in a path"),
        ('requirements = ["a" "b"]', "a comma, .* is missing"),
        ('requirements = "a\nmodel = ""', "line 1, .*quotation mark is missing"),
        ("[java]\nexclude = [\n", "line 2, .*closing bracket is missing"),
        ("[java]\n[java]", "line 2, .*given twice"),
        ('requirement = "a.md"', r"unknown setting `requirement`; did you mean `requirements`\?"),
        ('[java]\nrequirements = "a"', "`java.requirements`.*above the first"),
        ("check.require_tests = true", r"did you mean `require-tests`\?"),
        ("cutoff = 0.2", r"did you mean `cutoff` under \[suggestions\]"),
        ('untraced.severity = "loud"', '`untraced.severity` must be "error" or .*, not "loud"'),
        ("suggestions.cutoff = 2", "`suggestions.cutoff` must be a number from 0.01 to 1, not 2"),
        ('suggestions.history = "no"', 'must be true or false, not "no"'),
        ('java.exclude = "old"', "`java.exclude` must be a list such as"),
        ("requirements = 2024-01-01", "must be a list .* or text in quotation marks"),
        ("java = 1", "`java` must be a section"),
        ("version = 2", "`version` must be 1, not 2"),
        ('encoding = "klingon"', "no known encoding: klingon"),
        ('java.marker = "("', "not a regular expression"),
        ('java.marker = "REQ-.+"', "exactly one group"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, words):
    with pytest.raises(InputError, match=rf"^reqlens\.toml: .*(?:{words}).*$"):
        load(tmp_path, text)
