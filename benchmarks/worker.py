"""One tool's own process: it times a job, logs each run in the given folder, and writes its answer there."""

import pickle
import sys
import time
from contextlib import closing
from importlib import import_module
from itertools import islice
from pathlib import Path

from benchmarks.processes import peak_kilobytes


def main(folder: Path) -> None:
    tool, job, count, budget = pickle.loads((folder / "request").read_bytes())
    module, _, variant = tool.partition(":")
    contender = import_module(f"benchmarks.contenders.{module}")
    spent = 0.0
    with closing(contender.runs(job, variant)) as runs, (folder / "runs").open("a", buffering=1) as log:
        for run in islice(runs, count):
            result = None
            print(file=log)  # the time cap counts from the last line
            start = time.perf_counter()
            result = run()
            seconds = time.perf_counter() - start
            print(seconds, peak_kilobytes("self"), file=log)
            spent += seconds
            if spent > budget:
                break
    contender.answer(result).write_parquet(folder / "answer.parquet")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
