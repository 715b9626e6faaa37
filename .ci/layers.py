"""Keeps the dependencies between the driver's folders one-way."""

import os
from pathlib import Path
from typing import Iterator

from tree import ROOT, includes

DRIVER = ROOT / "src/gallium/drivers/gensw"

# A folder may include these, and whatever they may include.
USES: dict[str, list[str]] = {
    "util": [],
    "eu": ["util"],
    "passes": ["eu"],
    "tgsi": ["eu"],
    "nir": ["tgsi"],
    "jit": ["passes"],
    "sim": ["passes", "trace"],
    "trace": ["util"],
    "runtime": ["tgsi", "jit", "sim", "trace"],
    "pipe": ["runtime", "nir"],
}


def reachable(folder: str) -> set[str]:
    return {folder}.union(*(reachable(used) for used in USES[folder]))


def faults(path: Path) -> Iterator[str]:
    folder = path.relative_to(DRIVER).parts[0]
    if folder not in USES:
        yield f"{folder}/ has no place in .ci/layers.py"
        return
    allowed = [DRIVER / used for used in reachable(folder)]
    for name in includes(path):
        if name.startswith(("llvm/", "llvm-c/")) and folder != "jit":
            yield f"only jit/ may include {name}"
        for header in {Path(os.path.normpath(base / name)) for base in (path.parent, DRIVER)}:
            if header.is_file() and not any(header.is_relative_to(used) for used in allowed):
                yield f"{folder}/ may not include {name}"


def check(files: list[Path]) -> bool:
    found = [(path, fault) for path in files if path.is_relative_to(DRIVER) for fault in faults(path)]
    for path, fault in found:
        print(f"{path.relative_to(ROOT)}: {fault}")
    return not found
