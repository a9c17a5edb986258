"""The shipped model on speakers and sounds that it never met, at its default threshold, through `sayso`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from harness.binary import json_lines, run
from sayso_train.data.conditions import Conditions, gain, rms
from sayso_train.data.prompts import COMMANDS
from sayso_train.data.sources import audio_in
from sayso_train.files import write_wav
from sayso_train.units import RATE, seconds

from . import typed
from .held_out import HeldOut
from .words import Word, heard_alone, pause

_WORDS = 1000
_CONDITIONS = {
    "plain": "as recorded",
    "noise": "in household noise at 10 dB",
    "babble": "in babble at 10 dB",
    "room": "in a reverberant room",
    "higher": "five semitones higher",
    "telephone": "through an 8 kHz headset",
}


def measure(held_out: HeldOut, scratch: Path) -> Iterator[tuple[str, float]]:
    conditions = held_out.conditions(np.random.default_rng(0))
    yield from _protocols(held_out, scratch)
    yield from _hard_conditions(held_out, conditions, scratch)
    yield from typed.measure(held_out, conditions, scratch)
    yield from _taught_words(held_out, scratch)


def _protocols(held_out: HeldOut, scratch: Path) -> Iterator[tuple[str, float]]:
    (top_one,) = json_lines("eval", "top-one", *held_out.commands())
    yield "top-one, %", 100 * top_one["accuracy"]
    yield "top-one of the weakest class, %", 100 * min(top_one["classes"].values())

    stream = scratch / "stream.wav", scratch / "stream.txt"
    noise = held_out.corpus / "commands/_background_noise_"
    run("eval", "make-stream", *held_out.commands(), *stream, "--minutes", "30", "--noise", noise)
    for title, detector, score in (("command score", "sayso", "commands"), ("the paper's detector", "paper", "paper")):
        (figures,) = json_lines("eval", "stream", *stream, "--detector", detector)
        for name in ("matched", "correct", "wrong", "false_positives")[detector == "sayso" :]:
            yield f"{title}: {name.replace('_', ' ')}, %", 100 * figures[score][name]

    (talk,) = json_lines("eval", "false-alarms", *held_out.talk(scratch))
    yield "hours of read speech", talk["hours"]
    yield "false alarms in it", talk["false_alarms"]
    yield "false alarms an hour in read speech", talk["per_hour"]
    yield "those for words that the sentence lacks", talk["never_said_per_hour"]
    yield "other English words that set off a command, %", 100 * top_one["detector"]["set_off"]["_unknown_"]
    for name, files in (("Arabic words", held_out.arabic()), ("household noises", held_out.noises())):
        yield f"{name} that set off a command, %", 100 * json_lines("eval", "false-alarms", *files)[0]["set_off"]


def _hard_conditions(held_out: HeldOut, conditions: Conditions, scratch: Path) -> Iterator[tuple[str, float]]:
    random = np.random.default_rng(0)
    files = [each for each in held_out.words() if each[0] in COMMANDS]
    words = [Word.read(*files[index]) for index in random.permutation(len(files))[:_WORDS]]
    talk = audio_in(held_out.readers())

    def after_a_sentence(word: Word) -> Word:
        sentence = Word.read("", talk[random.integers(len(talk))]).trimmed(0).samples
        ending = sentence[-seconds(3) :] * (word.level / rms(sentence))
        return word.trimmed(0.1).between(np.concatenate([ending, pause(0.6)]), pause(0.7))

    for condition, name in _CONDITIONS.items():
        yield f"heard {name}, %", _heard([word.heard_in(condition, conditions) for word in words], scratch)
    spaced = [word.heard_in("plain", conditions) for word in words]
    quiet = [replace(word, samples=word.samples * gain(-20)) for word in spaced]
    yield "heard 20 dB quieter, %", _heard(quiet, scratch)
    yield "heard 0.7 s after a sentence, %", _heard([after_a_sentence(word) for word in words], scratch)
    yield "heard 0.7 s apart, %", _heard([word.trimmed(0.1).between(pause(0.5), pause(0)) for word in words], scratch)
    tight = heard_alone([word.trimmed(0) for word in words], scratch)
    yield "points lost by a word that touches both ends of its file", heard_alone(spaced, scratch) - tight
    yield "median delay after the word's end, ms", _delay(spaced, scratch)


def _taught_words(held_out: HeldOut, scratch: Path) -> Iterator[tuple[str, float]]:
    for file in held_out.arabic():
        (scratch / "arabic" / file.parent.name).mkdir(parents=True, exist_ok=True)
        (scratch / "arabic" / file.parent.name / file.name).symlink_to(file)
    (figures,) = json_lines("eval", "teach", scratch / "arabic", "--speech", held_out.readers())
    yield "taught words: the speaker's other takes heard, %", 100 * figures["heard"]
    yield "their other words taken for a taught one, %", 100 * figures["other_words_taken"]
    yield "another speaker's takes heard, %", 100 * figures["other_speakers_heard"]
    yield "false alarms an hour by taught words", figures["false_alarms_per_hour"]


def _write(words: Sequence[Word], audio: Path) -> list[float]:
    """Gives the moment at which each word ends, in milliseconds."""
    write_wav(audio, np.concatenate([word.samples for word in words]), RATE)
    starts = np.cumsum([0, *(len(word.samples) for word in words[:-1])])
    return [float(start + word.end) * 1000 / RATE for start, word in zip(starts, words, strict=True)]


def _heard(words: Sequence[Word], scratch: Path) -> float:
    audio, labels = scratch / "words.wav", scratch / "words.txt"
    ends = _write(words, audio)
    # A label is the start of a one-second clip, three quarters of the way into which words tend to end.
    labels.write_text("".join(f"{word.word}, {max(end - 750, 0)}\n" for word, end in zip(words, ends, strict=True)))
    return float(100 * json_lines("eval", "stream", audio, labels)[0]["commands"]["correct"])


def _delay(words: Sequence[Word], scratch: Path) -> float:
    ends = np.array(_write(words, scratch / "words.wav"))
    times = np.array([detection["time_ms"] for detection in json_lines("spot", scratch / "words.wav")])
    return float(np.median(times - ends[np.abs(times[:, None] - ends).argmin(axis=1)]))
