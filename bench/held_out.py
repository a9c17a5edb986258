"""The speech and sounds that no model was trained on: those of the test speakers, or of the validation speakers."""

from dataclasses import dataclass
from pathlib import Path

from sayso_train import _native
from sayso_train.data.conditions import Conditions
from sayso_train.data.sources import TESTING, audio_in
from sayso_train.units import Random

# The Arabic speakers on whom the way of matching taught words, and its threshold, were chosen.
_ARABIC_VALIDATION = {1, 4, 6, 9, 11, 13, 15, 17, 22, 25}
_MORE_TALK = ("LibriSpeech/test-other", "LibriSpeech/dev-other")


@dataclass(frozen=True)
class HeldOut:
    corpus: Path
    split: str

    @property
    def is_test(self) -> bool:
        return self.split == TESTING

    def commands(self) -> list[str | Path]:
        """As `sayso eval` takes them."""
        return [self.corpus / "commands-test"] if self.is_test else [self.corpus / "commands", "--split", self.split]

    def words(self) -> list[tuple[str, Path]]:
        if not self.is_test:
            files = (self.corpus / "commands").glob("[a-z]*/*")
            return [(file.parent.name, file) for file in sorted(files) if _native.split_of(file.name) == self.split]
        files = (self.corpus / "commands-test").glob("*/*_nohash_*")
        # An unknown word's name starts with the word.
        named = ((file.name.split("_")[0] if file.parent.name[0] == "_" else file.parent.name, file) for file in files)
        return sorted(named)

    def readers(self) -> Path:
        return self.corpus / "speech" / ("test" if self.is_test else self.split)

    def sentences(self) -> dict[Path, str]:
        """Each with its text. More of LibriSpeech is test speech too, if the corpus has it."""
        rows = (line.split("\t") for line in (self.corpus / "speech/transcripts.tsv").read_text().splitlines())
        texts = {
            file: text for name, text in rows if (file := self.corpus / "speech" / name).is_relative_to(self.readers())
        }
        for folder in _MORE_TALK if self.is_test else ():
            for table in sorted((self.corpus / folder).rglob("*.trans.txt")):
                rows = (line.split(" ", 1) for line in table.read_text().splitlines())
                texts |= {file: text for name, text in rows if (file := table.with_name(f"{name}.flac")).exists()}
        return texts

    def talk(self, scratch: Path) -> list[str | Path]:
        """As `sayso eval false-alarms` takes it."""
        folder, sentences = scratch / "talk", self.sentences()
        if not folder.exists():
            folder.mkdir()
            for file in sentences:
                (folder / file.name).symlink_to(file)
            (scratch / "talk.tsv").write_text(
                "".join(f"talk/{file.name}\t{text}\n" for file, text in sentences.items())
            )
        return [folder, "--transcripts", scratch / "talk.tsv"]

    def arabic(self) -> list[Path]:
        files = sorted(self.corpus.glob("arabic/*/*"))
        return [file for file in files if (int(file.name.split("_")[0]) in _ARABIC_VALIDATION) != self.is_test]

    def noises(self) -> list[Path]:
        return sorted(self.corpus.glob("noise/*/5-*" if self.is_test else "noise/*/4-*"))

    def conditions(self, random: Random) -> Conditions:
        rooms = audio_in(self.corpus / "rooms")[4 * self.is_test :: 5]
        talk, noises, responses = (
            [*map(_native.read, files)] for files in (audio_in(self.readers()), self.noises(), rooms)
        )
        return Conditions(talk, noises, responses, random)
