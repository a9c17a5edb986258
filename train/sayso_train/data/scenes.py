"""Stages batches of 6.4 s scenes as tensors, with the right answers for every step."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..device import DEVICE
from ..units import FIRST_COMMAND, FRAMES_PER_STEP, FRAMES_PER_TICK, TICKS_PER_STEP, InputError
from .acoustics import Acoustics, in_bands, through_a_microphone
from .chance import below, chance, decibels, uniform
from .lexicon import BLANK, END, START, TOKENS
from .prepare import Dataset
from .segments import UNKNOWN_WORD, Kinds, Segment, chances

STEPS = 160
FRAMES = STEPS * FRAMES_PER_STEP
_SLOTS = 8

# In steps after a word's end: when its class may be named, and when it must be.
MAY_NAME, MUST_NAME = range(3, 14), range(6, 9)
# And when it should score highest.
BEST_MOMENT = range(3, 11)
# In steps after a phoneme starts, and after an utterance ends: when the token may be given.
_MAY_SPELL, _MAY_END = range(1, 7), range(4, 8)
# The sound of each tick is asked for this many steps later.
_SOUND_DELAY = 3
# In frames. Speech that comes sooner than the first belongs to the same utterance, and later than the second does not.
_RUNS_ON, _STANDS_ALONE = 16, 36
# The front end's power, over all bands, for samples with a mean square of 1.
_FULL_SCALE = 150 * 256
# Words in sentences are hurried, so these kinds are slowed down.
_CUT = ("cut_command", "cut_word", "near_miss", "phrase", "foreign_word")


@dataclass(frozen=True)
class Scenes:
    features: Tensor
    allowed: Tensor
    """(scenes, steps, classes): any of these is a right answer."""
    words: Tensor
    """A row for each word that stands alone: its scene, the step in which it ends, and its class."""
    sounds: Tensor
    """(scenes, ticks, sounds): the teacher's probabilities, or zeros where it has none."""
    tokens: Tensor
    """(scenes, frames): the token that starts there, or `BLANK`."""
    may_spell: Tensor
    """(scenes, steps, tokens)"""
    is_unspelled: Tensor
    """(scenes, steps): where no one knows what is said."""


@dataclass(frozen=True)
class _Layout:
    """(scenes, slots). Times are the scene's frames."""

    label: Tensor
    start: Tensor
    end: Tensor
    sounds_from: Tensor
    sounds_until: Tensor
    source: Tensor
    """The dataset's frame that is heard at `start`."""
    speed: Tensor
    rubato: Tensor
    """By what share the speed swings, so that each sound changes its length apart from the others."""
    waves: Tensor
    """The phase of that swing at the end, a multiple of pi."""
    gain: Tensor
    runs_on: Tensor
    """Whether it follows the one before with no pause."""
    is_spelled: Tensor


