"""Cuts words out of read sentences. Their times are model-labelled, by a model that training never uses."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from sayso_train import _native
from sayso_train.units import TICK

from .words import Word

_ALIGNER = "facebook/wav2vec2-base-960h"
_EACH = 12
# In ticks: how long a word sounds before its first letter is named, and after its last.
_BEFORE, _AFTER = 3, 4


def cut_out(texts: Sequence[str], sentences: Mapping[Path, str]) -> Iterator[Word]:
    """From the shortest sentences that hold them."""
    import transformers  # It takes seconds to load, and the tests never need it.

    model: Any = transformers.Wav2Vec2ForCTC.from_pretrained(_ALIGNER)
    letters: dict[str, int] = transformers.Wav2Vec2CTCTokenizer.from_pretrained(_ALIGNER).get_vocab()
    spelt = {file: f"|{text.upper().replace(' ', '|')}|" for file, text in sentences.items()}
    for text in texts:
        wanted = f"|{text.upper().replace(' ', '|')}|"
        for file in sorted((file for file in spelt if wanted in spelt[file]), key=lambda file: len(spelt[file]))[
            :_EACH
        ]:
            samples = _native.read(file)
            with torch.inference_mode():
                scores = model(torch.from_numpy(samples / samples.std())[None]).logits[0].log_softmax(-1).numpy()
            blank = letters["<pad>"], True
            states = [blank, *(state for letter in spelt[file][1:] for state in ((letters[letter], False), blank))]
            path = _native.align(scores, states)
            assert path, f"{file} is too short for its text"
            first = spelt[file].index(wanted)
            start, end = np.searchsorted(path, [2 * first + 1, 2 * (first + len(wanted) - 2)])
            cut = samples[max(start - _BEFORE, 0) * TICK : (end + _AFTER) * TICK]
            yield Word(text, cut, 0, len(cut))
