"""The model card of a distilled Transformer."""

from collections.abc import Sequence

from compose_tf.training.plan import Epoch
from compose_tf.workflows.package import CURVES
from compose_tf.workflows.recipe.settings import Recipe


def recipe_card(
    recipe: Recipe, weights: int, real: int, prose: int, written: int, history: Sequence[Epoch]
) -> str:
    return f"""# A distilled compose-tf transformer

{weights:,} weights, made by `compose-tf train --teacher` (size {recipe.size}, \
scale {recipe.scale:g}, seed {recipe.seed}).
The teacher was `{recipe.teacher.name}`, whose licence may ask for credit. The student read
{real:,} real messages, and {prose:,} texts of prose and {written:,} mails that the teacher wrote.
It guesses {history[-1].validation_accuracy:.1%} of the tokens of other, disguised messages.

People, firms, cities, acronyms, addresses, links and long numbers were replaced where they were
recognised. Wording was not, so share this folder only with people who may read the mail.

The loss below is the cross-entropy from the teacher's distribution.

![Loss and accuracy]({CURVES})
"""
