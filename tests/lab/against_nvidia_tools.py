"""Holds the simulator against ncu's counts and compute-sanitizer's findings. It needs a GPU and both tools.

Usage: against_nvidia_tools.py VOXELSCOPE_CLI
"""

import csv
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLI = sys.argv[1]
METRICS = {
    "load_sectors": ["l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"],
    "store_sectors": [f"l1tex__t_sectors_pipe_lsu_mem_global_op_{op}.sum" for op in ("st", "red", "atom")],
    # The bank conflict counters also count waits for the L1 cache, so the source view's figure is the one to take.
    "bank_conflicts": ["derived__memory_l1_wavefronts_shared_excessive"],
}
# The exercise, and a change to its solution.
VARIANTS = {
    "transpose, rows of 32": ("transpose", "[32][33]", "[32][32]"),
    "transpose, rows of 34": ("transpose", "[32][33]", "[32][34]"),
    "sum, strided": ("sum", "if (t < half) partial[t] += partial[t + half];",
                     "const int s = 128 / half; if (t < half) partial[2 * s * t] += partial[2 * s * t + s];"),
}
MISTAKES = {
    "gray, no bounds check": ("gray", "if (x >= width || y >= height) return;", ""),
    "mirror, off by one": ("mirror", "width - 1 - x", "width - 2 - x"),
    "transpose, no barrier": ("transpose", "__syncthreads();", ""),
    "blur, no barrier": ("blur", "__syncthreads();", ""),
    "blur, tile too small": ("blur", "tile[20][20]", "tile[18][20]"),
    "sum, no barrier in the loop": ("sum", "    __syncthreads();", ""),
    "sum, barrier under the if": ("sum", "partial[t] += partial[t + half];\n    __syncthreads();",
                                  "{ partial[t] += partial[t + half];\n    __syncthreads(); }"),
    "sum, no bounds check": ("sum", "i < count ? values[i] : 0", "values[i]"),
    "sum, plain addition": ("sum", "atomicAdd(total, partial[0])", "*total += partial[0]"),
    "histogram, not cleared": ("histogram", "counts[threadIdx.x] = 0;", ""),
    "votes, wrong mask": ("votes", "0xffffffff", "0xffff"),
}
TOOLS = {"memcheck": "out-of-bounds", "racecheck": "race", "synccheck": "barrier"}


def output(*command, timeout=120):
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout).stdout


def prepare(folder, case):
    title, (exercise, source) = case
    path = Path(folder) / "".join(letter for letter in title if letter.isalnum())
    kernel, program = f"{path}.cu", f"{path}-program.cu"
    Path(kernel).write_text(source)
    output(CLI, "lab", "export", exercise, kernel, "-o", program)
    subprocess.run(["nvcc", "-arch=native", "-lineinfo", program, "-o", path], check=True)
    lab = json.loads(output(CLI, "lab", "check", exercise, kernel, "--backend=simulator", "--json"))["lab"]
    return title, path, lab


def measured_counts(exercise, sizes, kernel):
    """Of the lab's own launch at the first size, which follows those of the reference."""
    wanted = ",".join(name for names in METRICS.values() for name in names if not name.startswith("derived"))
    text = output("ncu", "--csv", "--page=raw", "--launch-count=1", "--clock-control=none", "--print-units=base",
                  "--section=SourceCounters", "--metrics", wanted, "--target-processes=all", f"--launch-skip={sizes}",
                  "--kill=yes", CLI, "lab", "check", exercise, kernel, "--backend=cuda", "--time-limit=60")
    values = list(csv.DictReader(line for line in text.splitlines() if line.startswith('"')))[-1]
    return {key: sum(int(values[name].split()[0].replace(",", "")) for name in names) for key, names in METRICS.items()}


def sanitizer_findings(program):
    kinds = []
    for tool, kind in TOOLS.items():
        text = output("compute-sanitizer", "--tool", tool, program)
        signs = {"memcheck": "Invalid __", "racecheck": "Race reported", "synccheck": "Barrier error"}
        if signs[tool] in text or (tool == "synccheck" and "Invalid arguments" in text):
            kinds.append(kind)
    return kinds


def main():
    sizes = {entry["name"]: entry["sizes"] for entry in json.loads(output(CLI, "lab", "list", "--json"))["exercises"]}
    cases = {f"{name}, {kind}": (name, output(CLI, "lab", "start", name, *flags)) for name in sizes
             for kind, flags in (("starter", []), ("solution", ["--solution"]), ("tuned", ["--tuned"]))}
    for title, (name, old, new) in {**VARIANTS, **MISTAKES}.items():
        solution = cases[f"{name}, solution"][1]
        assert old in solution, title
        cases[title] = (name, solution.replace(old, new))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(8) as pool:
        prepared = list(pool.map(lambda case: prepare(folder, case), cases.items()))
        found = list(pool.map(lambda case: sanitizer_findings(case[1]), prepared))
        print("kernel: findings by the simulator / compute-sanitizer; counts by the simulator / ncu")
        for (title, program, lab), kinds in zip(prepared, found):
            own = sorted({finding["kind"] for finding in lab["findings"]} - {"slow", "wrong-value"})
            line = f"{title}: {' '.join(own) or '-'} / {' '.join(kinds) or '-'}"
            if not own and title not in MISTAKES:
                counts = measured_counts(lab["exercise"], sizes[lab["exercise"]], f"{program}.cu")
                line += "".join(f"; {key} {lab['counts'][key]} / {counts[key]}" for key in METRICS)
            if lab["passed"] and subprocess.run(program, capture_output=True).returncode != 0:
                line += "; its exported program fails"
            print(line, flush=True)


main()
