"""Loss and accuracy by epoch."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from compose_tf.training.plan import Epoch


def training_curves(runs: Mapping[str, Sequence[Epoch]]) -> Figure:
    """One colour for each named run: dashed on its training mail, solid on its validation mail."""
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    loss, accuracy = figure.subplots(1, 2)
    for i, (name, history) in enumerate(runs.items()):
        epochs = range(1, len(history) + 1)
        for axes, measure in ((loss, "loss"), (accuracy, "accuracy")):
            for part, field, line in (("training", "", "--"), ("validation", "validation_", "o-")):
                values = [getattr(epoch, field + measure) for epoch in history]
                axes.plot(
                    epochs, values, line, color=f"C{i}", markersize=4, label=f"{name}, {part}"
                )
    for axes, title in ((loss, "Loss, in nats"), (accuracy, "Accuracy")):
        axes.set(title=title, xlabel="epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(alpha=0.3)
    accuracy.yaxis.set_major_formatter(PercentFormatter(1.0, decimals=0))
    loss.legend()
    return figure
