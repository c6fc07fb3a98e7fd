"""Runs a command under a time cap and a memory cap. Memory is read from /proc, so this needs Linux."""

import os
import re
import signal
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

TIMED_OUT = "over the time cap"


@dataclass
class Finished:
    seconds: float = 0
    kilobytes: int = 0
    failure: str = ""


def peak_kilobytes(process: int | str) -> int:
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()):
            return int(found[1])
    return 0


def run_capped(command: list[str], folder: Path, seconds: float, kilobytes: float) -> Finished:
    """The time cap starts again whenever the process writes to `folder/runs`."""
    log, errors = folder / "runs", folder / "errors"
    log.touch()
    finished, over = Finished(), threading.Event()

    def stop() -> None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # its own group, which holds a JVM too

    def watch() -> None:
        while not (finished.failure or over.wait(0.02)):
            finished.kilobytes = max(finished.kilobytes, peak_kilobytes(process.pid))
            if time.time() - log.stat().st_mtime > seconds:
                finished.failure = TIMED_OUT
            elif finished.kilobytes > kilobytes:
                finished.failure = "over the memory cap"
        stop()

    with errors.open("w") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=stderr,
            cwd=Path(__file__).parents[1],
            env=os.environ | {"TMPDIR": str(folder)},  # what a stopped process spilled goes with the folder
            start_new_session=True,
        )
        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            status = process.wait()
            finished.seconds = time.perf_counter() - start
        finally:
            over.set()
            watcher.join()
    if status and not finished.failure:
        last_lines = errors.read_text(errors="replace").strip().splitlines()[-2:]
        finished.failure = f"failed with status {status}: {' '.join(' '.join(last_lines).split())[-300:]}"
    return finished
