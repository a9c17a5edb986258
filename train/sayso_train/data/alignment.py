"""Turns what the teacher heard into phonemes and their times. All of these are model-labelled.

A small CTC head on the teacher's features finds each phoneme roughly. A second head learns from that which phoneme
sounds in each tick, and its scores time the words and are the network's soft targets.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from .. import _native
from ..device import DEVICE, FAST_FLOAT, fast_floats
from ..units import Random, Samples
from .lexicon import BLANK, SOUNDS, TOKENS, phonemes_of, words_in
from .sources import TRAINING
from .tape import Clip
from .teacher import FEATURE_SCALE

Tokens = NDArray[np.int64]

_LESSON_TICKS, _LESSON_CLIPS, _LESSONS = 400, 16, 1200
# In ticks: how long a phoneme has sounded when CTC names it, and how long it surely and possibly goes on.
_LAG, _SURELY, _POSSIBLY = 1, 3, 16
# A transcript is doubted when its best path falls this far under the free one, in nats a phoneme.
_MOST_DOUBT = {"word": 6.0, "sentence": 1.6}


@dataclass(frozen=True)
class Utterance:
    clip: Clip
    features: NDArray[np.int8]
    is_loud: NDArray[np.bool_]
    words: list[tuple[str, list[int]]]
    """Each with its tokens."""

    @property
    def tokens(self) -> list[int]:
        return [token for _, tokens in self.words for token in tokens]


@dataclass(frozen=True)
class Alignment:
    """Times are in ticks, from the start of the clip."""

    posteriors: Samples
    onsets: Tokens
    """The token that starts in each tick, or `BLANK`."""
    words: list[tuple[str, int, int]]
    """Empty where there is no transcript, or it does not fit."""


def spelled(clip: Clip, text: str) -> list[tuple[str, list[int]]]:
    words = [(word, phonemes_of(word)) for word in words_in(text)] or [("", tuple(clip.phonemes))]
    return [(word, [TOKENS.index(sound) for sound in sounds]) for word, sounds in words if sounds]


class _Head(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(width, 384), nn.ReLU(), nn.Linear(384, SOUNDS)).to(DEVICE)

    def forward(self, features: NDArray[np.int8]) -> Tensor:
        # Padded, because each new shape costs the CPU a new kernel.
        padded = np.pad(features, [(0, -len(features) % 128), (0, 0)])
        with fast_floats():
            logits: Tensor = self.layers(torch.from_numpy(padded).to(DEVICE, FAST_FLOAT) / FEATURE_SCALE)
        return logits[: len(features)].float().log_softmax(-1)

    def scores(self, utterance: Utterance) -> Samples:
        with torch.no_grad():
            return np.asarray(self(utterance.features).cpu())

    def fit(self, what: str, loss: Callable[[], Tensor]) -> None:
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, _LESSONS, pct_start=0.2)
        for _ in trange(_LESSONS, desc=what, mininterval=10):
            optimiser.zero_grad()
            torch.autograd.backward(loss())
            optimiser.step()
            schedule.step()


class Aligner:
    def __init__(self, utterances: Sequence[Utterance]) -> None:
        random = np.random.default_rng(0)
        torch.manual_seed(0)
        # Single words are many and alike, so most are left out.
        lessons = [
            each
            for each in utterances
            if each.clip.split == TRAINING and each.clip.text and len(each.features) <= _LESSON_TICKS
            if each.words and (each.clip.kind == "sentence" or random.random() < 0.15)
        ]
        self._speller, self._timer = (_Head(lessons[0].features.shape[1]) for _ in range(2))
        self._speller.fit("learning to spell", lambda: self._spelling_loss(lessons, random))
        labelled = [(each.features, labels) for each in lessons if (labels := self._rough_labels(each)) is not None]
        features, labels = (np.concatenate(part) for part in zip(*labelled, strict=True))
        known = np.flatnonzero(labels >= 0)

        def timing_loss() -> Tensor:
            ticks = known[random.integers(len(known), size=2048)]
            return functional.nll_loss(self._timer(features[ticks]), torch.from_numpy(labels[ticks]).to(DEVICE))

        self._timer.fit("learning to time", timing_loss)

    def align(self, utterance: Utterance) -> Alignment:
        spikes, scores = self._speller.scores(utterance), self._timer.scores(utterance)
        onsets = np.zeros(len(scores), np.int64)
        states = [(BLANK, True, -1)]
        for place, (_, tokens) in enumerate(utterance.words):
            states += [*((token, False, place) for token in tokens), (BLANK, True, -1)]
        path = _spikes_of(utterance, spikes) is not None and _native.align(scores, [state[:2] for state in states])
        if not path:
            heard = spikes.argmax(1)
            ticks = np.flatnonzero((heard != BLANK) & (np.diff(heard, prepend=BLANK) != 0))
            onsets[np.maximum(ticks - _LAG, 0)] = heard[ticks]
            return Alignment(np.exp(scores), onsets, [])

        sounds, _, word_of_tick = np.array(states)[path].T
        entered = np.diff(path, prepend=-1) != 0
        onsets[entered] = sounds[entered]
        runs = (list(ticks) for place, ticks in groupby(range(len(path)), word_of_tick.__getitem__) if place >= 0)
        words = [(word, ticks[0], ticks[-1] + 1) for (word, _), ticks in zip(utterance.words, runs, strict=True)]
        return Alignment(np.asarray((np.exp(scores) + np.eye(SOUNDS)[sounds]) / 2, np.float32), onsets, words)

    def _spelling_loss(self, lessons: Sequence[Utterance], random: Random) -> Tensor:
        batch = [lessons[place] for place in random.integers(len(lessons), size=_LESSON_CLIPS)]
        lengths, spellings = [len(each.features) for each in batch], [each.tokens for each in batch]
        scores = self._speller(np.concatenate([each.features for each in batch]))
        targets = torch.tensor([token for tokens in spellings for token in tokens], device=DEVICE)
        padded = nn.utils.rnn.pad_sequence(list(scores.split(lengths)))
        counts = torch.tensor(lengths), torch.tensor([len(tokens) for tokens in spellings])
        return functional.ctc_loss(padded, targets, *counts, reduction="sum", zero_infinity=True) / len(targets)

    def _rough_labels(self, utterance: Utterance) -> Tokens | None:
        """Each tick's sound, or -1 where the spikes leave it open."""
        spikes = _spikes_of(utterance, self._speller.scores(utterance))
        if spikes is None:
            return None
        ticks, starts = np.arange(len(utterance.features)), spikes - _LAG
        latest = np.searchsorted(starts, ticks, "right") - 1
        since = np.where(latest >= 0, ticks - starts[latest], 99)
        until = np.append(starts, ticks[-1] + 99)[latest + 1] - ticks
        sounds = (since < _SURELY) | (since + until <= 2 * _SURELY) | (utterance.is_loud & (since < _POSSIBLY))
        is_pause = (~utterance.is_loud & (until > 1)) | (until > _POSSIBLY)
        return np.where(sounds, np.array(utterance.tokens)[latest], np.where(is_pause, BLANK, -1))


def _spikes_of(utterance: Utterance, scores: Samples) -> Tokens | None:
    """The tick in which CTC names each phoneme; `None` without a transcript that fits."""
    states = [(BLANK, True), *(state for token in utterance.tokens for state in ((token, False), (BLANK, True)))]
    path = utterance.words and _native.align(scores, states)
    if not path:
        return None
    shortfall = scores.max(1).sum() - scores[np.arange(len(path)), np.array(states)[path, 0]].sum()
    if shortfall > _MOST_DOUBT[utterance.clip.kind] * len(utterance.tokens):
        return None
    return np.searchsorted(path, np.arange(1, len(states), 2))
