"""The recipe's stages, in order. Each keeps its result in a work folder, and is not done twice."""

import hashlib
import math
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random

import keras

from compose_tf.errors import ComposeError
from compose_tf.evaluation.seen import write_seen
from compose_tf.mail.message import Message
from compose_tf.mail.splits import split
from compose_tf.models.stored import load_model, save_model
from compose_tf.models.transformer import Transformer
from compose_tf.staging import check_replaceable, staged
from compose_tf.store.folder import SETTINGS, ModelFolder
from compose_tf.store.shapes import SIZES, Shape, TransformerShape
from compose_tf.text.aliases import Cast
from compose_tf.text.context import Context
from compose_tf.text.prompts import MailLayout
from compose_tf.text.subwords import Subwords
from compose_tf.training import loop
from compose_tf.training.checkpoint import Checkpoint
from compose_tf.training.plan import Epoch, Plan, Progress
from compose_tf.training.rows import Rows
from compose_tf.workflows.convert import open_supported
from compose_tf.workflows.package import package
from compose_tf.workflows.recipe import settings, writing
from compose_tf.workflows.recipe.card import recipe_card
from compose_tf.workflows.recipe.corpus import Mail, Mix, Written, is_fit
from compose_tf.workflows.recipe.settings import Recipe
from compose_tf.workflows.recipe.transfer import new_student, with_vocabulary
from compose_tf.workflows.train import Job, check_job

RUN = "run"  # in the work folder: a digest of the mail and the settings
VALIDATION = 200  # messages

Report = Callable[[Progress], None]
Watch = Callable[[str], AbstractContextManager[Report]]  # entered for each stage, with its title


def unwatched(title: str) -> AbstractContextManager[Report]:
    return nullcontext(lambda progress: None)


def distil(
    messages: Iterable[Message], out: Path, recipe: Recipe, watch: Watch = unwatched
) -> list[Epoch]:
    """Carry out the recipe and write the folder `out`. A killed run resumes when it is repeated."""
    check_job(Job(), out)
    run = Run(list(messages), out, recipe, watch)
    prose = run.write_prose()
    layout = MailLayout(run.learn_vocabulary(prose), run.window)
    teacher = run.tune_teacher(layout, prose)
    written = run.write_mail(teacher, layout, prose)
    history = run.train_student(teacher, layout, prose, written)
    shutil.rmtree(run.work)
    return history


