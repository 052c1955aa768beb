import keras
import pytest

from compose_tf import ComposeError
from compose_tf.training.checkpoint import Checkpoint, Position
from compose_tf.training.plan import Epoch

POSITION = Position([Epoch(2.0, 0.3, 2.1, 0.2)], batches=3, examples=40, totals=[9.5, 2.0, 7.0])


@pytest.fixture
def path(tmp_path):
    Checkpoint(tmp_path / "checkpoint", "run").save([keras.Variable([1.0, 2.0])], POSITION)
    return tmp_path / "checkpoint"


def test_variables_and_position_come_back(path):
    variable = keras.Variable([0.0, 0.0])
    assert Checkpoint(path, "run").restore([variable]) == POSITION
    assert variable.numpy().tolist() == [1.0, 2.0]


def test_a_checkpoint_of_another_run_is_refused_and_kept(path):
    before = path.read_bytes()
    with pytest.raises(ComposeError, match="other mail or settings"):
        Checkpoint(path, "another").restore([keras.Variable([0.0, 0.0])])
    assert path.read_bytes() == before


def test_a_cut_off_checkpoint_is_refused(path):
    path.write_bytes(path.read_bytes()[:-3])
    with pytest.raises(ComposeError, match="damaged"):
        Checkpoint(path, "run").restore([keras.Variable([0.0, 0.0])])
