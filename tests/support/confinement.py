"""Launchers under which a process meets real limits, and nothing else on the machine does."""

import os
import subprocess

import pytest


def without_privileges():
    """Permissions then hold for root too."""
    if os.geteuid():
        return []
    return _usable(["setpriv", "--bounding-set=-dac_override,-dac_read_search"])


def with_a_small_disk(folder, kilobytes):
    mount = f'mount -t tmpfs -o size={kilobytes}k tmpfs "$0" && exec "$@"'
    return _usable(["unshare", "--map-root-user", "--mount", "sh", "-c", mount, str(folder)])


def with_few_watches(number):
    """The limit is that of the new user namespace."""
    limit = f'echo {number} > /proc/sys/user/max_inotify_watches && exec "$@"'
    return _usable(["unshare", "--map-root-user", "sh", "-c", limit, "sh"])


def _usable(launcher):
    try:
        subprocess.run([*launcher, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"{launcher[0]} cannot confine a process here")
    return launcher
