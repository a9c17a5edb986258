import itertools

import pytest
import torch

from sayso_train.spelling import dictionary, file, listing, rarity
from sayso_train.spelling.alignment import align
from sayso_train.spelling.dictionary import PHONEMES
from sayso_train.spelling.network import Network


def said(names):
    return tuple(PHONEMES.index(name) for name in names.split())


def test_forms_that_need_a_following_word_are_weak():
    words = dictionary.parse("and AH0 N D\nand(2) AE1 N D\nnext N EH1 K S T\nnext(2) N EH1 K S # a comment\n")
    assert [each.weak for each in words["and"]] == [True, False]
    assert [each.weak for each in words["next"]] == [False, True]


def test_what_an_abbreviation_stands_for_is_no_way_to_say_it():
    words = dictionary.parse("tv T IY1 V IY1\ntv(2) T EH2 L AH0 V IH1 ZH AH0 N\ndr. D R AY1 V\n")
    assert words == {"tv": [dictionary.Variant(said("T IY V IY"), weak=False)]}


def test_a_word_of_one_token_is_commoner_than_one_of_two():
    found = rarity.rarities(["snow", "snowboy", "qzx"], {"ĠSnow": 40_000, "boy": 2})
    assert found["snow"] < rarity.COMMON < found["snowboy"] < found["qzx"]


def test_the_list_has_what_the_network_cannot_be_left_to():
    words = dictionary.parse(
        "back B AE1 K\ncolonel K ER1 N AH0 L\nread R EH1 D\nread(2) R IY1 D\nup AH1 P\nback-up B AE1 K AH2 P\n"
        "wi-fi W AY1 F AY2\nhtml EY2 CH T IY2 EH2 M EH1 L\n"
    )
    rarities = dict.fromkeys(["back", "colonel", "read", "up"], 1)
    listed = listing.choose(words, rarities, {"back": 0.99, "colonel": 0.01, "read": 0.9, "up": 0.99})
    assert list(listed) == ["colonel", "html", "read", "up", "wi-fi"]


def test_front_coding_gives_what_a_line_shares_with_the_last():
    assert file.front_coded(["", "tea", "team", "to"]) == b"\x00\x00tea\x03m\x01o"


@pytest.fixture(scope="module")
def aligned():
    """A language in which x says two phonemes, and a last e says none but changes the vowel before it."""
    consonants = {"b": "B", "d": "D", "m": "M", "t": "T", "x": "K S"}
    vowels = {"a": ("AE", "EY"), "i": ("IH", "AY"), "o": ("AA", "OW")}
    entries = [
        (first + vowel + last + "e" * long, said(f"{consonants[first]} {vowels[vowel][long]} {consonants[last]}"))
        for first, vowel, last, long in itertools.product(consonants, vowels, consonants, (0, 1))
    ]
    return {word: alignment for (word, _), alignment in align(entries, fewest=1).items()}


def test_alignment_finds_silent_letters_and_double_ones(aligned):
    assert aligned["tame"] == (said("T"), said("EY"), said("M"), ())
    assert aligned["box"] == (said("B"), said("AA"), said("K S"))


def test_the_quantised_network_says_a_word_that_it_was_not_taught(aligned):
    torch.manual_seed(0)
    network = Network(sound for alignment in aligned.values() for sound in alignment)
    network.fit([each for each in aligned.items() if each[0] != "time"], epochs=120)
    network.quantise()
    right, wrong = network.probabilities([("time", aligned["time"]), ("time", (*aligned["tim"], ()))])
    assert right > 0.5 > wrong
