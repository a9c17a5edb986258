"""Whisper listens to a tape: what its encoder makes of each tick, and the text of the clips that have none."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from ..device import DEVICE, FAST_FLOAT
from ..files import whole_or_not_at_all
from ..units import TICK
from .tape import Clip, Tape

# Features are kept in bytes: this many to a standard deviation.
FEATURE_SCALE = 16
# In ticks. Attention is what is slow, so windows are short, and not the 30 s that Whisper was trained on.
_WINDOW, _WINDOW_GRID = 400, 32
# Without silence after a sentence, Whisper says it again.
_SILENCE_AFTER = 48
_TRANSCRIBED_AT_ONCE = 64
_MOST_TOKENS = 70
# Longer than this, a clip is taken to hold several sentences.
_LONGEST_SENTENCE = 520


class Heard:
    """What the teacher made of one tape. The transcripts are model-labelled."""

    def __init__(self, folder: Path) -> None:
        self.features: NDArray[np.int8] = np.load(folder / "features.npy", "r")
        self.transcripts = {int(at): text for at, text in json.loads((folder / "transcripts.json").read_bytes())}


def listen(model: str, tape: Tape) -> Heard:
    folder = tape.folder / model.replace("/", "-")
    if not folder.exists():
        with whole_or_not_at_all(folder) as unfinished:
            unfinished.mkdir(exist_ok=True)
            _listen(_whisper(model), tape, unfinished)
    return Heard(folder)


class _Whisper:
    def __init__(self, name: str) -> None:
        import transformers  # It takes seconds to load, and a prepared cache never needs it.

        self._model: Any = transformers.WhisperForConditionalGeneration.from_pretrained(name, dtype=FAST_FLOAT)
        self._model.to(DEVICE).eval()
        self._encoder = self._model.model.encoder
        self._tokenizer: Any = transformers.WhisperTokenizer.from_pretrained(name)
        extractor: Any = transformers.WhisperFeatureExtractor.from_pretrained(name)
        self._filters = torch.tensor(extractor.mel_filters.T, dtype=torch.float32, device=DEVICE)
        self.width: int = self._model.config.d_model

    def encode(self, samples: Tensor) -> Tensor:
        """Up to the last layer but one, which says most about phonemes."""
        window = torch.hann_window(400, device=DEVICE)
        spectrum = torch.view_as_real(torch.stft(samples, 400, 160, window=window, return_complex=True)[:, :-1])
        mel = (self._filters @ spectrum.square().sum(-1)).clamp(min=1e-10).log10()
        x: Tensor = ((mel.maximum(mel.max() - 8) + 4) / 4).to(FAST_FLOAT)[None]
        x = functional.gelu(self._encoder.conv2(functional.gelu(self._encoder.conv1(x)))).mT.contiguous()
        x = x + self._encoder.embed_positions.weight[: x.shape[1]]
        for layer in self._encoder.layers[:-1]:
            x = layer(x, None)
        return x

    def transcribe(self, encoded: Sequence[Tensor]) -> list[str]:
        """Of windows of one length. A text that does not come to an end is dropped."""
        heard = (torch.cat([self._encoder.layer_norm(self._encoder.layers[-1](x, None)) for x in encoded]),)
        start = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
        *prompt, end, stop, question = self._tokenizer.convert_tokens_to_ids([*start, "<|endoftext|>", ".", "?"])
        endings = torch.tensor([end] + [stop, question] * (heard[0].shape[1] <= _LONGEST_SENTENCE), device=DEVICE)
        tokens, past = torch.tensor([prompt] * len(encoded), device=DEVICE), None
        said = torch.full((len(encoded), _MOST_TOKENS), end, device=DEVICE)
        going = torch.arange(len(encoded), device=DEVICE)
        for place in range(_MOST_TOKENS):
            step = self._model(encoder_outputs=heard, decoder_input_ids=tokens, past_key_values=past, use_cache=True)
            said[going, place] = step.logits[:, -1, : end + 1].argmax(-1)
            # An early full stop is that of "Mr." or "St.".
            kept = ~torch.isin(said[going, 3 * (place >= 3) : place + 1], endings[: 3 if place >= 3 else 1]).any(1)
            past = step.past_key_values
            if kept.sum() <= len(going) // 2:
                past.reorder_cache(kept.nonzero()[:, 0])
                going, heard = going[kept], (heard[0][kept],)
            if not len(going):
                break
            tokens = said[going, place, None]

        def text(row: list[int]) -> str:
            last = next((at for at, token in enumerate(row) if token == end or (at >= 3 and token in endings)), 0)
            return str(self._tokenizer.decode(row[:last], skip_special_tokens=True)).strip()

        return [text(row) for row in said.tolist()]


_whisper = cache(_Whisper)


def _needs_text(clip: Clip) -> bool:
    return clip.kind == "sentence" and not clip.text


def _windows(clips: Sequence[Clip]) -> Iterator[list[Clip]]:
    """Whole clips that are heard together. One that needs a text is heard alone."""
    window: list[Clip] = []
    for clip in clips:
        if window and (_needs_text(clip) or _needs_text(window[0]) or clip.end - window[0].start > _WINDOW):
            yield window
            window = []
        window.append(clip)
    yield window


@torch.inference_mode()
def _listen(whisper: _Whisper, tape: Tape, folder: Path) -> None:
    features = np.lib.format.open_memmap(folder / "features.npy", "w+", np.int8, (tape.ticks, whisper.width))
    waiting: dict[int, dict[int, Tensor]] = defaultdict(dict)
    transcripts: list[tuple[int, str]] = []

    def transcribe(length: int) -> None:
        batch = waiting.pop(length)
        transcripts.extend(zip(batch, whisper.transcribe(list(batch.values())), strict=True))

    for window in tqdm(list(_windows(tape.clips)), "the teacher listens", unit="window", mininterval=30):
        start, end, needs_text = window[0].start, window[-1].end, _needs_text(window[0])
        length = -(-(end - start + _SILENCE_AFTER * needs_text) // _WINDOW_GRID) * _WINDOW_GRID
        samples = np.pad(tape.samples(start, end), (0, (length - end + start) * TICK))
        encoded = whisper.encode(torch.from_numpy(samples).to(DEVICE))
        normed = functional.layer_norm(encoded[0, : end - start].float(), [whisper.width]) * FEATURE_SCALE
        features[start:end] = normed.round().clamp(-127, 127).to(torch.int8).cpu().numpy()
        if needs_text:
            waiting[length][start] = encoded
            if len(waiting[length]) == _TRANSCRIBED_AT_ONCE:
                transcribe(length)
    for length in list(waiting):
        transcribe(length)
    features.flush()
    (folder / "transcripts.json").write_text(json.dumps(transcripts))
