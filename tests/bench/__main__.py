"""`./dev bench [PART...]`: each figure is a ratio of two things measured in this run, or a peak of memory.

The status is 1 if a target is missed. A part that cannot run here says so, and fails only if it was asked for by name.
"""

import importlib
import operator
import sys

from bench.timing import CannotRunError

# The module and the function of each.
PARTS = {
    **{name: (name, "measure") for name in ("calls", "scaling", "replay", "cuda", "zip", "precompiled", "inputs")},
    **{name: (name, "measure") for name in ("llvm", "editor")},
    **{f"cuda-{name}": ("cuda_heavy", f"measure_{name}") for name in ("nvcc", "nvcc_exe", "cores")},
    **{f"wine-{name}": ("wine", f"measure_{name}") for name in ("tools", "abseil", "nvcc", "run", "init")},
}
COMPARISONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt, "==": operator.eq}


def verdict(figure: float, target: str) -> str:
    sign, _, bound = target.partition(" ")
    if sign not in COMPARISONS:
        return ""
    return "met" if COMPARISONS[sign](figure, float(bound.split()[0])) else "MISSED"


def main(parts: list[str]) -> str | None:
    if unknown := set(parts) - set(PARTS):
        return f"bench: there is no part {unknown.pop()}; use {', '.join(PARTS)}"
    missed = 0
    for part in parts or PARTS:
        module, function = PARTS[part]
        try:
            figures = getattr(importlib.import_module(f"bench.{module}"), function)()
        except CannotRunError as reason:
            if parts:
                return f"bench: {part} {reason}"
            print(f"NOT RUN: {part} {reason}", flush=True)
            continue
        for label, figure, target in figures:
            print(f"{label:<78} {figure:8.3f}  {target:<8} {verdict(figure, target)}", flush=True)
            missed += verdict(figure, target) == "MISSED"
    return f"bench: {missed} of the targets missed" if missed else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
