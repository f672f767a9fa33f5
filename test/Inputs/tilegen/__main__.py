"""Checks a range of seeds: python -m tilegen FIRST COUNT. The tools must be on PATH."""

import argparse
import multiprocessing
import os
import resource
import runpy
import sys
from collections import Counter
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from tilegen.checking import check, pick_runs
from tilegen.program import generate
from tilegen.reducing import reduce, save

# Past this, a run counts as hanging.
CPU_SECONDS = 120
# The same for one that only waits. It includes the time to reduce a failure.
WALL_SECONDS = 1800


def check_seed(seed, directory, keeps_whole):
    """The runs of the seed's case, and a line about its failure if it has one."""
    case = generate(seed)
    runs = pick_runs(case, seed)
    failure = check(case, runs)
    if not failure:
        return runs, None
    if not keeps_whole:
        case, failure = reduce(case, failure)
    save(case, failure, directory / str(seed))
    return runs, f"{directory / str(seed)}/program.mlir on {failure.run.chip}: {failure.kind}"


def main():
    parser = argparse.ArgumentParser(prog="tilegen", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many programs")
    parser.add_argument("--failures", type=Path, default="failures", help="where to save those")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--no-reduce", action="store_true", help="save failures as they are")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.print:
        print("\n// -----\n".join(str(generate(seed)) for seed in seeds))
        return 0

    config = SimpleNamespace(environment=os.environ, test_exec_root=options.failures)
    runpy.run_path(Path(__file__).parents[1] / "vulkan.cfg.py", {"config": config})
    # Each shader runs once, so lavapipe need neither keep nor optimise it.
    os.environ |= {"MESA_SHADER_CACHE_DISABLE": "true", "GALLIVM_PERF": "nopt"}

    counts, failures = Counter(), 0
    # Each run inherits the limit. So do the workers, which therefore do not live long.
    limit = partial(resource.setrlimit, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    work = partial(check_seed, directory=options.failures, keeps_whole=options.no_reduce)
    with multiprocessing.Pool(options.jobs, limit, maxtasksperchild=200) as pool:
        outcomes = pool.imap(work, seeds)
        for done, seed in enumerate(seeds, 1):
            try:
                runs, failure = outcomes.next(WALL_SECONDS)
            except multiprocessing.TimeoutError:
                sys.exit(f"seed {seed} hangs")
            if failure:
                failures += 1
                print(failure, flush=True)
            else:
                counts.update(f"--emit={run.emit}" if run.emit else run.chip for run in runs)
            if done % 500 == 0 or done == len(seeds):
                print(f"{done} programs, {failures} failed", flush=True)
    print(", ".join(f"{name}: {count}" for name, count in sorted(counts.items())))
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
