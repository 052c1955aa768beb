"""A training run's progress, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from compose_tf.training.plan import Progress


@contextmanager
def training_progress(title: str = "Training") -> Iterator[Callable[[Progress], None]]:
    """A bar with the time left, and a line for each epoch, which is all that a log gets."""
    console = Console(stderr=True, highlight=False, soft_wrap=True)
    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Bar(*columns, console=console, transient=True, speed_estimate_period=600) as bar:
        task = bar.add_task(title, total=1.0)
        printed: int | None = None

        def report(progress: Progress) -> None:
            nonlocal printed
            if printed is None:  # a resumed run's speed counts from where it resumed
                bar.reset(task, completed=progress.done)  # type: ignore[arg-type]
                printed = 0
            label = f"loss {progress.loss:.3f}" if progress.loss else title
            bar.update(task, completed=progress.done, description=label)
            for printed, epoch in enumerate(progress.history[printed:], printed + 1):  # noqa: B020
                left = bar.tasks[0].time_remaining
                console.print(
                    f"Epoch {printed}: loss {epoch.loss:.3f}, accuracy {epoch.accuracy:.1%}; "
                    f"validation {epoch.validation_loss:.3f}, {epoch.validation_accuracy:.1%}"
                    + (f"; {left / 60:.0f} min left" if left and left > 30 else "")
                )

        yield report
