"""Measures tilecalc and its peers side by side, and prints the tables of docs/performance.md."""

import argparse
import json
import os
import random
import re
from pathlib import Path

from drawn import workloads
from executor import Executor
from kernels import compare_kernels
from measure import Target, print_header, print_row
from tiling import Tiling


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with tilecalc, bench_copy and bench_empty")
    parser.add_argument(
        "--workloads", type=Path, default=Path(__file__).with_name("workloads.jsonl"), help="named cases, one a line"
    )
    parser.add_argument(
        "--only",
        default="",
        metavar="REGEX",
        help="only these workloads, or the parts 'cores', 'growth', 'tiling' and 'kernels'; 'drawn-' precedes a kind",
    )
    parser.add_argument("--seed", type=int, default=random.randrange(1_000_000), help="of the drawn workloads")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    setup = (options.build.resolve(), options.threads, options.rounds)
    cases = [json.loads(line) for line in options.workloads.read_text().splitlines() if line.startswith("{")]
    products = [case for case in cases if case["op"] == "Matmul"]
    cases = [case for case in cases if re.search(options.only, case["name"])]
    targets: list[Target] = []
    if drawn := [case for case in workloads(options.seed) if re.search(options.only, f"drawn-{case['name']}")]:
        print(f"The drawn workloads have the seed {options.seed}.")
        targets += Executor(*setup).compare_kinds(drawn)
    if cases:
        targets += Executor(*setup).compare(cases)
    if products and re.search(options.only, "cores"):
        targets.append(Executor(*setup).many_cores(products))
    if re.search(options.only, "growth"):
        targets.append(Executor(*setup).growth())
    if re.search(options.only, "tiling"):
        targets += Tiling(*setup).compare()
    if re.search(options.only, "kernels"):
        targets += compare_kernels(options.build.resolve(), options.rounds)
    print_header("measure", "ratio", "target", "met")
    for target in targets:
        print_row(target.row())


if __name__ == "__main__":
    main()
