"""How rare a word is, judged by a tokenizer: the more frequent a string was in its text, the lower its token."""

import json
from collections.abc import Iterable
from pathlib import Path

from huggingface_hub import hf_hub_download

_SPACE = "Ġ"
# Above every token.
COMMON = 100_000


def tokens() -> dict[str, int]:
    path = hf_hub_download("openai/whisper-base.en", "vocab.json")
    vocabulary: dict[str, int] = json.loads(Path(path).read_text(encoding="utf-8"))
    return vocabulary


def rarities(words: Iterable[str], vocabulary: dict[str, int]) -> dict[str, int]:
    """Under COMMON for a word of one token, and highest for any word of more than two."""
    rarest_first = sorted(vocabulary.items(), key=lambda item: -item[1])
    starts = {text[1:].lower(): token for text, token in rarest_first if text.startswith(_SPACE)}
    found = {}
    for word in words:
        if word in starts:
            found[word] = starts[word]
            continue
        cuts = ((word[:at], word[at:]) for at in range(1, len(word)))
        pairs = [starts[start] * vocabulary[end] for start, end in cuts if start in starts and end in vocabulary]
        found[word] = COMMON + min(pairs, default=COMMON**2)
    return found
