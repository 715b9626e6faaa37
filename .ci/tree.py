"""The project's files and what they include."""

import functools
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def project_files(paths: list[Path]) -> list[Path]:
    """The files at or under `paths` that Git tracks or would track; with no paths, all of them."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    names = subprocess.check_output(command + [str(path) for path in paths], cwd=ROOT).split(b"\0")
    return sorted(path for path in {ROOT / os.fsdecode(name) for name in names} if path.is_file())


@functools.cache
def includes(path: Path) -> list[str]:
    return re.findall(r'^\s*#\s*include\s*["<]([^">]+)', path.read_text(errors="replace"), re.MULTILINE)
