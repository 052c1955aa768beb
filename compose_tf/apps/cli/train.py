"""`compose-tf train`."""

from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from compose_tf.quiet import import_tensorflow
from compose_tf.store.shapes import SIZES

COUNT = click.IntRange(min=1)
FOR_RECIPE = {"scale", "locale", "openings"}
FOR_BOTH = {"size", "batch_size", "learning_rate", "seed", "precision"}
IMPLIED = [("architecture", "transformer"), ("graph", True)]  # by --teacher


@click.command()
@click.argument("mail", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The folder to write.")
@click.option(
    "--model", "architecture", type=click.Choice(list(SIZES)), default="seq2seq", show_default=True
)
@click.option(
    "--size", type=click.Choice(list(SIZES["seq2seq"])), default="full", show_default=True
)
@click.option("--attention/--no-attention", default=True, help="The seq2seq can do without.")
@click.option("--from", "start", metavar="MODEL", help="Go on from this model's weights.")
@click.option("--epochs", type=COUNT, default=10, show_default=True)
@click.option(
    "--examples",
    type=COUNT,
    help="Sampled for each epoch.  [default: 25,000 pairs, or 1,000 messages for a Transformer]",
)
@click.option(
    "--batch-size",
    type=COUNT,
    help="Over all workers.  [default: 8,192 characters, or 4,096 tokens for a Transformer]",
)
@click.option("--learning-rate", type=click.FloatRange(min=0, min_open=True))
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--graph", is_flag=True, help="Run the step under tf.function: the same, but faster.")
@click.option(
    "--distribute",
    is_flag=True,
    help="Use every GPU, or the workers in TF_CONFIG, and keep the mail on disk. Implies --graph.",
)
@click.option(
    "--precision",
    type=click.Choice(["float32", "float16", "int8"]),
    default="float32",
    show_default=True,
    help="Of the stored weights.",
)
@click.option(
    "--teacher",
    metavar="MODEL",
    help="Distil a Transformer from smollm2 or a Llama folder, as the shipped one was.",
)
@click.option(
    "--scale",
    type=click.FloatRange(min=0, max=100, min_open=True),
    help="With --teacher: multiplies all the writing and training.  [default: 1]",
)
@click.option("--locale", help="With --teacher: of the made-up names.  [default: en_US]")
@click.option(
    "--opening",
    "openings",
    multiple=True,
    metavar="TEXT",
    help="With --teacher: a start for its prose, in place of the English ones. Give many.",
)
def train(mail: Path, out: Path, teacher: str | None, **options: Any) -> None:
    """Train a model on MAIL, the message JSONL that `prepare` writes.

    Addresses, links and long numbers are replaced first. Repeat the command to resume a run.
    """
    if teacher:
        _refuse(options.keys() - FOR_BOTH - FOR_RECIPE, options, "does not go with --teacher")
        _distil(mail, out, teacher, **{name: options[name] for name in FOR_BOTH | FOR_RECIPE})
    else:
        _refuse(FOR_RECIPE, options, "needs --teacher")
        if not _train(mail, out, **{name: options[name] for name in options.keys() - FOR_RECIPE}):
            return  # the first worker writes the model
    click.echo(f"Wrote {out}. Try it: compose-tf suggest --model {out} 'Please let me k'")


def _refuse(names: set[str], options: dict[str, Any], reason: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        name = option.name or ""
        is_given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if name in names and is_given and (name, options[name]) not in IMPLIED:
            raise click.UsageError(f"{'/'.join(option.opts + option.secondary_opts)} {reason}")


def _train(mail: Path, out: Path, start: str | None, distribute: bool, **options: Any) -> bool:
    """Whether this process wrote the model."""
    from compose_tf.apps.cli.progress import training_progress
    from compose_tf.mail.jsonl import read_jsonl
    from compose_tf.store.catalog import locate

    messages = list(islice(read_jsonl(mail), 1 if distribute else None))
    folder = locate(start) if start else None
    import_tensorflow()  # after the quick checks, since it takes seconds
    from compose_tf.workflows import distribute as distributed
    from compose_tf.workflows import train as workflow

    with training_progress() as report:
        job = workflow.Job(start=folder, **options)
        if distribute:
            return distributed.train(mail, out, job, report)
        workflow.train(messages, out, job, report)
    return True


def _distil(mail: Path, out: Path, teacher: str, **options: Any) -> None:
    from compose_tf.apps.cli.progress import training_progress
    from compose_tf.mail.jsonl import read_jsonl
    from compose_tf.store.catalog import source
    from compose_tf.workflows.recipe.settings import Recipe

    messages = list(read_jsonl(mail))
    given = {name: value for name, value in options.items() if value is not None}
    recipe = Recipe(source(teacher).resolve(), **given)
    import_tensorflow()
    from compose_tf.workflows.recipe.stages import distil

    def watch(title: str) -> AbstractContextManager[Any]:
        click.echo(f"{title}...", err=True)
        return training_progress(title)

    distil(messages, out, recipe, watch)
