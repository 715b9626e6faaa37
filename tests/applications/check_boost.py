"""Boost.Compute's algorithms against the standard library's, in boost_compute.cpp."""

import os
from pathlib import Path

from cases import add_case, main, output_of

PROGRAM = Path(__file__).resolve().parents[2] / "build/tests/applications/boost-compute"


def run(name, device_type):
    output_of([PROGRAM, name], os.environ | {"CLOVER_DEVICE_TYPE": device_type})


# Boost.Compute has other algorithms for a GPU.
for device_type in ("cpu", "gpu"):
    for name in ("transform_and_reduce", "sort", "scan_and_filter", "search", "random"):
        add_case(f"{name}_{device_type}", run, name, device_type)

main()
