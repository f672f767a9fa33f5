"""What each optimisation is worth: switch it off, run the result, and count."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .cases import Case
from .code_counts import count_ours
from .errors import Unavailable
from .report import Report
from .targets import TARGETS
from .toolchain import Toolchain
from .trials import Trial

# The pipeline options of each row. The first is the one that the others are compared with.
SETTINGS = {
    "nothing": "",
    "`tile-propagate-bounds`": "propagate-bounds=false",
    "`tile-coalesce`": "coalesce=false",
    "`tile-unroll`": "unroll=false",
}


def measure(tools: Toolchain, cases: Sequence[Case]) -> Report:
    if not cases:
        raise Unavailable("the passes part leaves out matrix products")
    totals = {name: Counter[str]() for name in SETTINGS}
    wrong: dict[str, list[str]] = {name: [] for name in SETTINGS}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for case in cases:
            trial = Trial(case, case.typical)
            inputs = trial.make_inputs()
            expected = trial.run_reference(tools, inputs, scratch)
            for name, setting in SETTINGS.items():
                options = [f"--pipeline-options={setting}"] if setting else []
                actual, executed = trial.emulate(tools, inputs, scratch, *options)
                if mismatch := trial.find_mismatch(actual, expected):
                    wrong[name].append(f"Wrong without {name}: {trial}, {mismatch}")
                counts = count_ours(tools, case, *options)[case.kernel]
                totals[name].update(
                    {
                        "Instructions": counts.instructions,
                        "Registers": counts.registers,
                        "Local bytes": counts.local_bytes,
                        "Guarded": counts.guarded_accesses,
                        "Branches": counts.branches,
                        "Accesses run": executed["global_accesses"],
                        "Sectors": executed["sectors"],
                    }
                )

    report = Report(failed=any(wrong.values()))
    report.add_text(
        f"Sums over {', '.join(f'`{case.entry}`' for case in cases)} for {tools.chip}, with "
        f"{tools.describe()} and {TARGETS[tools.chip].isa.describe()}. Bold figures got worse."
    )
    tuned = next(iter(totals.values()))
    report.add_table(
        ["Switched off", "Right", *tuned],
        (
            [name, f"{len(cases) - len(wrong[name])} of {len(cases)}"]
            + [f"**{n}**" if n > tuned[figure] else str(n) for figure, n in figures.items()]
            for name, figures in totals.items()
        ),
    )
    report.add_list(line for lines in wrong.values() for line in lines)
    return report
