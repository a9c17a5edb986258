"""The sounds that the network learns to spell with."""

ALPHABET = "pbtdkɡfvθðszʃʒhmnŋlɹwjiɪeɛæaɑɔoʊuʌɜəɚ"

# espeak's finer shades, and sounds of other languages, as the nearest that English has.
_NEAREST = str.maketrans("ɒɐᵻɾʔrʁxyøœɨɲ", "ɑəɪttɹɹhuɜɜɪn")


def spell(phonemes: str) -> list[int]:
    """Numbers from 1, since 0 is CTC's blank. Stress, length and spaces are dropped."""
    return [ALPHABET.index(sound) + 1 for sound in phonemes.translate(_NEAREST) if sound in ALPHABET]
