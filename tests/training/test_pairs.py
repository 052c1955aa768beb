import numpy as np

from compose_tf.text.characters import END, START, Characters
from compose_tf.text.sentences import Pair, sentence_spans
from compose_tf.text.vocabulary import NO_TARGET
from compose_tf.training.pairs import Pairs

BODY = "Hi Maya,\n\nThe plan is ready. Please let me know what you think."
CHARACTERS = Characters.learn([BODY])


def test_a_pair_is_cut_at_any_character_and_runs_to_the_end_of_its_sentence():
    pairs = set(Pairs([BODY], CHARACTERS, window=100).sample(5000))
    spans = sentence_spans(BODY)
    assert pairs == {Pair(BODY[:cut], BODY[cut:end]) for at, end in spans for cut in range(at, end)}


def test_the_decoder_reads_one_character_behind_its_target():
    (_, read), targets = Pairs([BODY], CHARACTERS, 8).batch([Pair("", "Hi"), Pair("H", "i")])
    h, i = CHARACTERS.encode("Hi")
    assert read[0].tolist() == [START, h, i]
    assert targets.tolist() == [[h, i, END], [i, END, NO_TARGET]]


def test_batches_hold_every_pair_within_their_size_and_with_little_padding():
    batches = list(Pairs([BODY], CHARACTERS, 8, batch_size=200).batches(300, (0,)))
    targets = [batch.targets for batch in batches]
    assert sum(map(len, targets)) == 300
    assert max(map(np.size, targets)) <= 200
    assert np.mean(np.concatenate(targets, axis=None) == NO_TARGET) < 0.1
