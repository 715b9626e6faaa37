"""Other people's benchmarks, as Debian ships them. They take minutes."""

import re
import subprocess
import tempfile
from typing import Iterator, NamedTuple

from drivers import Driver, install_debian_packages
from results import Row
from workers import PROGRAM

PATIENCE_SECONDS = 1200


class Application(NamedTuple):
    package: str
    command: list[str]
    unit: str
    # Each row's figure is the first group of its pattern in the output.
    patterns: dict[str, str]
    scale: float = 1
    input: str = ""


def clpeak(test: str, unit: str, *types: str) -> Application:
    patterns = {f"_{name}": rf"\b{name} +: ([\d.]+)" for name in types}
    return Application("clpeak", ["clpeak", test], unit, patterns)


def hashcat(mode: int) -> Application:
    command = ["hashcat", "--benchmark", "-m", str(mode), "-D", "1", "--force", "--machine-readable"]
    return Application("hashcat", command, "MH/s", {"": rf"^\d+:{mode}:.*:(\d+)$"}, 1e-6)


APPLICATIONS = {
    "clpeak_bandwidth": clpeak("--global-bandwidth", "GB/s", "float", "float4", "float16"),
    "clpeak_compute": clpeak("--compute-sp", "GFLOPS", "float", "float4", "float16"),
    "clblast_sgemm": Application("libclblast1", [str(PROGRAM)], "GFLOPS", {"": r"^ok (\d+)"}, 1e-9, "sgemm"),
    "hashcat_md5": hashcat(0),
    "hashcat_sha256": hashcat(1400),
}


def output_of(application: Application, driver: Driver) -> str:
    with tempfile.TemporaryDirectory() as folder:
        # hashcat keeps compiled kernels and logs in these.
        environment = driver.environment | {"XDG_CACHE_HOME": folder, "XDG_DATA_HOME": folder, "HOME": folder}
        try:
            return subprocess.run(
                application.command, cwd=folder, env=environment, timeout=PATIENCE_SECONDS, text=True,
                input=application.input, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        except subprocess.TimeoutExpired:
            return f"no result in {PATIENCE_SECONDS} s"


def measure(drivers: list[Driver], names: list[str]) -> Iterator[Row]:
    for name in names:
        application = APPLICATIONS[name]
        install_debian_packages(application.package)
        outputs = {driver.name: output_of(application, driver) for driver in drivers}
        for suffix, pattern in application.patterns.items():
            row = Row(name + suffix, application.unit, more_is_better=True)
            for driver, output in outputs.items():
                if match := re.search(pattern, output, re.MULTILINE):
                    row.values[driver] = float(match[1]) * application.scale
                else:
                    row.failures[driver] = "no figure in: " + " ".join(output.split())[-300:]
            yield row
