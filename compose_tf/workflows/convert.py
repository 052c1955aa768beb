"""From a folder in Hugging Face's Llama layout to a model folder. store/converted.py runs this."""

import json
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.quiet import import_tensorflow
from compose_tf.staging import staged
from compose_tf.store.calibration import Calibration
from compose_tf.store.converted import FILES, ORIGIN, REFUSED
from compose_tf.store.folder import CARD, LITERT, SETTINGS, ModelFolder
from compose_tf.store.shapes import TransformerShape

# Fitted by calibrate.py for SmolLM2. Any model that was not tuned on mail starts from it.
CALIBRATION = Path(__file__).with_name("converted.json")
MOST_WEIGHTS = 2_000_000_000  # a LiteRT file holds 2 GiB, and a weight takes a byte
PROBE = "Dear Sam,\n\nIt's 12.50 (or so), thanks!"


def open_supported(source: Path) -> ModelFolder:
    """Refuses, with the reason and before any weight is read, what would not run rightly."""
    for pattern in FILES:
        if not any(source.glob(pattern)):
            raise ComposeError(f"unsupported model: {source} has no {pattern}")
    folder = ModelFolder.open_llama(source)
    assert isinstance(folder.shape, TransformerShape)
    if (count := _count_weights(folder.shape)) > MOST_WEIGHTS:
        raise ComposeError(f"unsupported model: it has {count:,} weights, over {MOST_WEIGHTS:,}")
    vocabulary = folder.vocabulary
    if vocabulary.end not in range(len(vocabulary.pieces)) or vocabulary.pieces[vocabulary.end]:
        raise ComposeError("unsupported model: its eos_token_id is not a special token")
    if b"".join(vocabulary.pieces[i] for i in vocabulary.encode(PROBE)) != PROBE.encode():
        raise ComposeError("unsupported model: its tokenizer changes the text that it reads")
    return folder


def convert(source: Path, target: Path, origin: str) -> None:
    """Write the folder `target`, whole or not at all. `source` is only read."""
    folder = open_supported(source)
    _say("1/3 Reading the weights")
    import_tensorflow()
    from compose_tf.export.litert import export_litert
    from compose_tf.models.stored import load_model

    model = load_model(source, folder.shape)
    with staged(target, replaces_folder_with=SETTINGS) as draft:
        calibration = Calibration(**json.loads(CALIBRATION.read_bytes()))
        replace(folder, path=draft, calibration=calibration).save()
        _say(f"2/3 Converting {model.count_params():,} weights for LiteRT")
        export_litert(model, draft / LITERT)
        _say(f"3/3 Writing {target}")
        for weights in source.glob("*.safetensors"):
            shutil.copyfile(weights, draft / weights.name)
        (draft / ORIGIN).write_text(origin)
        (draft / CARD).write_text(
            f"# A converted model\n\n{ORIGIN} names its source, whose licence and card apply. "
            "If this folder is deleted, it is made again when next used.\n"
        )


def download(repository: str, revision: str, folder: Path) -> None:
    from huggingface_hub import model_info, snapshot_download

    try:
        model_info(repository, revision=revision, timeout=30)  # fails at once; a download retries
        snapshot_download(
            repository, revision=revision, allow_patterns=list(FILES), local_dir=folder
        )
    except Exception as error:  # the hub's errors and its HTTP client's have no other base
        raise ComposeError(
            f"cannot download {repository} ({type(error).__name__}). Connect and try again, or "
            f"run `hf download {repository} --local-dir FOLDER` on another machine and give "
            "that folder as the model"
        ) from error


def _count_weights(shape: TransformerShape) -> int:
    attention = 2 * (shape.heads + shape.key_value_heads) * shape.head_size
    return shape.width * (shape.vocabulary + shape.layers * (attention + 3 * shape.feed_forward))


def _say(step: str) -> None:
    print(f"{step}...", file=sys.stderr, flush=True)


def main(origin: str, target: Path) -> None:
    where = json.loads(origin)
    if "folder" in where:
        _say(f"Preparing {where['folder']}, once")
        convert(Path(where["folder"]), target, origin)
        return
    _say(f"Downloading {where['repository']}, once")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
        download(where["repository"], where["revision"], Path(scratch))
        convert(Path(scratch), target, origin)


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except (ComposeError, OSError) as refusal:
        print(refusal)
        sys.exit(REFUSED)
    except KeyboardInterrupt:  # the parent got it too, and reports it
        sys.exit(130)
