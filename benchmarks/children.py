"""A child process's time and peak memory."""

import subprocess
import sys
from typing import NamedTuple

import click

# Linux counts a parent's memory into its child's peak, so a bare Python stands between the two.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.run(sys.argv[1:]).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    printed: str = ""


def python(*arguments: object) -> Usage:
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise click.ClickException(f"a child process failed:\n{done.stderr[-2000:]}")
    printed, _, usage = done.stdout.rstrip().rpartition("\n")
    seconds, peak = map(float, usage.split())
    return Usage(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), printed)


def compose_tf(*arguments: object) -> Usage:
    return python("-m", "compose_tf", *arguments)
