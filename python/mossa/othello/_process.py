"""Another program, spoken to in lines, that may crash or hang at any time."""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

from mossa._text import PathLike, decode
from mossa.othello._players import Forfeit

_LONGEST_LINE = 1 << 16
_LINES_AHEAD = 1024
_SECONDS_TO_QUIT = 0.1


class Process:
    def __init__(self, command: Sequence[str], folder: PathLike | None, read_errors: bool) -> None:
        self._child = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if read_errors else subprocess.DEVNULL,
            # Ctrl-C must not reach it first and look like a crash; and its children go with it.
            start_new_session=True,
        )
        self.pid = self._child.pid
        self._lines: queue.Queue[bytes] = queue.Queue(_LINES_AHEAD)
        self._closed = False
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as output:
            while not self._closed:
                line = output.readline(_LONGEST_LINE)
                self._lines.put(line)
                if not line:
                    return

    def send(self, line: str) -> None:
        """A program that has ended is found out by `receive`."""
        assert self._child.stdin
        with suppress(OSError):
            self._child.stdin.write(f"{line}\n".encode())
            self._child.stdin.flush()

    def receive(self, deadline: float) -> str:
        """The next line, if it comes before `deadline` on the monotonic clock."""
        while (left := deadline - monotonic()) > 0:
            with suppress(queue.Empty):
                if line := self._lines.get(timeout=min(left, 1)):
                    return decode(line).strip()
                with suppress(subprocess.TimeoutExpired):
                    raise Forfeit(f"ended with status {self._child.wait(1)}")
                raise Forfeit("closed its output")
        raise TimeoutError

    def close(self) -> None:
        self._closed = True
        self.send("quit")
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_SECONDS_TO_QUIT)
        with suppress(OSError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self.pid, signal.SIGKILL)
        self._child.wait()
        assert self._child.stdin
        with suppress(OSError):
            self._child.stdin.close()
        with suppress(queue.Empty):
            self._lines.get_nowait()  # Room for the listener's last line.
