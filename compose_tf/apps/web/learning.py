"""Keeps the profile up to date while the server runs.

Learning runs in a process of its own at low priority: on a thread it would hold the interpreter
lock against typing, and keep its memory afterwards. The Composer notices the new profile itself.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from compose_tf.errors import ComposeError


@contextmanager
def learning(profile: Path, every_seconds: float) -> Iterator[None]:
    """Learn new sent mail now and at each interval, for as long as the block runs."""
    stop = threading.Event()

    def repeat() -> None:
        while not stop.is_set():
            if profile.is_dir():
                learn_once(profile)
            stop.wait(every_seconds)

    if every_seconds:
        threading.Thread(target=repeat, name="learning", daemon=True).start()
    try:
        yield
    finally:
        stop.set()


def learn_once(profile: Path) -> None:
    # The child reports its own failure; -P keeps the working folder off its import path.
    subprocess.run([sys.executable, "-P", "-m", __name__, profile], stdin=subprocess.DEVNULL)


def main(profile: Path) -> None:
    if sys.platform != "win32":
        os.nice(19)
    try:
        from compose_tf.workflows.learn import refresh

        report = refresh(profile)
        if report.tally.kept:
            print(f"New messages learned: {report.tally.kept}", file=sys.stderr)
        if report.failures:
            raise ComposeError("; ".join(report.failures.values()))
    except KeyboardInterrupt:
        pass
    except (ComposeError, OSError) as error:
        sys.exit(f"Could not learn new mail: {error}")
    except Exception as error:  # its message might quote mail
        sys.exit(f"Could not learn new mail: {type(error).__name__}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
