"""What a Python user would write around the same model: NumPy, SciPy and onnxruntime, and none of our code.

Usage: peer.py MODEL PATH. It stops at each file's best score, so it does less than `sayso`.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from scipy import fft, signal
from scipy.io import wavfile

FRAMES_PER_RUN = 4000

session = onnxruntime.InferenceSession(sys.argv[1])
metadata = json.loads(session.get_modelmeta().custom_metadata_map["sayso"])
settings, states = metadata["front_end"], session.get_inputs()[1:]
window = signal.get_window("hann", settings["window"]).astype(np.float32)
edges = np.linspace(np.log1p(settings["low_hz"] / 700), np.log1p(settings["high_hz"] / 700), settings["bands"] + 2)
pitches = np.log1p(fft.rfftfreq(settings["fft"], 1 / settings["sample_rate"]) / 700)
filters = np.maximum(1 - np.abs(pitches[:, None] - edges[1:-1]) / (edges[1] - edges[0]), 0).astype(np.float32)

path = Path(sys.argv[2])
for file in sorted(path.iterdir()) if path.is_dir() else [path]:
    rate, pcm = wavfile.read(file)
    samples = signal.resample_poly(pcm / np.float32(32768), settings["sample_rate"], rate)
    samples = np.pad(samples, (settings["window"] - settings["hop"], 7040))
    frames = np.lib.stride_tricks.sliding_window_view(samples, settings["window"])[:: settings["hop"]]
    frames = frames[: len(frames) // 4 * 4]
    state = {each.name: np.zeros(each.shape, np.float32) for each in states}
    best = np.zeros(len(metadata["labels"]))
    for start in range(0, len(frames), FRAMES_PER_RUN):
        power = np.abs(fft.rfft(frames[start : start + FRAMES_PER_RUN] * window, settings["fft"])) ** 2
        features = np.log(power @ filters + np.float32(settings["floor"]))[None]
        scores, *after = session.run(["scores", *(f"next_{name}" for name in state)], {"features": features} | state)
        state = dict(zip(state, after, strict=True))
        best = np.maximum(best, scores[0].max(axis=0))
    print(file, metadata["labels"][best[1:].argmax() + 1])
