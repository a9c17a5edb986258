"""Shares out a word's phonemes among its letters, none to two each, by expectation maximisation."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .dictionary import PHONEMES, Phonemes

LETTERS = "abcdefghijklmnopqrstuvwxyz'"

Entry = tuple[str, Phonemes]
# What each letter says.
Alignment = tuple[Phonemes, ...]

_COUNT = len(PHONEMES)
_SOUNDS: list[Phonemes] = [
    (),
    *((one,) for one in range(_COUNT)),
    *((one, two) for one in range(_COUNT) for two in range(_COUNT)),
]
_ROUNDS = 5


class _Lattice:
    """Every way to align some entries, all with the same numbers of letters and of phonemes."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        letters = np.array([[LETTERS.index(letter) for letter in word] for word, _ in entries]).T
        phonemes = np.array([phonemes for _, phonemes in entries]).T
        self.shape = (len(letters) + 1, len(phonemes) + 1, len(entries))
        sounds = [np.zeros(self.shape[1:], int), 1 + phonemes, 1 + _COUNT + phonemes[:-1] * _COUNT + phonemes[1:]]
        # By phonemes taken: each step's cell in the table, as (letter, first phoneme, entry).
        self.cells = [letters[:, None] * len(_SOUNDS) + each for each in sounds]

    def expected_counts(self, table: NDArray[np.float64]) -> NDArray[np.float64]:
        steps = [table[cells] for cells in self.cells]
        letters, ends = self.shape[0] - 1, self.shape[1]
        forward, backward = np.zeros(self.shape), np.zeros(self.shape)
        forward[0, 0] = backward[-1, -1] = 1
        for at in range(letters):
            back = letters - 1 - at
            for taken, step in enumerate(steps):
                forward[at + 1, taken:] += forward[at, : ends - taken] * step[at]
                backward[back, : ends - taken] += backward[back + 1, taken:] * step[back]
        backward /= forward[-1, -1]
        counts = np.zeros_like(table)
        for taken, (cells, step) in enumerate(zip(self.cells, steps, strict=True)):
            shares = forward[:-1, : ends - taken] * step * backward[1:, taken:]
            counts += np.bincount(cells.ravel(), shares.ravel(), len(table))
        return counts

    def best(self, scores: NDArray[np.float64]) -> list[Alignment]:
        letters, ends, count = self.shape
        best = np.full((ends, count), -np.inf)
        best[0] = 0
        choices = []
        for at in range(letters - 1):
            ways = np.full((3, ends, count), -np.inf)
            for taken, cells in enumerate(self.cells):
                ways[taken, taken:] = best[: ends - taken] + scores[cells[at]]
            choices.append(ways.argmax(0))
            best = ways.max(0)
        cuts = [np.full(count, ends - 1)]
        for choice in reversed(choices):
            cuts.insert(0, cuts[0] - choice[cuts[0], np.arange(count)])
        return [
            tuple(phonemes[start:end] for start, end in zip(row, row[1:], strict=False))
            for (_, phonemes), row in zip(self.entries, np.array(cuts).T.tolist(), strict=True)
        ]


def align(entries: Sequence[Entry], fewest: int = 12) -> dict[Entry, Alignment]:
    """Leaves out an entry in which a letter says what it says fewer than `fewest` times in all, as in "usb"."""
    groups = defaultdict(list)
    for word, phonemes in entries:
        if len(phonemes) <= 2 * len(word):
            groups[len(word), len(phonemes)].append((word, phonemes))
    lattices = [_Lattice(group) for group in groups.values()]

    table = np.tile([(0.3, 1, 0.01)[len(sound)] for sound in _SOUNDS], len(LETTERS))
    for _ in range(_ROUNDS):
        counts = np.sum([each.expected_counts(table) for each in lattices], 0).reshape(len(LETTERS), -1) + 1e-6
        table = (counts / counts.sum(1, keepdims=True)).ravel()
    # Whole numbers add exactly, so that a tie, as in "ll", always falls the same way.
    scores = np.round(np.log(table) * 100)
    aligned = {entry: each for one in lattices for entry, each in zip(one.entries, one.best(scores), strict=True)}

    uses = Counter(pair for (word, _), sounds in aligned.items() for pair in zip(word, sounds, strict=True))
    rare = {pair for pair, count in uses.items() if count < fewest}
    return {entry: sounds for entry, sounds in aligned.items() if rare.isdisjoint(zip(entry[0], sounds, strict=True))}
