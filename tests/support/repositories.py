"""Makes git repositories for tests."""

import os
import subprocess


def git(root, *arguments):
    identity = ["-c", "user.name=Ada Byron", "-c", "user.email=ada@example.org"]
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", *identity, "-C", root, *arguments]
    return subprocess.run(command, check=True, capture_output=True, env=environment).stdout.decode()


def commit(root, message, files):
    """Commit files; None deletes one."""
    root.mkdir(exist_ok=True)
    git(root, "init", "-q")
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            (root / path).unlink()
        else:
            (root / path).write_text(text, "utf-8")
    git(root, "add", "-A")
    git(root, "commit", "-qm", message)
