"""A recipe: the network's size, the data and the schedule of one run, from a TOML file."""

import hashlib
import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt

from .units import InputError


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Size(_Table):
    channels: PositiveInt
    hidden: PositiveInt
    dilations: list[PositiveInt]
    embedding_block: PositiveInt
    """Taught words are matched after this many blocks."""
    dropout: float = 0


class Source(_Table):
    path: Path
    format: Literal["speech-commands", "sentences", "librispeech", "common-voice", "kaldi", "sphinx", "sounds", "rooms"]
    english: bool = True


class Data(_Table):
    words: list[str] = []
    """The classes."""
    sources: list[Source] = []
    teacher: str | None = None
    """A Whisper model. Without one the network learns no phonemes, and so hears no typed words."""
    held_out_words: list[str] = []
    synthesis: dict[str, dict[str, int]] = {}
    """Each voice's takes of each kind."""


class Loss(_Table):
    """The weight of each of `loop.loss`'s terms."""

    steps: NonNegativeFloat
    alarm: NonNegativeFloat
    words: NonNegativeFloat
    spelling: NonNegativeFloat = 0
    sounds: NonNegativeFloat = 0


class Schedule(_Table):
    epochs: PositiveInt
    steps_per_epoch: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat
    frozen_blocks: int = 0
    """The stem and this many blocks keep the weights that they start with."""


class Goal(_Table):
    """The threshold is the lowest at which validation speakers give no more than these."""

    alarms_an_hour: NonNegativeFloat
    other_words_taken: NonNegativeFloat
    lowest_threshold: float = Field(gt=0, lt=1)


class Recipe(_Table):
    name: str | None = None
    """The model's id, which taught words are saved with. Without one it is a digest of the weights."""
    seed: int
    network: Size | None = None
    """Absent where the network comes from earlier weights."""
    start: Path | None = None
    """Weights to grow to that size and start from, beside the recipe. Without them it starts from scratch."""
    data: Data
    scenes: dict[str, NonNegativeFloat]
    """The share of each of `segments`' kinds."""
    loss: Loss
    schedule: Schedule
    goal: Goal

    @classmethod
    def read(cls, file: Path) -> "Recipe":
        try:
            return cls.model_validate(tomllib.loads(file.read_text("utf-8-sig")))
        except ValueError as error:
            raise InputError(f"{file} is not a recipe: {error}") from error

    def changed(self, table: str, **values: object) -> "Recipe":
        fields = self.model_dump()
        return self.model_validate(fields | {table: fields[table] | values})


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
