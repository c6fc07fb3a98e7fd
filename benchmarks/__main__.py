"""Times rulesql beside its peers, checks that their answers agree, and prints Markdown.

A time runs from the file to the result table, without imports; a CLI line is the whole process. Ratios use
the median of the repeats, or the first run of a tool that is too slow to repeat. The exit status is 1 if
rulesql fails or an answer differs. A missed target is only reported.
"""

import argparse
import signal
import sys
from dataclasses import replace
from fnmatch import fnmatch

from benchmarks import report
from benchmarks.cases import GROUPS
from benchmarks.datasets import Missing
from benchmarks.model import Case
from benchmarks.running import Limits, located, run_case


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("cases", nargs="*", metavar="CASE", help=f"a case, a pattern like 'mine-*', or: {', '.join(GROUPS)}")
    add("--list", action="store_true", help="name the cases and stop")
    add("--prepare", action="store_true", help="make the cases' data and stop")
    add("--repeat", type=int, default=3, metavar="N", help="runs after the first (default: 3)")
    add("--only", action="append", metavar="TOOL", help="the tools whose names start so, as: rulesql")
    add("--scale", type=float, default=1, help="multiplies the rows of synthetic data, for a quick check")
    add("--time-cap", type=float, metavar="SECONDS", help="for one run (default: the case's own)")
    add("--memory-cap", type=float, default=report.memory_gigabytes() / 2, metavar="GB", help="default: half")
    options = parser.parse_args()

    cases: dict[str, tuple[str, Case]] = {}
    for pattern in options.cases or ["*"]:
        found = {
            case.name: (group, case)
            for group, members in GROUPS.items()
            for case in members
            if group == pattern or fnmatch(case.name, pattern)
        }
        cases |= found or parser.error(f"no case matches {pattern!r}; see --list")
    if options.list:
        rows = [(group, case.name, report.question(case.job)) for group, case in cases.values()]
        print(report.table(["Group", "Case", "Question"], rows))
        return 0
    chosen = [case for _, case in cases.values()]
    return _prepare(chosen, options.scale) if options.prepare else _run(chosen, options)


def _prepare(cases: list[Case], scale: float) -> int:
    for case in cases:
        try:
            for entry in case.entries:
                located(replace(case.job, **entry.changes), scale)
        except Missing as missing:
            print(f"{case.name}: {missing}")
    return 0


def _run(cases: list[Case], options: argparse.Namespace) -> int:
    print(report.hardware() + ("" if options.scale == 1 else f" Synthetic data at scale {options.scale:g}."))
    targets, faulty = [], []
    for case in cases:
        entries = [entry for entry in case.entries if entry.name.startswith(tuple(options.only or [""]))]
        if not entries:
            continue
        print(f"\n### {case.name}\n\n{report.question(case.job)}\n", flush=True)
        limits = Limits(1 + options.repeat, options.time_cap or case.time_cap, options.memory_cap)
        outcomes = list(run_case(case, entries, options.scale, limits))
        text, well = report.case_table(outcomes)
        print(text, end="", flush=True)
        faulty += [] if well else [case.name]
        if entries[0] is case.entries[0]:
            targets += report.target_rows(case, outcomes, limits.seconds)
    if targets:
        print(f"\n## Targets\n\n{report.table(report.TARGET_COLUMNS, targets)}")
    if faulty:
        print(f"rulesql failed, or an answer differs, in: {', '.join(faulty)}.")
    return 1 if faulty else 0


signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop the running tool too, as on Ctrl-C
sys.exit(main())