class Run:
    def __init__(self, messages: list[Message], out: Path, recipe: Recipe, watch: Watch) -> None:
        self.out, self.recipe, self.watch = out, recipe, watch
        self.source = open_supported(recipe.teacher)
        self.shape = SIZES["transformer"][recipe.size]
        self.window = min(self.shape.window, self.source.shape.window)
        with watch("Finding names"):
            splits = split(messages)  # before any is dropped, so that it is `evaluate`'s split
            train, held_out = (list(filter(is_fit, part)) for part in splits[:2])
            if not (train and held_out):
                raise ComposeError("too little mail is free of secrets and obscenities")
            cast = Cast(train + held_out, recipe.locale)
        self.seen = train + held_out
        self.mail = Mail(train, cast, is_english=recipe.locale.startswith("en"))
        self.held_out = [cast.disguise(one, Random(i)) for i, one in enumerate(held_out)]
        self.work = _work_folder(out, [recipe, *train])

    def write_prose(self) -> list[Message]:
        def writer() -> writing.Writer:
            return writing.prose_writer(*self._untuned(), self.recipe)

        return self._write("Writing prose", "prose", settings.PROSE_TEXTS, writer)

    def learn_vocabulary(self, prose: Sequence[Message]) -> Subwords:
        folder = self.work / "vocabulary"
        if not folder.exists():
            with self.watch("Learning the vocabulary"), staged(folder) as draft:
                mail = self.mail.disguised(len(self.mail.messages), Random(self.recipe.seed))
                texts = (Context.of(one).header() + one.body for one in chain(mail, prose))
                draft.mkdir()
                Subwords.learn(texts, self.shape.vocabulary).save(draft)
        return Subwords.load(folder)

    def tune_teacher(self, layout: MailLayout, prose: Sequence[Message]) -> Transformer:
        folder = self.work / "teacher"
        if not folder.exists():
            teacher = with_vocabulary(*self._untuned(), layout.vocabulary)
            mix = self._mix(layout, Written(prose, settings.PROSE_SHARE))
            share = min(1.0, self.recipe.batch_size / settings.TEACHER_BATCH)
            plan = self._plan(mix, settings.TUNING_PASSES, settings.TEACHER_RATE * share**0.5)
            self._train("Tuning the teacher", teacher, mix, plan, keras.optimizers.AdamW())
            with staged(folder) as draft:
                draft.mkdir()
                save_model(teacher, draft)
        shape = replace(self.source.shape, vocabulary=len(layout.vocabulary.pieces))
        return _load(folder, shape)

    def write_mail(
        self, teacher: Transformer, layout: MailLayout, prose: Sequence[Message]
    ) -> list[Message]:
        def writer() -> writing.Writer:
            return writing.mail_writer(teacher, layout, prose, self.recipe.locale)

        return self._write("Writing mail", "mail", settings.WRITTEN_MAILS, writer)

    def train_student(
        self,
        teacher: Transformer,
        layout: MailLayout,
        prose: Sequence[Message],
        written: Sequence[Message],
    ) -> list[Epoch]:
        recipe = self.recipe
        shape = replace(self.shape, vocabulary=teacher.shape.vocabulary, window=self.window)
        assert isinstance(shape, TransformerShape)
        keras.utils.set_random_seed(recipe.seed)
        student = new_student(shape, teacher)
        mix = self._mix(
            layout, Written(prose, settings.PROSE_SHARE), Written(written, settings.WRITTEN_SHARE)
        )
        plan = self._plan(mix, settings.DISTILLING_PASSES, recipe.learning_rate)
        history = self._train("Distilling", student, mix, plan, loop.muon())
        counts = len(self.mail.messages), len(prose), len(written)
        card = recipe_card(recipe, student.count_params(), *counts, history)
        with self.watch("Calibrating"), staged(self.out, replaces_folder_with=SETTINGS) as draft:
            folder = ModelFolder(draft, shape, layout.vocabulary)
            package(
                student, folder, self.held_out, card, history=history, precision=recipe.precision
            )
            write_seen(draft, self.seen)
        return history

    def _untuned(self) -> tuple[Transformer, Subwords]:
        assert isinstance(self.source.vocabulary, Subwords)
        return _load(self.source.path, self.source.shape), self.source.vocabulary

    def _write(
        self, title: str, name: str, amount: float, writer: Callable[[], writing.Writer]
    ) -> list[Message]:
        count = math.ceil(len(self.mail.messages) * amount * self.recipe.scale)
        with self.watch(title) as report:
            return writing.kept_in(self.work / name, count, writer, self.recipe.seed, report)

    def _mix(self, layout: MailLayout, *written: Written) -> Mix:
        return Mix(self.mail, written, layout, self.recipe.batch_size)

    def _plan(self, mix: Mix, passes: float, rate: float) -> Plan:
        """An epoch is at most one pass over the real mail."""
        passes *= self.recipe.scale
        epochs = math.ceil(passes)
        return Plan(epochs, math.ceil(mix.rows * passes / epochs), rate, self.recipe.seed)

    def _train(
        self, title: str, model: Transformer, mix: Mix, plan: Plan, optimizer: keras.Optimizer
    ) -> list[Epoch]:
        held_out = Rows(self.held_out, mix.layout, mix.batch_size)
        validation = list(held_out.batches(min(len(held_out), VALIDATION), (plan.seed,)))
        checkpoint = Checkpoint(self.work / f"{title.split()[0].lower()}.checkpoint", title)
        with self.watch(title) as report:
            return loop.train(
                model,
                mix,
                validation,
                plan,
                graph=True,
                optimizer=optimizer,
                checkpoint=checkpoint,
                report=report,
            )


def _load(folder: Path, shape: Shape) -> Transformer:
    model = load_model(folder, shape)
    assert isinstance(model, Transformer)
    return model


def _work_folder(out: Path, inputs: Iterable[object]) -> Path:
    """Beside `out`, and private: a tuned teacher knows the mail better than its student will."""
    digest = hashlib.sha256()
    for one in inputs:
        digest.update(repr(one).encode())
    out = out.resolve()
    work = out.with_name(f"{out.name}.recipe")
    check_replaceable(work, RUN)
    if not (work / RUN).exists():
        work.mkdir(mode=0o700, parents=True, exist_ok=True)
        (work / RUN).write_text(digest.hexdigest())
    elif (work / RUN).read_text() != digest.hexdigest():
        raise ComposeError(
            f"{work} is from a run with other mail or settings; "
            "repeat that run to finish it, or delete the folder"
        )
    return work
