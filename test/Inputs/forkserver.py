"""Runs tile-run in a fork of a process that has already loaded it: see Launcher/ForkServer.cpp."""

import atexit
import os
import queue
import shutil
import subprocess
from pathlib import Path
from subprocess import PIPE

_idle = queue.SimpleQueue()


def _start():
    tool = Path(shutil.which("tile-run")).resolve()
    library = tool.parents[1] / "lib" / "libTileForkServer.so"
    # The name of a preloaded file cannot have spaces or colons, so it goes without its folder.
    environment = os.environ | {"LD_PRELOAD": f"./{library.name}", "LD_BIND_NOW": "1"}
    server = subprocess.Popen([tool], cwd=library.parent, env=environment, stdin=PIPE, stdout=PIPE)
    # The end of its input ends it.
    atexit.register(server.communicate)
    return server


def run(command, directory, settings, libraries=()):
    """Like `subprocess.run`. `settings` add to the environment; `libraries` stay loaded."""
    try:
        server = _idle.get_nowait()
    except queue.Empty:
        server = _start()
    assignments = [f"{name}={value}" for name, value in settings.items()]
    for strings in [directory], libraries, assignments, command:
        server.stdin.writelines(os.fsencode(str(s)) + b"\0" for s in (len(strings), *strings))
    server.stdin.flush()
    reply = server.stdout.readline()
    assert reply, f"the fork server ended with status {server.wait()}"
    _idle.put(server)
    output = [(directory / name).read_text() for name in ("stdout", "stderr")]
    return subprocess.CompletedProcess(command, os.waitstatus_to_exitcode(int(reply)), *output)
