"""Measures a network on speakers that it was not trained on, through the product's own front end and detector."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from .. import _native
from ..data.conditions import Conditions, gain, rms
from ..data.lexicon import PHONEMES, TOKENS, edit_distance, phonemes_of, words_in
from ..data.prepare import Dataset
from ..data.segments import Cutter, Segment
from ..data.tape import Clip
from ..model.network import Network, scores_of
from ..recipe import Goal
from ..units import RATE, STEP, UNKNOWN, InputError, Samples, seconds

_BEFORE, _AFTER = seconds(0.3), seconds(0.6)
_MOST_WORDS = 800
# Shorter than this, a recording is as likely a command as it is talk.
_LEAST_SENTENCE = 4


@dataclass(frozen=True)
class Figures:
    """Shares, apart from the counts of alarms. A figure that the data cannot give is absent, or `None`."""

    threshold: float
    top_one: float | None
    heard: dict[str, float]
    """Commands, in each condition."""
    wrong: float | None
    taken: dict[str, float]
    """Other words that set off a command."""
    alarms: int
    alarms_for_unsaid_words: int
    hours: float
    phoneme_errors: dict[str, float]

    def meets(self, goal: Goal) -> bool:
        is_quiet = self.alarms <= goal.alarms_an_hour * self.hours
        return is_quiet and self.taken.get("other_word", 0) <= goal.other_words_taken

    @property
    def merit(self) -> float:
        """An alarm an hour is held to be as bad as half a point of commands lost."""
        if not self.heard:
            return 0
        heard = sum(self.heard.values()) / len(self.heard)
        return heard - self.taken.get("other_word", 0) - 0.005 * self.alarms / (self.hours or 1)


class _Stream:
    """Utterances with pauses between them."""

    def __init__(self, utterances: Iterable[tuple[str, Samples]]) -> None:
        self.texts, features = [], []
        for text, samples in utterances:
            self.texts.append(text)
            features.append(_native.log_mel(np.pad(samples, (0, -len(samples) % STEP))))
        self.features = np.concatenate(features)
        self._ends = np.cumsum([len(each) for each in features]) / len(self.features)

    def each(self, scores: Samples) -> list[tuple[str, Samples]]:
        return list(zip(self.texts, np.split(scores, np.round(self._ends[:-1] * len(scores)).astype(int)), strict=True))


class Validation:
    def __init__(self, dataset: Dataset, split: str, commands: Sequence[str]) -> None:
        random = np.random.default_rng(0)
        clips: dict[str, list[Clip]] = defaultdict(list)
        for clip in dataset.clips:
            clips[clip.kind] += [clip] * (clip.split == split)

        def whole(kind: str) -> list[Samples]:
            return [dataset.samples(clip.start, clip.end) for clip in clips[kind]]

        sentences = whole("sentence")
        conditions = Conditions(sentences, whole("sound"), whole("room"), random)

        def slot(segment: Segment, condition: str) -> Samples:
            samples = dataset.samples(segment.start - segment.before, segment.end + segment.after)
            level = rms(dataset.samples(segment.start, segment.end))
            heard = conditions.apply(condition, np.pad(samples, (_BEFORE, _AFTER)), level)
            # No microphone gives exact zeros.
            hiss = random.standard_normal(len(heard), np.float32) * gain(-50)
            return (heard / level + hiss) * gain(random.uniform(-40, -18))

        def stream(segments: Sequence[Segment], condition: str = "plain") -> _Stream:
            most = len(segments) if condition == "plain" and segments[0].text in commands else _MOST_WORDS
            return _Stream((each.text, slot(each, condition)) for each in segments[:: -(-len(segments) // most)])

        kinds = Cutter(dataset, commands, []).kinds(split)
        said = kinds.get("command")
        self.commands = {name: stream(said, name) for name in conditions.names} if said else {}
        self.others: dict[str, _Stream] = {
            kind: stream(kinds[kind]) for kind in ("other_word", "cut_word", "foreign_word") if kind in kinds
        }
        talk = [
            (clip.text, np.pad(samples * gain(-24) / rms(samples), (0, _AFTER)))
            for clip, samples in zip(clips["sentence"], sentences, strict=True)
            if not 0 < len(words_in(clip.text)) < _LEAST_SENTENCE
        ]
        self.talk = {"talk": _Stream(talk)} if talk else {}
        self.hours = sum(len(samples) - _AFTER for _, samples in talk) / RATE / 3600

    def measure(self, network: Network) -> "Scores":
        return Scores(self, network)


class Scores:
    """What one network made of the validation streams."""

    def __init__(self, validation: Validation, network: Network) -> None:
        self._validation, self._labels = validation, network.labels
        self._classes: dict[str, list[tuple[str, Samples]]] = {}
        self._phoneme_errors: dict[str, float] = {}
        for name, stream in (validation.commands | validation.others | validation.talk).items():
            classes, tokens = scores_of(network, stream.features)
            self._classes[name] = stream.each(classes)
            if name in ("other_word", "cut_word"):
                self._phoneme_errors[name] = _phoneme_errors(stream.each(tokens))

    def at(self, threshold: float) -> Figures:
        fired = {
            name: [(text, [word for word, _ in _native.detect(self._labels, each, threshold)]) for text, each in slots]
            for name, slots in self._classes.items()
        }
        heard = {name: _share(words == [text] for text, words in fired[name]) for name in self._validation.commands}
        wrong = _share(bool(set(words) - {text}) for text, words in fired["plain"]) if heard else None
        taken = {name: _share(bool(words) for _, words in fired[name]) for name in self._validation.others}
        was_said = [word in words_in(text) for text, words in fired.get("talk", []) for word in words]
        alarms, hours = (len(was_said), was_said.count(False)), round(self._validation.hours, 2)
        return Figures(threshold, self._top_one(), heard, wrong, taken, *alarms, hours, self._phoneme_errors)

    def at_the_goal(self, goal: Goal) -> Figures:
        for percent in range(round(100 * goal.lowest_threshold), 100, 5):
            if (figures := self.at(percent / 100)).meets(goal):
                return figures
        raise InputError(f"no threshold meets the goal ({goal}); train for longer, or give --threshold. {figures}")

    def _top_one(self) -> float | None:
        """The mean over the classes, as in the paper's test set."""
        right = defaultdict(list)
        for text, scores in self._classes.get("plain", []) + self._classes.get("other_word", []):
            label = text if text in self._labels else UNKNOWN
            right[label].append(self._labels[_native.top_one(self._labels, scores)] == label)
        return _share(map(_share, right.values())) if right else None


def _share(values: Iterable[float]) -> float:
    return round(float(np.mean(list(values))), 4)


def _phoneme_errors(slots: Sequence[tuple[str, Samples]]) -> float:
    errors = 0
    for text, scores in slots:
        heard = tuple(TOKENS[token] for token, _ in groupby(scores.argmax(1)) if TOKENS[token] in PHONEMES)
        errors += edit_distance(heard, phonemes_of(text))
    return round(errors / sum(len(phonemes_of(text)) for text, _ in slots), 4)
