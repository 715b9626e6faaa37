"""Compares random kernels on the OpenCL device with the same code compiled for the host."""

import argparse
import sys
from pathlib import Path
from typing import Iterator

from case import Case, Outcome
from generator.kernel import generate
from on_device import Device
from on_host import Host, Undefined
from reduce import reduced

BATCH = 20


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, help="saved cases, or folders of them, to run under every setting")
    add("--library", type=Path, required=True, help="the host's built-in functions, which Meson builds")
    add("--first", type=int, default=0, help="the first seed (default: 0)")
    add("--count", type=int, default=0, help="how many seeds; each runs under one setting, in turn")
    add(
        "--setting",
        action="append",
        dest="settings",
        metavar="'A=1 B=2'",
        help="an environment to try; repeatable",
    )
    add("--hot", action="store_true", help="check each kernel again after many launches, when it is tuned")
    add("--reduce", action="store_true", help="cut each failing kernel down")
    add("--save", type=Path, metavar="FOLDER", help="write the failing kernels there")
    add("--check-generator", action="store_true", help="also run the host's items backwards, to show races")
    return parser.parse_args()


def with_expectations(host: Host, cases: Iterator[Case], check: bool) -> Iterator[tuple[Case, Outcome]]:
    while batch := [case for _, case in zip(range(BATCH), cases)]:
        outcomes = host.run(batch)
        for case, forwards, backwards in zip(
            batch, outcomes, host.run(batch, backwards=True) if check else outcomes
        ):
            if difference := case.difference(forwards, backwards):
                raise Undefined(f"kernel {case.seed} has a race: {difference}")
            yield case, forwards


def reduce(host: Host, device: Device, seed: int, fault: str) -> Case:
    def fails(case: Case) -> bool:
        try:
            found = device.fault(case, host.run([case])[0])
        except Undefined:
            return False
        return bool(found and found.partition(":")[0] == fault.partition(":")[0])

    return reduced(*generate(seed), fails)


def check_files(options: argparse.Namespace, host: Host, devices: list[Device]) -> Iterator[bool]:
    paths = [
        file for path in options.files for file in (sorted(path.glob("*.cl")) if path.is_dir() else [path])
    ]
    for path, (case, expected) in zip(
        paths, with_expectations(host, map(Case.load, paths), options.check_generator)
    ):
        for device in devices:
            if fault := device.fault(case, expected):
                print(f"{path} [{device.setting}]: {fault}", flush=True)
            yield not fault


def check_seeds(options: argparse.Namespace, host: Host, devices: list[Device]) -> Iterator[bool]:
    cases = (generate(seed)[0] for seed in range(options.first, options.first + options.count))
    for case, expected in with_expectations(host, cases, options.check_generator):
        device = devices[case.seed % len(devices)]
        if fault := device.fault(case, expected):
            print(f"seed {case.seed} [{device.setting}]: {fault}", flush=True)
            case = reduce(host, device, case.seed, fault) if options.reduce else case
            if options.save:
                options.save.mkdir(parents=True, exist_ok=True)
                (options.save / f"{case.seed}.cl").write_text(case.text())
            elif options.reduce:
                print(case.text(), flush=True)
        yield not fault


def main() -> int:
    options = parse_options()
    host, devices = Host(options.library), [
        Device(setting, options.hot) for setting in options.settings or [""]
    ]
    try:
        results = [*check_files(options, host, devices), *check_seeds(options, host, devices)]
    except (Undefined, OSError) as error:
        sys.exit(f"cannot compute the expected results: {error}")
    finally:
        for device in devices:
            device.close()
    print(f"{results.count(True)} kernels agree with the host, {results.count(False)} do not")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