class Stage:
    def __init__(self, dataset: Dataset, kinds: Kinds, shares: dict[str, float], classes: int) -> None:
        drawn = {kind: segments for kind, segments in kinds.items() if shares.get(kind)}
        if not drawn:
            raise InputError("the data holds nothing of the kinds that the recipe's scenes ask for")
        self._dataset, self._classes = dataset, classes
        self._spectra, self._posteriors, self._onsets = (
            part.to(DEVICE) for part in (dataset.spectra, dataset.posteriors, dataset.onsets)
        )
        rows = [self._row(segment, kind) for kind, segments in drawn.items() for segment in segments]
        self._segments = torch.tensor(rows, dtype=torch.float64, device=DEVICE)
        odds = np.concatenate([np.multiply(chances(kind, segments), shares[kind]) for kind, segments in drawn.items()])
        self._cumulative = torch.from_numpy(odds.cumsum() / odds.sum()).to(DEVICE)

    def _row(self, segment: Segment, kind: str) -> tuple[float, ...]:
        times = (segment.start, segment.end - segment.start, segment.before, segment.after)
        power = float(self._dataset.power[segment.start : segment.end].mean()) + 1e-6
        flags = (segment.is_spelled, segment.is_backwards, kind in _CUT)
        return *(FRAMES_PER_TICK * ticks for ticks in times), segment.label, power, *flags

    def scenes(self, count: int, acoustics: Acoustics) -> Scenes:
        layout = self._layout(count)
        frames = torch.arange(FRAMES, device=DEVICE).repeat(count, 1)
        slot = (torch.searchsorted(layout.sounds_from, frames, right=True) - 1).clamp(min=0)

        def here(column: Tensor) -> Tensor:
            return column.gather(1, slot)

        since = frames - here(layout.start)
        is_heard = (frames >= here(layout.sounds_from)) & (frames < here(layout.sounds_until))
        lasts, waves = here(layout.end - layout.start), here(layout.waves)
        ahead = here(layout.rubato) * lasts * torch.sin(waves * (since / lasts).clamp(0, 1)) / waves
        source = (here(layout.source) + ((since + ahead) * here(layout.speed)).floor().long()) * is_heard
        fine = self._spectra.index_select(0, source.flatten()).view(count, FRAMES, -1).float()
        warp = torch.where(
            chance(0.25, count), 0, uniform(-0.15, 0.15, count) + uniform(0, 0.25, count) * chance(0.3, count)
        )
        speech = in_bands(fine, warp.exp()).mul_((here(layout.gain) * is_heard)[..., None])
        speech[: count // 3] = acoustics.reverberated(speech[: count // 3])
        # In some scenes, speech and background change their level together from one utterance to the next.
        level = decibels(-50, -12, count, 1) * decibels(-10, 10, count, _SLOTS) ** chance(0.3, count, 1)
        level = level.gather(1, torch.where(layout.runs_on, 0, torch.arange(_SLOTS, device=DEVICE)).cummax(1).values)
        changes = layout.end + (functional.pad(layout.start[:, 1:], (0, 1), value=10 * FRAMES) - layout.end) // 2
        level = level.gather(1, torch.searchsorted(changes, frames).clamp(max=_SLOTS - 1))
        sound = acoustics.with_background(speech, is_heard).mul_(_FULL_SCALE * level[..., None])

        is_said = (since >= 0) & (frames < here(layout.end))
        is_unspelled = is_said & ~here(layout.is_spelled)
        tick = torch.where(is_said & ~is_unspelled, source // FRAMES_PER_TICK, -1)
        return Scenes(
            through_a_microphone(sound),
            *self._class_answers(layout),
            self._sounds(tick, is_unspelled),
            *self._spelling(layout, tick, is_unspelled),
        )

    def _layout(self, count: int) -> _Layout:
        shape = count, _SLOTS
        drawn = torch.searchsorted(self._cumulative, torch.rand(shape, dtype=torch.float64, device=DEVICE))
        columns = self._segments[drawn.clamp(max=len(self._segments) - 1)].unbind(2)
        source, length, before, after, label, power, is_spelled, is_backwards, is_cut = columns
        speed = (uniform(-0.22, 0.18, *shape) * chance(0.75, *shape) - uniform(0, 0.3, *shape) * is_cut.float()).exp()
        runs_on = chance(0.1, *shape) & (torch.arange(_SLOTS, device=DEVICE) > 0)
        gap = torch.where(
            runs_on, _RUNS_ON * uniform(0, 1, *shape) ** 2, _STANDS_ALONE + 80 * uniform(0, 1, *shape) ** 3
        )
        # A file may begin with its word, and a few scenes have no speech at all.
        gap[:, 0] = uniform(0, 70, count) * chance(0.8, count) + FRAMES * chance(0.03, count)
        lasts = (length / speed).ceil().long()
        end = (gap.long() + 1 + lasts).cumsum(1)
        start = end - lasts
        # Of the pause that was recorded around it, often little or nothing is left. It may even lose its own edges.
        kept = (uniform(0, 1.3, 2, *shape) * chance(0.85, *shape)).clamp(max=1)
        lost = uniform(0, 4, 2, *shape) * (kept == 0) * (label > 0)
        margins = (torch.stack([before, after]) / speed).clamp(max=_STANDS_ALONE // 2) * kept - lost
        tight = torch.stack([runs_on, functional.pad(runs_on[:, 1:], (0, 1))])
        lead, trail = margins.long() * ~tight
        source, speed = source + is_backwards * (length - 1), torch.where(is_backwards > 0, -speed, speed)
        gain = decibels(-4, 3, *shape) / (_FULL_SCALE * power.float())
        # What is said alone slows down towards its end.
        rubato = (uniform(-0.3, 0.3, *shape) + 0.1 * is_cut.float()) * chance(0.7, *shape)
        pace = speed, rubato, torch.pi * (1 + below(3, *shape) * chance(0.6, *shape))
        times = start, end, start - lead, end + trail
        return _Layout(label.long(), *times, source.long(), *pace, gain, runs_on, is_spelled > 0)

    def _class_answers(self, layout: _Layout) -> tuple[Tensor, Tensor]:
        is_alone = ~layout.runs_on & ~functional.pad(layout.runs_on[:, 1:], (0, 1)) & (layout.label > 0)
        last, steps = layout.end // FRAMES_PER_STEP, torch.arange(STEPS, device=DEVICE)[None, :, None]
        since = steps - last[:, None]
        names = functional.one_hot(layout.label, self._classes).float() * is_alone[..., None]
        may, must = (_within(since, when).float() @ names > 0 for when in (MAY_NAME, MUST_NAME))
        may[..., :FIRST_COMMAND] = True
        may[..., UNKNOWN_WORD] = ((steps * FRAMES_PER_STEP >= layout.start[:, None]) & (since < MAY_NAME.stop)).any(2)
        scene, slot = (is_alone & (last + MAY_NAME.stop <= STEPS)).nonzero().T
        words = torch.stack([scene, last[scene, slot], layout.label[scene, slot]], 1)
        return torch.where(must.any(2, keepdim=True), must, may), words

    def _sounds(self, tick: Tensor, is_unspelled: Tensor) -> Tensor:
        delay = _SOUND_DELAY * TICKS_PER_STEP
        tick = functional.pad(tick[:, ::FRAMES_PER_TICK], (delay, -delay), value=-1)
        is_unspelled = functional.pad(is_unspelled[:, ::FRAMES_PER_TICK], (delay, -delay))
        # The dataset starts with a gap, which has no probabilities.
        sounds = self._posteriors.index_select(0, tick.clamp(min=0).flatten()).view(*tick.shape, -1) / 255
        sounds[..., BLANK] += (tick < 0) & ~is_unspelled
        return sounds

    def _spelling(self, layout: _Layout, tick: Tensor, is_unspelled: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        is_new = tick != functional.pad(tick, (1, -1), value=-1)
        tokens = functional.pad(self._onsets[tick.clamp(min=0)].long() * is_new, (0, 1))
        opens = ~layout.runs_on & layout.is_spelled
        closes = ~functional.pad(layout.runs_on[:, 1:], (0, 1)) & layout.is_spelled
        # What does not belong in the scene goes to the frame after its last.
        tokens.scatter_(1, torch.where(opens, layout.start - 1, FRAMES).clamp(max=FRAMES), START)
        tokens.scatter_(1, torch.where(closes, layout.end, FRAMES).clamp(max=FRAMES), END)
        # Nor is there time left to give the last ones.
        tokens[:, FRAMES - _MAY_END.stop * FRAMES_PER_STEP :] = BLANK
        tokens = tokens[:, :FRAMES]

        starts = torch.zeros(len(tick), STEPS, len(TOKENS), dtype=torch.bool, device=DEVICE)
        starts.scatter_(2, tokens.reshape(len(tick), STEPS, FRAMES_PER_STEP), True)
        may_spell = _later(starts, _MAY_SPELL)
        may_spell[..., END], may_spell[..., BLANK] = _later(starts[..., END], _MAY_END), True
        unknown = _later(is_unspelled.view(len(tick), STEPS, -1).any(2), range(_MAY_END.stop))
        unknown[:, -_MAY_END.stop :] = True
        return tokens, may_spell, unknown


def _within(values: Tensor, span: range) -> Tensor:
    return (values >= span.start) & (values < span.stop)


def _later(marks: Tensor, delays: range) -> Tensor:
    """True at each of `delays` steps after a mark."""
    spread = torch.zeros_like(marks)
    for delay in delays:
        spread[:, delay:] |= marks[:, : STEPS - delay]
    return spread
