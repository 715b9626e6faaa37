"""A kernel with its launches, and its file: OpenCL C whose first line describes the launches."""

import json
import random
import struct
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Optional, Union

from generator.types import Type

FORMAT = 1
HEADER = "// launch: "
KERNEL = "random_kernel"

# A buffer's name, a 32-bit integer, or {"local": bytes}.
Argument = Union[str, int, dict[str, int]]

# The contents of every buffer after each launch.
Outcome = list[dict[str, bytes]]

EDGE_BYTES = bytes([0, 0, 0, 1, 2, 0x7F, 0x80, 0xFF] * 32)


def elements(data: bytes, size: int) -> list[bytes]:
    return [element for (element,) in struct.iter_unpack(f"{size}s", data)]


@dataclass
class Case:
    source: str
    seed: int
    global_size: list[int]
    local_size: Optional[list[int]]
    offset: list[int]
    # The element type and the number of elements, by name.
    buffers: dict[str, tuple[str, int]]
    launches: list[list[Argument]]

    def initial_contents(self, name: str) -> bytes:
        rng = random.Random(f"{self.seed} {name}")
        element, count = Type.parse(self.buffers[name][0]), self.buffers[name][1]
        if element.is_real:
            noise = rng.randbytes(count * element.width)
            return struct.pack(f"{len(noise)}{element.scalar[0]}", *((byte - 128) / 8 for byte in noise))
        noise = rng.randbytes(count * element.size)
        return noise.translate(EDGE_BYTES) if rng.random() < 0.3 else noise

    def difference(self, expected: Outcome, actual: Outcome) -> Optional[str]:
        for launch, (wanted, got) in enumerate(zip(expected, actual)):
            for name in (name for name in wanted if wanted[name] != got[name]):
                size = Type.parse(self.buffers[name][0]).size
                pairs = list(zip(elements(got[name], size), elements(wanted[name], size)))
                wrong = [index for index, (a, b) in enumerate(pairs) if a != b]
                a, b = pairs[wrong[0]]
                return (
                    f"wrong result: after launch {launch}, {name}[{wrong[0]}] is 0x{a[::-1].hex()}, "
                    f"not 0x{b[::-1].hex()}; {len(wrong)} of {len(pairs)} elements differ"
                )
        return None

    def text(self) -> str:
        launch = {"format": FORMAT} | asdict(self)
        del launch["source"]
        return HEADER + json.dumps(launch) + "\n" + self.source

    @staticmethod
    def load(path: Path) -> "Case":
        header, _, source = path.read_text(encoding="utf-8-sig").partition("\n")
        try:
            launch = json.loads(header.removeprefix(HEADER))
            if launch.pop("format") != FORMAT:
                raise ValueError(f"its format is not {FORMAT}")
            return Case(source, **launch)
        except (ValueError, KeyError, TypeError) as error:
            raise SystemExit(f"{path}:1: not a '{HEADER}' line: {error}")
