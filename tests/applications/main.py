"""Runs Debian's OpenCL applications on gensw and compares each with its own CPU path or with host code."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PATIENCE_SECONDS = 3600

# Each application has a script check_NAME.py, and needs these packages.
APPLICATIONS = {
    "pyopencl": ["python3-pyopencl", "python3-mako"],
    "clblast": ["libclblast-dev", "python3-pyopencl"],
    "clfft": ["libclfft-dev", "python3-pyopencl"],
    "opencv": ["python3-opencv"],
    "ffmpeg": ["ffmpeg", "python3-numpy"],
    "boost": ["libboost-dev"],
    "hashcat": ["hashcat"],
    "darktable": ["darktable", "python3-opencv"],
    "beside_pocl": ["pocl-opencl-icd", "python3-pyopencl"],
}


class Outcome(NamedTuple):
    passed: bool
    seconds: float
    cpu_seconds: float

    def __str__(self):
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s CPU)" if self.passed else "FAILED"


def install(packages):
    script = 'source "$0" && install_packages "$@"'
    subprocess.run(["bash", "-c", script, ROOT / "bin/setup.sh", *packages], check=True)


def compile_boost_program():
    """Not through Meson, so that nothing else needs Boost."""
    source, program = HERE / "boost_compute.cpp", ROOT / "build/tests/applications/boost-compute"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        program.parent.mkdir(parents=True, exist_ok=True)
        command = ["g++", "-w", "-DCL_TARGET_OPENCL_VERSION=300", source, "-lOpenCL", "-o", program]
        subprocess.run(command, check=True)


def children_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(name, arguments, environment):
    """Every cache starts empty, in a home folder that is thrown away."""
    kept = {key: value for key, value in environment.items() if key != "MESA_SHADER_CACHE_DIR"}
    command = ["timeout", str(PATIENCE_SECONDS), sys.executable, "-B", HERE / f"check_{name}.py", *arguments]
    with tempfile.TemporaryDirectory() as home:
        folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], home)
        start, cpu_start = time.monotonic(), children_cpu_seconds()
        status = subprocess.run(command, cwd=home, env=kept | folders)
        return Outcome(status.returncode == 0, time.monotonic() - start, children_cpu_seconds() - cpu_start)


def check(name, cases):
    print(f"{name}:", flush=True)
    outcome = run(name, cases, os.environ)
    return outcome.passed, str(outcome)


def time_first_result(name):
    pocl = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd",
            "POCL_MAX_PTHREAD_COUNT": str(len(os.sched_getaffinity(0)))}
    print(f"{name}, on gensw and then on PoCL:", flush=True)
    ours, theirs = (run(name, ["--first"], os.environ | settings) for settings in ({}, pocl))
    both_passed = ours.passed and theirs.passed
    ratio = f", CPU ratio {ours.cpu_seconds / theirs.cpu_seconds:.2f}" if both_passed else ""
    return ours.passed, f"gensw {ours}, PoCL {theirs}{ratio}"


def main():
    parser = argparse.ArgumentParser(prog="bin/applications", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"{', '.join(APPLICATIONS)} (default: all)")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--case", action="append", default=[], help="run the cases that match this pattern")
    choice.add_argument("--time", action="store_true", help="time each first result beside Debian's PoCL")
    options = parser.parse_args()
    names = options.names or [name for name in APPLICATIONS if not (options.time and name == "beside_pocl")]
    if unknown := set(names) - set(APPLICATIONS):
        parser.error(f"no such application: {', '.join(sorted(unknown))}")

    peer = ["pocl-opencl-icd"] if options.time else []
    install([*peer, *(package for name in names for package in APPLICATIONS[name])])
    if "boost" in names:
        compile_boost_program()
    results = {name: time_first_result(name) if options.time else check(name, options.case) for name in names}
    print()
    for name, (_, summary) in results.items():
        print(f"{name:12} {summary}")
    return 0 if all(passed for passed, _ in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
