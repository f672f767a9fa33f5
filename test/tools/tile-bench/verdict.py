# RUN: %python %s

# The times here are made up.

from xml.etree import ElementTree

from tile_bench.cases import CASES, Regime
from tile_bench.device.isolation import Failure
from tile_bench.device.verdict import Row, add_times, decide
from tile_bench.device.workloads import Contender, Timing, Workload
from tile_bench.report import Report

GELU = next(case for case in CASES if case.entry == "gelu")
ALIGNED, RAGGED = Regime.ALIGNED, Regime.RAGGED


def row(regime, right=True, noise=0, **changes):
    """Microseconds by contender: 100 unless changed, and None for a failure."""
    times = {who: changes.get(who.name.lower(), 100) for who in Contender}
    outcomes = {who: Timing(t / 1e6, noise / 1e6) if t else Failure("") for who, t in times.items()}
    return Row(Workload(GELU, regime), right, outcomes)


for given, expected in (
    (row(ALIGNED), "met"),
    (row(ALIGNED, compiled=99), "**missed**"),
    (row(ALIGNED, compiled=99, noise=2), "met"),
    (row(ALIGNED, copy=91), "met"),
    (row(ALIGNED, copy=89), "**missed**"),
    (row(ALIGNED, compiled=None), "undecided"),
    (row(ALIGNED, copy=None), "undecided"),
    (row(ALIGNED, compiled=None, eager=90), "**missed**"),
    (row(ALIGNED, ours=None), "**failed**"),
    (row(ALIGNED, right=False), "**failed**"),
    (row(Regime.COMPUTE, copy=None), "met"),
    (row(Regime.COMPUTE, eager=99), "**missed**"),
    (row(RAGGED, eager=50), "met"),
    (row(RAGGED, triton=None), "met"),
    (row(RAGGED, copy=80, triton=121, triton_workaround=121), "met"),
    (row(RAGGED, copy=80, triton=200, triton_workaround=119), "**missed**"),
    (row(RAGGED, copy=80, triton=200, triton_workaround=None), "undecided"),
):
    assert decide(given) == expected, (given.outcomes, expected)

unopposed = {Contender.OURS: Timing(2), Contender.COPY: Timing(1)}
assert decide(Row(Workload(GELU, RAGGED), outcomes=unopposed)) == "undecided"

report = Report()
add_times(report, [row(ALIGNED, ours=400, copy=360, eager=None), row(Regime.SMALL, ours=3)])
cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in str(report).splitlines()]
large, small = (next(c for c in cells if c[:1] == [f"gelu, {r}"]) for r in ("aligned", "small"))
# 512 MiB are read and written.
assert large[2] == "400.0 ± 0.0" and large[6] == "failed" and large[8:10] == ["2684", "90.0%"]
assert small[2] == "3.0 ± 0.0"
assert "2684" in ElementTree.fromstring(report.chart.to_svg()).itertext()


def product(entry, regime=Regime.PRODUCT, **changes):
    case = next(case for case in CASES if case.entry == entry)
    return Row(Workload(case, regime), outcomes=row(regime, **changes).outcomes)


for given, expected in (
    (product("matmul", eager=91), "met"),
    (product("matmul", eager=89), "**missed**"),
    (product("matmul", Regime.LARGE_PRODUCT, triton=99), "**missed**"),
    (product("matmul", eager=None), "undecided"),
    (product("matmul", Regime.RAGGED_PRODUCT, triton=50), "none"),
    (product("attention", eager=50), "met"),
    (product("attention", triton=99), "**missed**"),
):
    assert decide(given) == expected, (given.outcomes, expected)

report = Report()
add_times(report, [product("matmul", ours=200), product("attention_128", ours=400)])
assert "| 687 ± 0 " in str(report) and "| 344 ± 0 " in str(report), report
