import re

from reqlens.base.settings import load_settings
from reqlens.cli.main import main

GOOD = "## REQ-1: Lockout\n"


def test_init_shows_what_it_found_and_leaves_discovery_on(write, tmp_path, capsys):
    write({"docs/requirements.md": GOOD} | {f"reqs/UC{n}.txt": "Text." for n in range(9)})
    assert main(["init", "--root", str(tmp_path)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "docs/requirements.md: 1 requirement",
        "reqs: 9 requirements",
        "Wrote reqlens.toml.",
    ]
    assert load_settings(tmp_path).requirement_paths == ()


def test_every_commented_setting_is_valid(write, tmp_path):
    write({"requirements.md": GOOD})
    main(["init", "--root", str(tmp_path)])
    file = tmp_path / "reqlens.toml"
    file.write_text(re.sub(r"(?m)^# (?=[a-z-]+ = )", "", file.read_text()))
    settings = load_settings(tmp_path)
    assert settings.requirement_paths == ("requirements.md",)
    assert settings.reading.columns.id == "Number"


def test_init_records_named_paths(write, tmp_path):
    write({"app/pom.xml": "", "Größe.md": GOOD})
    main(["init", "--root", str(tmp_path / "app"), "--requirements", str(tmp_path / "Größe.md")])
    assert load_settings(tmp_path / "app").requirement_paths == ("../Größe.md",)


def test_init_never_overwrites(write, tmp_path, capsys):
    write({"reqlens.toml": "# mine\n"})
    assert main(["init", "--root", str(tmp_path)]) == 2
    assert "exists already" in capsys.readouterr().err
    assert (tmp_path / "reqlens.toml").read_text() == "# mine\n"
