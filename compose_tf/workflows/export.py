"""From a model folder to a file or folder that runs without compose-tf."""

from pathlib import Path

from compose_tf.errors import ComposeError
from compose_tf.export.litert import export_litert
from compose_tf.export.savedmodel import export_savedmodel
from compose_tf.models.stored import load_model
from compose_tf.staging import staged
from compose_tf.store.folder import ModelFolder


def to_savedmodel(folder: ModelFolder, out: Path) -> None:
    if out.is_file():
        raise ComposeError(f"{out} is a file, and a SavedModel is a folder; choose another --out")
    with staged(out, replaces_folder_with="saved_model.pb") as draft:
        export_savedmodel(load_model(folder.path, folder.shape), folder, draft)


def to_litert(folder: ModelFolder, out: Path, *, quantize: bool = True) -> None:
    if out.is_dir() or (out.exists() and out.suffix != ".tflite"):
        raise ComposeError(f"{out} exists and is not a .tflite file; choose another --out")
    with staged(out) as draft:
        export_litert(load_model(folder.path, folder.shape), draft, quantize=quantize)
