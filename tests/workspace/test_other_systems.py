"""The libraries' own code for macOS and Windows, with only the system played by the test."""

import importlib
import sys
from pathlib import PureWindowsPath
from queue import SimpleQueue
from unittest.mock import Mock

import pytest

from reqlens.lsp import convert
from reqlens.runtime import watcher

FLAGS = """must_scan_subdirs is_created is_removed is_modified is_renamed is_root_changed
    is_inode_meta_mod is_xattr_mod is_owner_change is_directory"""


@pytest.mark.parametrize(
    ("name", "flags", "told"),
    [
        ("A.java", "is_modified", "A.java"),
        ("module", "is_created is_directory", "module"),
        ("module/deep", "must_scan_subdirs", ""),
    ],
)
def test_events_of_macos(tmp_path, monkeypatch, name, flags, told):
    streams, heard = SimpleQueue(), SimpleQueue()

    def native(path, inode, flags, number):
        return Mock(path=path, inode=inode, **{each: each in flags for each in FLAGS.split()})

    def run(callback, started):
        streams.put(callback)
        started()

    system = Mock(NativeEvent=native, Stream=lambda *_, **__: Mock(run=run))
    monkeypatch.setitem(sys.modules, "_watchdog_fsevents", system)
    fsevents = importlib.import_module("watchdog.observers.fsevents")
    monkeypatch.setattr(fsevents, "_fsevents", system)
    monkeypatch.setattr(watcher, "Observer", fsevents.FSEventsObserver)
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    watching = watcher.Watcher(heard.put)
    watching.watch({tmp_path / "link": False})
    streams.get(timeout=60)([str(tmp_path / "real" / name)], [1], [flags.split()], [1])
    assert heard.get(timeout=60) == tmp_path / "link" / told
    watching.watch({})


@pytest.mark.parametrize("start", ["file:///c%3A", "file:///C:", "file://localhost/C:"])
def test_a_drive_letter_in_either_case(monkeypatch, start):
    monkeypatch.setattr(convert, "Path", PureWindowsPath)
    file = convert.path_of(f"{start}/Work/A.java")
    assert convert.relative_path(file, PureWindowsPath("C:/Work")) == "A.java"
