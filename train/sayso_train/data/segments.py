"""Cuts the dataset into the things that are said in a scene, and sorts them into kinds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from ..units import FIRST_COMMAND, Random
from .lexicon import TOKENS, Phonemes, edit_distance, outline, phonemes_of, words_in
from .prepare import Dataset, Word
from .tape import Clip

NOT_NAMED, UNKNOWN_WORD = 0, 1

# In ticks. A longer pause ends an utterance.
_PAUSE = 12
_MOST_MARGIN = 10
_WORD_TICKS, _LONGEST_PHRASE, _LONGEST_SENTENCE = range(13, 56), 75, 220
# Each of these, played backwards, is much like another of them.
_MIRRORED = ("no", "on", "go")


@dataclass(frozen=True)
class Segment:
    """Times are in ticks."""

    start: int
    end: int
    label: int
    """The class that is to be named after it, if it stands alone."""
    text: str = ""
    before: int = 0
    after: int = 0
    """The recording's own pause on either side."""
    is_spelled: bool = True
    is_backwards: bool = False
    weight: float = 1.0


Kinds = dict[str, list[Segment]]


class Cutter:
    def __init__(self, dataset: Dataset, commands: Sequence[str], held_out_words: Sequence[str]) -> None:
        self._dataset, self._commands, self._held_out = dataset, list(commands), set(held_out_words)
        self._onsets = dataset.onsets.numpy()
        self._command_sounds = [outline(phonemes_of(word)) for word in commands]
        self._distance = cache(self._distance_to_a_command)

    def kinds(self, split: str) -> Kinds:
        random, kinds = np.random.default_rng(0), defaultdict(list)
        for clip in self._dataset.clips:
            if clip.split == split and clip.kind in ("word", "sentence", "foreign"):
                for kind, segment in self._of_a_word(clip) if clip.kind == "word" else self._of_speech(clip, random):
                    if self._held_out.isdisjoint(words_in(segment.text.replace("'", " "))):
                        kinds[kind].append(segment)
        return dict(kinds)

    def _of_a_word(self, clip: Clip) -> Iterator[tuple[str, Segment]]:
        words = self._dataset.words.get(clip.start)
        # The teacher hears something else: a slip of the speaker's, or a synthetic voice's garble.
        if words == []:
            return
        start, end = (words[0].start, words[-1].end) if words else (clip.speech_start, clip.speech_end)
        segment = Segment(start, end, UNKNOWN_WORD, clip.text, start - clip.start, clip.end - end, bool(words))
        sounds = outline(phonemes_of(clip.text) or tuple(clip.phonemes))
        if clip.text in self._commands:
            label = FIRST_COMMAND + self._commands.index(clip.text)
            yield "synthetic_command" if clip.voice else "command", replace(segment, label=label)
        elif not clip.voice:
            yield "other_word", segment
        elif sounds not in self._command_sounds:
            # Each of Kokoro's takes has a speaker of its own.
            yield "synthetic_word", replace(segment, weight=4.0 if clip.voice.startswith("kokoro") else 1.0)
        if not clip.voice and clip.text not in _MIRRORED:
            yield "backwards", Segment(start, end, UNKNOWN_WORD, clip.text, is_spelled=False, is_backwards=True)

    def _of_speech(self, clip: Clip, random: Random) -> Iterator[tuple[str, Segment]]:
        is_spelled = clip.start in self._dataset.words
        words = self._dataset.words.get(clip.start) or self._syllables(clip)
        edges = [clip.start, *(tick for word in words for tick in (word.start, word.end)), clip.end]
        pauses = np.diff(edges)[::2].tolist()
        breaks = [0, *(at for at in range(1, len(words)) if pauses[at] >= _PAUSE), len(words)]

        def run(first: int, last: int, label: int = NOT_NAMED) -> Segment:
            text = " ".join(word.text for word in words[first:last]).strip()
            before, after = (min(pauses[at], _MOST_MARGIN) for at in (first, last))
            # What stands at a pause is said most like a command.
            weight = 1.0 + 1.0 * (pauses[first] >= 5) + 2.0 * (pauses[last] >= 5)
            start, end = words[first].start, words[last - 1].end
            return Segment(start, end, label, text, before, after, is_spelled, weight=weight)

        for opening, closing in pairwise(breaks):
            for at in range(opening, closing):
                # A word has no spelling in speech without a transcript, so syllables are joined into one.
                last = at + 1 if words[at].text else min(at + int(random.integers(1, 4)), closing)
                yield from self._as_a_word(run(at, last, UNKNOWN_WORD))
                if words[at].text and self._distance(phonemes_of(words[at].text)) == 0:
                    for first, last in ((at - 1, at + 1), (at - 3, at + 1), (at, at + 2), (at, at + 4)):
                        if opening <= first and last <= closing:
                            yield "command_in_speech", run(first, last)
                last = min(at + int(random.integers(2, 4)), closing)
                if last - at > 1 and words[at].text and words[last - 1].end - words[at].start <= _LONGEST_PHRASE:
                    yield "phrase", run(at, last)
                last = min(at + int(random.integers(5, 15)), closing)
                is_long = last - at > 3 and words[last - 1].end - words[at].start <= _LONGEST_SENTENCE
                if is_long and (at == opening or random.random() < 0.4):
                    yield "foreign_sentence" if clip.kind == "foreign" else "sentence", run(at, last)

    def _as_a_word(self, segment: Segment) -> Iterator[tuple[str, Segment]]:
        if segment.end - segment.start not in _WORD_TICKS:
            return
        heard = tuple(TOKENS[token] for token in self._onsets[segment.start : segment.end] if token)
        distance = self._distance(phonemes_of(segment.text) or heard)
        if segment.text in self._commands and segment.after >= 4:
            yield "cut_command", replace(segment, label=FIRST_COMMAND + self._commands.index(segment.text))
        elif distance > 0 and (len(heard) > 1 or not segment.is_spelled):
            yield "foreign_word" if not segment.text else "near_miss" if distance == 1 else "cut_word", segment

    def _syllables(self, clip: Clip) -> list[Word]:
        """The stretches of sound between dips in the level."""
        level = 10 * np.log10(self._dataset.power[clip.start : clip.end] + 1e-10)
        around = np.lib.stride_tricks.sliding_window_view(np.pad(level, 6, "edge"), 13)
        is_dip = (level == around[:, 3:-3].min(1)) & (
            level < np.minimum(around[:, :6].max(1), around[:, 7:].max(1)) - 7
        )
        is_sound = (level > max(level.max() - 30, np.percentile(level, 8) + 6)) & ~is_dip
        edges = clip.start + np.flatnonzero(np.diff(is_sound, prepend=False, append=False))
        return [Word("", int(start), int(end)) for start, end in edges.reshape(-1, 2) if end - start > 2]

    def _distance_to_a_command(self, phonemes: Phonemes) -> int:
        """0 for a homophone, 1 for a near miss, and more for the rest."""
        sounds = outline(phonemes)

        def distance(command: Phonemes) -> int:
            contains_it = (
                command in (sounds[: len(command)], sounds[-len(command) :]) and len(sounds) < len(command) + 3
            )
            return min(edit_distance(sounds, command), 1 if contains_it else 2)

        return min(map(distance, self._command_sounds))


def chances(kind: str, segments: Sequence[Segment]) -> list[float]:
    """A text with ten times the segments comes up about twice as often, so that no word is learnt by rote."""
    counts = Counter(segment.text for segment in segments)
    # Synthesis is planned in the proportions that are wanted.
    evenness = 0.0 if kind.startswith("synthetic") else 0.7
    weights = np.array([each.weight * (counts[each.text] if each.text else 1) ** -evenness for each in segments])
    return list(weights / weights.sum())
