"""Typed words, on the shipped model."""

from collections.abc import Iterator
from pathlib import Path

from harness.binary import json_lines
from sayso_train.data.conditions import Conditions
from sayso_train.data.prompts import COMMANDS, OTHER_WORDS

from .cut_words import cut_out
from .held_out import HeldOut
from .words import Word, heard_alone, spotted

_DIGITS = "zero one two three four five six seven eight nine".split()
# The recipe keeps these out of training, in every voice.
_NEW_WORDS = "marvin sheila visual learn".split()
_NEW_IN_SENTENCES = "captain window husband question garden silence master moment".split()
_PHRASES = "old man, young man, once more, at last, of course, years ago, next day, very much".split(", ")
# "Tree" is left for the other words, since the list has "three".
_TWENTY = [*_DIGITS, *_NEW_WORDS, *"backward forward follow happy bed cat".split()]
_COMMANDS_AMONG_OTHERS = 400


def measure(held_out: HeldOut, conditions: Conditions, scratch: Path) -> Iterator[tuple[str, float]]:
    twenty, files = ("--keywords", ",".join(_TWENTY)), held_out.words()
    words = [Word.read(word, file) for word, file in files if word in OTHER_WORDS]

    def heard(wanted: list[str], condition: str = "plain") -> float:
        return heard_alone(
            [each.heard_in(condition, conditions) for each in words if each.word in wanted], scratch, *twenty
        )

    yield "typed: 20 of the paper's other words heard, %", heard(_TWENTY)
    yield "typed: the digits, %", heard(_DIGITS)
    yield "typed: the digits at 8 kHz, %", heard(_DIGITS, "telephone")
    commands = [each for each in files if each[0] in COMMANDS]
    others = [Word.read(*each) for each in commands[:: len(commands) // _COMMANDS_AMONG_OTHERS]]
    others += [each for each in words if each.word not in _TWENTY]
    yield "typed: other words taken for one, %", 100 * sum(map(bool, spotted(others, scratch, *twenty))) / len(others)
    (talk,) = json_lines("eval", "false-alarms", *held_out.talk(scratch), *twenty)
    yield "typed: false alarms an hour in read speech", talk["per_hour"]
    yield "typed: their count", talk["false_alarms"]
    # Validation speakers have too few clips of these.
    if held_out.is_test:
        yield "typed: the four that were never trained on, %", heard(_NEW_WORDS)
        both = [*_NEW_IN_SENTENCES, *_PHRASES]
        for name, texts in (("words that were never trained on", _NEW_IN_SENTENCES), ("phrases", _PHRASES)):
            cut = [each.heard_in("plain", conditions) for each in cut_out(texts, held_out.sentences())]
            yield (
                f"typed: {len(cut)} {name}, cut from sentences, %",
                heard_alone(cut, scratch, "--keywords", ",".join(both)),
            )
