"""Drives a running Neovim through its socket."""

import json
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from editors.setting import CLIENTS, PATIENCE, environment, running, wait_for


@contextmanager
def start_neovim(executable, project, home):
    init = Path(__file__).with_name("neovim_init.lua")
    variables = environment(home) | {"PLUGIN": str(CLIENTS / "nvim")}
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder:
        socket = Path(folder) / "nvim"
        command = [executable, "--clean", "--headless", "-n", "-u", init, "--listen", socket]
        with running(command, home / "log", cwd=project.root, env=variables) as process:
            wait_for(socket.exists)
            yield Neovim([executable, "--clean", "--server", socket], project, process, variables)


class Neovim:
    def __init__(self, remote, project, process, variables):
        self.project, self.process = project, process
        self._remote, self._variables = remote, variables

    def lua(self, expression, *arguments):
        """The arguments are `_A[1]` and so on."""
        code = _quoted(f"vim.json.encode({{ ({expression}) }})")
        given = _quoted(json.dumps(arguments))
        answer = json.loads(self._send("--remote-expr", f"luaeval({code}, json_decode({given}))"))
        return answer[0] if answer else None

    def command(self, text):
        self.lua("vim.cmd(_A[1])", text)

    def press(self, keys):
        self._send("--remote-send", keys)

    def press_in_review(self, key, typed="", sees=""):
        """`typed` answers the question that the key asks."""
        self.lua("rawset(_G, 'typed', _A[1]) and true", typed)
        self.press(key)
        self.sees(sees)

    def open(self, name, at):
        """In the only window, with the cursor on the text `at`."""
        self.command("silent cclose | silent only")
        self.lua(
            "vim.cmd('silent edit ' .. vim.fn.fnameescape(_A[1]))", str(self.project.file(name))
        )
        self.command("normal! gg")
        assert self.lua("vim.fn.search(_A[1], 'c')", rf"\V\C{at}")
        wait_for(lambda: self.lua("#vim.lsp.get_clients({ bufnr = 0 }) > 0"))

    def screen(self):
        return self.lua("screen()")

    def sees(self, text):
        wait_for(lambda: text in self.screen(), self._describe)

    def sees_no(self, text):
        wait_for(lambda: text not in self.screen(), self._describe)

    def is_at(self, text):
        wait_for(lambda: text in self.lua("vim.api.nvim_get_current_line()"), self._describe)

    def is_told(self, text):
        wait_for(lambda: any(text in each for each in self.lua("messages")), self._describe)

    def choices(self):
        return wait_for(lambda: self.lua("question and question.labels"), self._describe)

    def choose(self, start):
        choices = self.choices()
        numbers = [number for number, label in enumerate(choices, 1) if label.startswith(start)]
        assert numbers, choices
        self.lua("question.answer(_A[1])", numbers[0])

    def act(self, title):
        self.press("gra")
        self.choose(title)

    def _describe(self):
        return "\n".join([self.screen(), *self.lua("messages")])

    def _send(self, *options):
        command = [*self._remote, "--headless", *options]
        result = subprocess.run(
            command, env=self._variables, capture_output=True, text=True, timeout=PATIENCE
        )
        assert result.returncode == 0, result.stderr
        return result.stdout


def _quoted(text):
    return "'" + text.replace("'", "''") + "'"
