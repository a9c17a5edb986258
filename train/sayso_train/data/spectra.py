"""Power spectra in finer bands than the front end's. Scenes are mixed from these, which costs far less than sound.

The bands are narrow enough to be summed into the front end's, also as a higher or a lower voice would fill them.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..units import BANDS, FRONT_END, HOP, RATE

_WINDOW: int = FRONT_END["window"]
FFT: int = FRONT_END["fft"]
_BINS = FFT // 2 + 1


def mel(hertz: Tensor) -> Tensor:
    return torch.log1p(hertz / 700)


def _hertz(mels: Tensor) -> Tensor:
    return 700 * torch.expm1(mels)


_LOW, _HIGH = mel(torch.tensor([FRONT_END["low_hz"], FRONT_END["high_hz"]])).tolist()
_EDGES = torch.linspace(_LOW, _HIGH, BANDS + 2)
BAND_HERTZ = _hertz(_EDGES[1:-1])
BIN_HERTZ = torch.arange(_BINS) * RATE / FFT
# Single bins at first, and then evenly spaced in mel.
_CENTRES = torch.unique((_hertz(torch.linspace(0, float(mel(BIN_HERTZ[-1])), 104)) * FFT / RATE).round())
FINE_HERTZ = _CENTRES * RATE / FFT
FINE_BANDS = len(_CENTRES)
_TO_FINE = torch.tensor(np.stack([np.interp(range(_BINS), _CENTRES, row) for row in np.eye(FINE_BANDS)], 1)).float()


def spectrum(samples: Tensor) -> Tensor:
    """Frames by bins, windowed as the front end does."""
    frames = functional.pad(samples, (_WINDOW - HOP, 0)).unfold(-1, _WINDOW, HOP)
    bins: Tensor = torch.fft.rfft(frames * torch.hann_window(_WINDOW, device=samples.device), FFT)
    return bins


def power(bins: Tensor) -> Tensor:
    return bins.real.square() + bins.imag.square()


def fine_power(samples: Tensor) -> Tensor:
    return power(spectrum(samples)) @ _TO_FINE


def mel_filters(hertz: Tensor) -> Tensor:
    """How much of the power at each of `hertz` goes to each of the front end's bands."""
    edges = _EDGES.to(hertz.device)
    return torch.clamp(1 - (mel(hertz)[..., None] - edges[1:-1]).abs() / (edges[1] - edges[0]), min=0)
