"""What the shipped model is meant to reach on the test speakers."""

_AT_LEAST = {
    "top-one, %": 97,
    "top-one of the weakest class, %": 92,
    "command score: correct, %": 96,
    "heard as recorded, %": 96,
    "heard in household noise at 10 dB, %": 90,
    "heard in babble at 10 dB, %": 90,
    "heard in a reverberant room, %": 90,
    "heard five semitones higher, %": 90,
    "heard through an 8 kHz headset, %": 88,
    "heard 20 dB quieter, %": 88,
    "heard 0.7 s after a sentence, %": 90,
    "heard 0.7 s apart, %": 90,
    "typed: 20 of the paper's other words heard, %": 85,
    "typed: the digits, %": 85,
    "typed: the digits at 8 kHz, %": 85,
    "taught words: the speaker's other takes heard, %": 95,
}
_AT_MOST = {
    "command score: wrong, %": 1,
    "command score: false positives, %": 0.5,
    "false alarms an hour in read speech": 2,
    "those for words that the sentence lacks": 0.5,
    "other English words that set off a command, %": 2,
    "Arabic words that set off a command, %": 3,
    "household noises that set off a command, %": 2,
    "points lost by a word that touches both ends of its file": 3,
    "median delay after the word's end, ms": 300,
    "typed: other words taken for one, %": 3,
    "typed: false alarms an hour in read speech": 2,
    "their other words taken for a taught one, %": 2,
    "false alarms an hour by taught words": 5,
}


def row(name: str, figure: float) -> tuple[str, str, str]:
    goal = _AT_LEAST.get(name, _AT_MOST.get(name))
    is_met = _AT_LEAST.get(name, figure) <= figure <= _AT_MOST.get(name, figure)
    return name, f"{round(figure, 1):g}", "" if goal is None else f"{goal}: {'met' if is_met else 'missed'}"
