import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file

from compose_tf.mail.jsonl import write_jsonl
from compose_tf.mail.splits import split
from compose_tf.workflows import distribute
from compose_tf.workflows.train import Job

JOB = Job("transformer", "tiny", epochs=2, examples=12, batch_size=600)
OPTIONS = "--model transformer --size tiny --epochs 2 --examples 12 --batch-size 600 --distribute"

# The second worker calls the library, so that it can be killed at a known step.
SECOND = f"""
import os, signal, sys
from pathlib import Path
from compose_tf.workflows.distribute import Job, train

def report(progress):
    print(progress.done, flush=True)
    if progress.done > float(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

train(Path(sys.argv[1]), Path("model"), {JOB!r}, report)
"""


def run_workers(mail, folders, kill_after):
    """Two processes on loopback, with no disk in common."""
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        cluster = {"worker": [f"127.0.0.1:{server.getsockname()[1]}" for server in (a, b)]}
    commands = [
        ["-m", "compose_tf", "train", mail, "--out", "model", *OPTIONS.split()],
        ["-c", SECOND, mail, str(kill_after)],
    ]
    with ExitStack() as stack:
        workers = []
        for index, (command, folder) in enumerate(zip(commands, folders, strict=True)):
            config = {"cluster": cluster, "task": {"type": "worker", "index": index}}
            with (folder.parent / f"{index}.log").open("w") as log:
                environment = os.environ | {"TF_CONFIG": json.dumps(config)}
                options = {"cwd": folder, "env": environment, "stdout": subprocess.PIPE}
                workers.append(subprocess.Popen([sys.executable, *command], stderr=log, **options))
            stack.callback(workers[-1].kill)
        printed = [worker.communicate(timeout=400)[0] for worker in workers]
    return SimpleNamespace(
        codes=[worker.returncode for worker in workers],
        first_said=(folders[0].parent / "0.log").read_text(),
        second_did=[float(line) for line in printed[1].split()],
        left=[sorted(path.name for path in folder.iterdir()) for folder in folders],
    )


@pytest.fixture(scope="module")
def runs(sample_messages, tmp_path_factory):
    root = tmp_path_factory.mktemp("cluster")
    mail, folders = root / "mail.jsonl", [root / "first", root / "second"]
    write_jsonl(sample_messages[:40], mail)
    for folder in folders:
        folder.mkdir()
    killed, resumed = run_workers(mail, folders, 0.5), run_workers(mail, folders, 1.0)
    return SimpleNamespace(mail=mail, killed=killed, resumed=resumed, out=folders[0] / "model")


def test_when_a_worker_is_killed_the_other_stops_and_keeps_the_checkpoint(runs):
    assert runs.killed.codes == [1, -signal.SIGKILL], runs.killed.first_said
    assert "start them all again" in runs.killed.first_said.splitlines()[-1]
    assert runs.killed.left[0] == ["model.checkpoint"]


def test_the_run_resumes_from_the_first_workers_checkpoint(runs):
    assert runs.resumed.codes == [0, 0], runs.resumed.first_said
    assert (runs.killed.second_did[0], runs.resumed.second_did[0]) == (0.0, 0.5)
    assert runs.resumed.left == [["model"], []]


def test_two_workers_give_the_weights_of_one(runs, tmp_path):
    assert distribute.train(runs.mail, tmp_path / "model", JOB)
    one, two = (load_file(out / "model.safetensors") for out in (tmp_path / "model", runs.out))
    assert np.abs(one["model.norm.weight"] - 1).max() > 5e-3  # they have moved
    for name, weight in one.items():
        np.testing.assert_allclose(two[name], weight, atol=2e-4, err_msg=name)


def test_mail_on_disk_is_split_as_it_is_in_memory(sample_messages, tmp_path):
    mail, messages = tmp_path / "mail.jsonl", sample_messages + sample_messages[:9]
    write_jsonl(messages, mail)
    stand_ins = split([distribute.stand_in(message) for message in messages])
    for part, expected in zip(stand_ins, split(messages), strict=True):
        found = list(distribute.originals(mail, part))
        assert sorted(found, key=repr) == sorted(expected, key=repr)
