"""Chooses the words whose pronunciations the file lists."""

import re
from itertools import chain

from .dictionary import Dictionary
from .rarity import COMMON

# The reader offers no runner-up under a quarter as likely as the best, so above this there is none.
_SURE = 0.8
# Under this, the network's first choice is mostly not the dictionary's.
_WRONG = 0.35
# As many as fit in 280 kB of Brotli.
_RARE_WORDS = 11_000


def choose(dictionary: Dictionary, rarities: dict[str, int], probabilities: dict[str, float]) -> Dictionary:
    """`probabilities` are the network's, for each word's first pronunciation. A word that was not aligned has none."""
    listed, rare = [], []
    for word, variants in dictionary.items():
        probability = probabilities.get(word, 0)
        if "-" in word:
            if not _is_said_as_its_parts(word, dictionary):
                listed.append(word)
        elif _might_be_spelt_out(word):
            listed.append(word)
        elif rarities[word] < COMMON:
            if probability < _SURE or len(variants) > 1:
                listed.append(word)
        elif probability < _WRONG:
            rare.append(word)
    rare.sort(key=lambda word: rarities[word])
    return {word: dictionary[word] for word in sorted(listed + rare[:_RARE_WORDS])}


def _might_be_spelt_out(word: str) -> bool:
    """At least the words that the reader would take for initials if they were not listed."""
    return len(word) <= 3 or re.fullmatch("[^aeiouy]+|[^aeiouys][^aeiouyh][^aeiouy].{1,2}", word) is not None


def _is_said_as_its_parts(word: str, dictionary: Dictionary) -> bool:
    parts = word.split("-")
    if not all(part in dictionary for part in parts):
        return False
    return dictionary[word][0].phonemes == tuple(chain.from_iterable(dictionary[part][0].phonemes for part in parts))
