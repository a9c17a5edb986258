"""What lies between a mouth and the features: a room, other sounds, and a microphone.

Everything here is power, as (scenes, frames, bands). Sounds add up in power only on average, so each sum is given
the interference of two real noises.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ..device import DEVICE
from ..units import BANDS, FLOOR, FRAMES_PER_TICK, HOP, RATE
from .chance import below, chance, decibels, uniform
from .prepare import Dataset
from .sources import TRAINING
from .spectra import BAND_HERTZ, BIN_HERTZ, FFT, FINE_HERTZ, mel, mel_filters, power, spectrum
from .tape import Clip

# In frames.
_BANK, _NOISE, _ECHO = 200_000, 6_000, 72
# In frames: the quiet that is kept between a burst and speech.
_BURST_MARGIN = 40
_MADE_UP_ROOMS = 100


def in_bands(fine: Tensor, warp: Tensor) -> Tensor:
    """The front end's bands, with every frequency multiplied by `warp`, as in a smaller or larger throat."""
    return fine @ mel_filters(FINE_HERTZ.to(DEVICE) * warp[..., None])


class Acoustics:
    """Its banks of noise and babble are drawn anew each time that it is made."""

    def __init__(self, dataset: Dataset) -> None:
        def clips(*kinds: str) -> list[Clip]:
            return [clip for clip in dataset.clips if clip.kind in kinds and clip.split == TRAINING]

        self._dataset, self._filters = dataset, mel_filters(BIN_HERTZ.to(DEVICE))
        first, second = spectrum(torch.randn(2, _NOISE * HOP, device=DEVICE))
        own, other = power(first) @ self._filters, power(second) @ self._filters
        self._flicker = own / own.mean(0)
        self._interference = 2 * ((first * second.conj()).real @ self._filters) / (own * other).sqrt()

        talkers = clips("sentence", "foreign") or clips("word")
        self._talk = self._bank(talkers, 3 * _BANK, 0.1)
        self._sounds = self._bank(clips("sound"), _BANK, 0.3) if clips("sound") else self._flicker / BANDS
        self._babble = torch.cat([self._crowd(voices) for voices in (3, 3, 4, 5, 6, 7)])
        real = [torch.from_numpy(dataset.samples(clip.start, clip.end)).to(DEVICE) for clip in clips("room")]
        self._echoes = torch.stack([self._echo(room) for room in 4 * real + _made_up_rooms()])

    def reverberated(self, speech: Tensor) -> Tensor:
        count, frames, _ = speech.shape
        echoes = self._echoes[below(len(self._echoes), count)]
        # Some speakers are nearer to the microphone than the room was measured at.
        echoes[..., 1:] *= torch.where(chance(0.35, count, 1, 1), decibels(-12, 0, count, 1, 1), 1)
        echoes /= echoes.sum(2, keepdim=True).mean(1, keepdim=True)
        past = functional.pad(speech.mT.flatten(0, 1), (_ECHO - 1, -1))
        tail = functional.conv1d(past[None], echoes[..., 1:].flip(2).flatten(0, 1)[:, None], groups=count * BANDS)
        tail = tail.view(count, BANDS, frames).mT * _stretches(self._flicker, count, frames)
        return self._mixed(speech * echoes[:, None, :, 0], tail.clamp_(min=0))

    def with_background(self, speech: Tensor, is_speech: Tensor) -> Tensor:
        """For speech of power 1."""
        count, frames, _ = speech.shape
        slope = (BAND_HERTZ.to(DEVICE) / 1000) ** uniform(-1.8, 0.8, count, 1, 1)
        hiss = slope / slope.sum(2, keepdim=True) * decibels(-60, -12, count, 1, 1) * chance(0.7, count, 1, 1)
        noise = _stretches(self._flicker, count, frames).mul_(hiss)
        for bank, share, loudest, quietest in (
            (self._sounds, 0.42, -2, -28),
            (self._babble, 0.2, -6, -14),
            (self._babble, 0.1, -12, -26),
            (self._talk, 0.06, -16, -30),
        ):
            rows = chance(share, count).nonzero()[:, 0]
            level = decibels(quietest, loudest, len(rows), 1, 1) * _jumps(len(rows), frames)
            noise.index_add_(0, rows, _stretches(bank, len(rows), frames).mul_(level))
        # A clip that was cut tight, or a noise gate: nothing at all is heard between the words.
        noise *= (is_speech | chance(0.9, count, 1))[..., None]
        return self._mixed(speech, noise.add_(self._bursts(is_speech)))

    def _bursts(self, is_speech: Tensor) -> Tensor:
        """Sounds that start and stop in the pauses, as loud as a word, since a bark or a sneeze is none."""
        count, frames = is_speech.shape
        is_near_speech = functional.max_pool1d(is_speech.float(), 2 * _BURST_MARGIN + 1, 1, _BURST_MARGIN) > 0
        turns = below(frames, count, 5).sort().values
        is_on = torch.searchsorted(turns, torch.arange(frames, device=DEVICE).repeat(count, 1)) % 3 > 0
        level = decibels(-12, 6, count, 1) * chance(0.5, count, 1) * (is_on & ~is_near_speech)
        return _stretches(self._sounds, count, frames).mul_(level[..., None])

    def _mixed(self, first: Tensor, second: Tensor) -> Tensor:
        both = (first * second).sqrt_().mul_(_stretches(self._interference, len(first), first.shape[1]))
        return both.add_(first).add_(second).clamp_(min=0)

    def _bank(self, clips: Sequence[Clip], frames: int, warping: float) -> Tensor:
        """Clips end to end, each at a power of 1."""
        parts: list[Tensor] = []
        while frames > 0:
            clip = clips[int(below(len(clips)))]
            start = clip.speech_start + int(below(max(clip.speech_end - clip.speech_start - 400, 1)))
            fine = self._dataset.spectra[start * FRAMES_PER_TICK : min(start + 400, clip.speech_end) * FRAMES_PER_TICK]
            bands = in_bands(fine.to(DEVICE).float(), uniform(-warping, warping).exp())
            parts.append(bands / (bands.sum(1).mean() + FLOOR))
            frames -= len(bands)
        return torch.cat(parts)

    def _crowd(self, voices: int) -> Tensor:
        crowd = _stretches(self._talk, _BANK // 6000, 1000)
        for _ in range(voices - 1):
            crowd = self._mixed(crowd, _stretches(self._talk, len(crowd), 1000))
        return crowd.flatten(0, 1) / voices

    def _echo(self, response: Tensor) -> Tensor:
        """Bands by frames: how much of a sound's power the room gives back after each frame."""
        response = response[max(int(response.abs().argmax()) - 16, 0) :][: _ECHO * HOP]
        blocks = functional.pad(response, (0, _ECHO * HOP - len(response))).view(_ECHO, HOP)
        return (power(torch.fft.rfft(blocks, FFT)) @ self._filters / self._filters.sum(0)).T


def through_a_microphone(sound: Tensor) -> Tensor:
    """Gives the features: with a microphone's colour and limits, sometimes compressed, and with a few bands lost."""
    count, hertz = len(sound), BAND_HERTZ.to(DEVICE)
    waves = torch.arange(1, 13, device=DEVICE)[:, None]
    ripples = torch.cos(math.pi * waves * mel(hertz) / mel(hertz[-1])) * 6 / waves**0.7
    colour = 10 ** (torch.randn(count, len(waves), device=DEVICE) @ ripples * uniform(0, 0.12, count, 1))
    kind = uniform(0, 1, count, 1)
    is_telephone = kind < 0.14
    top = torch.where(is_telephone, uniform(3300, 3900, count, 1), uniform(3500, 7000, count, 1) + 1e5 * (kind > 0.28))
    colour /= 1 + (hertz / top) ** torch.where(is_telephone, uniform(20, 90, count, 1), uniform(6, 40, count, 1))
    colour /= 1 + (uniform(80, 480, count, 1) * chance(0.35, count, 1) / hertz) ** uniform(2, 8, count, 1)
    sound = sound * colour[:, None]
    total = sound.sum(2, keepdim=True) + 1e-12
    squeeze = uniform(-0.2, 0.4, count, 1, 1) * chance(0.2, count, 1, 1)
    features = sound.mul_((total / total.amax(1, keepdim=True)).clamp(min=1e-5) ** squeeze).add_(FLOOR).log_()
    band = torch.arange(BANDS, device=DEVICE) - uniform(0, BANDS, count, 1, 1)
    return torch.where((band >= 0) & (band < uniform(-5, 5, count, 1, 1)), features.mean(2, keepdim=True), features)


def _stretches(bank: Tensor, count: int, frames: int) -> Tensor:
    places = below(len(bank) - frames, count, 1) + torch.arange(frames, device=DEVICE)
    return bank.index_select(0, places.flatten()).view(count, frames, BANDS)


def _jumps(count: int, frames: int) -> Tensor:
    """Factors on a background that changes its level, starts and stops."""
    levels = decibels(-5, 3, count, 4) ** chance(0.5, count, 1) * ~(chance(0.4, count, 4) & chance(0.25, count, 1))
    changes = below(frames, count, 3).sort().values
    return levels.gather(1, torch.searchsorted(changes, torch.arange(frames, device=DEVICE).repeat(count, 1)))[
        ..., None
    ]


def _made_up_rooms() -> list[Tensor]:
    count, time = _MADE_UP_ROOMS, torch.arange(_ECHO * HOP, device=DEVICE) / RATE
    noise = torch.fft.rfft(torch.randn(count, len(time), device=DEVICE))
    dull = torch.fft.irfft(noise / torch.linspace(1, 8, noise.shape[1], device=DEVICE) ** uniform(0, 1, count, 1))
    tails = functional.normalize(dull * torch.exp(-math.log(1000) * time / uniform(0.15, 1.0, count, 1)))
    tails *= decibels(-12, 8, count, 1).sqrt()
    tails[:, 0] = 1
    return list(tails)
