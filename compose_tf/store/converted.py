"""Our copies of other people's models, each made once.

The work is done by workflows/convert.py in a child process, so that whoever asks neither imports
TensorFlow nor keeps its memory.
"""

import glob
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from compose_tf.errors import ComposeError
from compose_tf.store.folder import CONFIG, LITERT, SETTINGS
from compose_tf.text.subwords import Subwords

ORIGIN = "origin.json"  # in a copy: what it was made from
FILES = (CONFIG, Subwords.FILE, "*.safetensors")  # all that is read of a Llama folder
REFUSED = 3  # the child's exit status when its output is a message for the user


def is_foreign(path: Path) -> bool:
    return (path / CONFIG).is_file() and not any((path / f).exists() for f in (SETTINGS, LITERT))


def from_folder(path: Path, models: Path) -> Path:
    """The copy of a Llama folder, made anew if one of its files has changed."""
    path = path.resolve()
    files = {file.name: file.stat() for pattern in FILES for file in sorted(path.glob(pattern))}
    stamps = {name: [stat.st_size, stat.st_mtime_ns] for name, stat in files.items()}
    target = models / f"{path.name[:40]}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"
    _keep_current(target, {"folder": str(path), "files": stamps})
    return target


def from_hub(repository: str, revision: str, target: Path) -> None:
    _keep_current(target, {"repository": repository, "revision": revision})


def _keep_current(target: Path, origin: dict[str, object]) -> None:
    wanted, marker = json.dumps(origin), target / ORIGIN

    def is_current() -> bool:
        return marker.is_file() and marker.read_text() == wanted

    if not is_current():
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{target.name}.lock")):
            if not is_current():  # another process may have made it meanwhile
                try:
                    _run_converter(wanted, target.resolve())
                finally:  # a killed converter leaves its scratch folders, which are large
                    for left in target.parent.glob(f".{glob.escape(target.name)}.*"):
                        shutil.rmtree(left, ignore_errors=True)


def _run_converter(origin: str, target: Path) -> None:
    """The child shares only standard error: the other two may be a language server's."""
    child = subprocess.run(
        [sys.executable, "-m", "compose_tf.workflows.convert", origin, target],
        cwd=Path(__file__).parents[2],  # -m looks here first, and so finds this very package
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        check=False,
    )
    if child.returncode == REFUSED:
        raise ComposeError(child.stdout.decode(errors="replace").strip())
    if child.returncode:
        hint = "; it may have run out of memory" if child.returncode < 0 else ""
        raise ComposeError(f"the model's conversion ended with status {child.returncode}{hint}")
