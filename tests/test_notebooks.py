"""nbmake runs the notebooks. These tests are about the outputs that are stored in them."""

import json
import re
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
MACHINE_PATH = re.compile(r"/(?:home|Users|root|tmp|var|work|usr)/|site-packages|\b[A-Z]:\\\\[A-Z]")


@pytest.fixture(params=NOTEBOOKS, ids=lambda path: path.stem)
def cells(request):
    return [cell for cell in nbformat.read(request.param, 4).cells if cell.cell_type == "code"]


def test_the_stored_outputs_are_from_one_run_from_top_to_bottom(cells):
    assert [cell.execution_count for cell in cells] == [*range(1, len(cells) + 1)]
    assert any(cell.outputs for cell in cells)


def test_the_stored_outputs_hold_no_noise_and_no_path(cells):
    for output in (output for cell in cells for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        output.get("data", {}).pop("image/png", None)
        assert not MACHINE_PATH.search(json.dumps(output))


def test_the_stored_outputs_are_of_the_made_up_mailbox(cells):
    source = "\n".join(cell.source for cell in cells)
    assert set(re.findall(r'^MAIL = "(.*?)"', source, re.MULTILINE)) <= {
        "../data/sample-emails.csv"
    }
