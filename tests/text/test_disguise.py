from random import Random

import pytest

from compose_tf.text.disguise import disguise_text


@pytest.mark.parametrize(
    "secret",
    ["maya.rao@firm.test", "https://firm.test/plan", "713-555-0142", "48213", "12 Orchard Lane"],
)
def test_addresses_links_and_long_numbers_are_replaced(secret):
    disguised = disguise_text(f"Use {secret}, please.", Random(0))
    assert secret not in disguised
    assert disguised.startswith("Use ") and disguised.endswith(", please.")


def test_ordinary_text_is_kept():
    text = "See you at 10:30 on May 12, in room 4."
    assert disguise_text(text, Random(0)) == text
