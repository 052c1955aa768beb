import pytest
from hypothesis import given
from hypothesis import strategies as st

from compose_tf.mail.cleaning import quotes
from compose_tf.mail.cleaning.quotes import Role, line_roles, split_quotes

ATTRIBUTIONS = [
    "On Mon, Mar 4, 2024 at 8:00 AM Maya Rao <maya@example.com> wrote:",
    "On Mon, Mar 4, 2024 at 8:00 AM Maya Rao <\nmaya@example.com> wrote:",
    "On Mon, Mar 4, 2024 at 8:00 AM, Maya Rao <maya@exam\nple.com>\nwrote:",
    "2014-12-11 23:51 GMT+02:00 Maya Rao <maya@example.com>:",
    "Am 04.03.2024 um 08:00 schrieb Maya Rao:",
    "Le lun. 4 mars 2024 à 08:00, Maya Rao <maya@example.com> a écrit :",
    "El lun, 4 mar 2024 a las 8:00, Maya Rao (<maya@example.com>) escribió:",
    "пн, 4 мар. 2024 г. в 08:00, Maya Rao <maya@example.com>:",
    "2024年3月4日(月) 8:00 Maya Rao <maya@example.com>:",
    "Maya Rao <maya@example.com> writes:",
]
BLOCKS = [
    "-----Original Message-----\nFrom: Rao, Maya\nSent: Monday\nTo: Lee, Sam\nSubject: Budget",
    "From: Maya Rao\nSent: Monday, March 4, 2024 8:00 AM\nTo: Sam Lee\nSubject: Budget",
    "________________\n*Von:* Maya Rao\n*Gesendet:* Montag\n*An:* Sam Lee\n*Betreff:* Budget",
    "---------- Forwarded message ---------\nFrom: Maya <maya@example.com>\nSubject: Budget",
    "Begin forwarded message:\n\nFrom: Maya Rao\nSubject: Budget\nDate: 4 March\nTo: Sam Lee",
    "Maya Rao@HQ\n03/04/2001 08:00 AM\nTo: Sam Lee/HQ@HQ\ncc:  \nSubject: Budget",
    "\tExample Corp.\n\t\n\tFrom:  Maya Rao    03/04/2001 08:00 AM\n\t\n\nTo: Sam\ncc:\nSubject: B",
    "----- Forwarded by Sam Lee/HQ on 03/04/2001 \n09:00 AM -----\n\n"
    '"Maya" <maya@example.com> on 03/04/2001 08:00:00 AM\nTo: Sam\ncc:\nSubject: Budget',
    ">>> Maya Rao <maya@example.com> 03/04/01 08:00AM >>>",
]


def stripped(text):
    return tuple(part.strip() for part in split_quotes(text))


@pytest.mark.parametrize("mark", ["> ", ""])
@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
def test_an_attribution_goes_with_its_quote(attribution, mark):
    assert stripped(f"Yes.\n\n{attribution}\n{mark}Ready?") == ("Yes.", "Ready?")


@pytest.mark.parametrize("block", BLOCKS)
def test_a_header_block_goes_with_all_that_follows(block):
    assert stripped(f"Yes.\n\n{block}\n\nReady?\n\nMaya") == ("Yes.", "Ready?\n\nMaya")


@pytest.mark.parametrize("own", ["On Friday I am away.", "On 5 March 2024 at 10:00 I am away."])
@pytest.mark.parametrize("attribution", ATTRIBUTIONS[:2])
def test_the_writers_own_line_above_an_attribution_is_kept(own, attribution):
    assert stripped(f"{own}\n{attribution}\n> Ready?")[0] == own


def test_interleaved_answers_are_kept_as_paragraphs():
    text = f"{ATTRIBUTIONS[0]}\n> Ready?\nYes.\n> When?\nFriday."
    assert stripped(text) == ("Yes.\n\nFriday.", "Ready?\nWhen?")


def test_the_overflow_of_a_rewrapped_quote_is_not_the_writers():
    text = "Yes.\n\n> " + "word " * 13 + "and\noverflow\n> the rest."
    assert stripped(text)[0] == "Yes."


@pytest.mark.parametrize(
    "text",
    [
        "My trip:\nFrom: Oslo\nTo: Rome\nDate: Monday\n\nSee you there.",
        "In 2019 the auditors wrote:\nno findings.\nThat still holds.",
        "I sent the original message on Monday.",
    ],
)
def test_typed_text_that_resembles_a_heading_is_kept(text):
    assert split_quotes(text) == (text, "")


def test_a_sentence_that_introduces_a_quote_is_kept():
    assert stripped("I disagree with what you wrote:\n> Ready?")[0].endswith("you wrote:")


def test_work_is_linear_in_a_thread_full_of_on_and_wrote():
    class Counted(list):
        reads = 0

        def __getitem__(self, index):
            item = super().__getitem__(index)
            self.reads += len(item) if isinstance(index, slice) else 1
            return item

    def reads(repeats):
        lines = Counted(["On and on it goes", "and then he wrote:", "To: nobody"] * repeats)
        assert set(quotes.line_roles(lines)) == {Role.OWN}
        return lines.reads

    assert reads(2000) < 11 * reads(200)


@given(st.lists(st.sampled_from([*ATTRIBUTIONS, *BLOCKS, "", ">", "To:"]) | st.text(), max_size=12))
def test_own_text_is_lines_of_the_input_in_order(pieces):
    text = "\n".join(pieces)
    lines = text.split("\n")
    assert len(line_roles(lines)) == len(lines)
    remaining = iter(lines)
    own = [line for line in split_quotes(text).own.split("\n") if line]
    assert all(line in remaining and not line.startswith(">") for line in own)


def test_a_header_block_in_an_unlisted_language_is_known_by_its_shape():
    block = (
        "Saatja: Maya <maya@example.com>\nSaadetud: 4. märts 2024 09:00\nAdressaat: Sam\nTeema: X"
    )
    own, quoted = split_quotes(f"Jah.\n\n{block}\n\nKas sobib?")
    assert (own.strip(), quoted.strip()) == ("Jah.", "Kas sobib?")
    typed = "Host: Maya <maya@example.com>\nWhere: Room 4\nWhen: 4 March 2024 09:00\nBring: ideas"
    assert split_quotes(typed).own == typed
