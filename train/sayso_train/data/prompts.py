"""What the synthetic voices say: the commands, words that people type, and what must not be taken for either."""

import re
from functools import cache

from ..units import Random
from .lexicon import dictionary, from_ipa, ipa_of

COMMANDS = "yes no up down left right on off stop go".split()

# The paper's other 25 words.
OTHER_WORDS = """backward bed bird cat dog eight five follow forward four happy house learn marvin
    nine one seven sheila six three tree two visual wow zero""".split()

# What apps ask their users to say.
COMMON_COMMANDS = """next back previous start pause play resume open close cancel okay help home menu select enter
    delete undo redo save send search repeat continue finish done exit quit mute louder quieter faster slower higher
    lower more less skip scroll zoom click jump fire run record photo call answer lights music volume timer alarm
    reset clear confirm again hello goodbye red green blue yellow ten eleven twelve twenty hundred plus minus""".split()

NEAR_MISSES = """yet yeah guess less mess chess yell yep else this us use yesterday yikes
    now not note nose known new nor snow low so oh mow know none node nope dough toe though hello
    cup app hop pup uh but cut tap ump upper upon oops hub huh up-to
    town done gown dawn brown drown doubt noun round sound found damn den dime darn
    let lift laugh loft laughed theft deft last lost led leaf lamp slept kept west rest letter
    light ride white night bright might write red rat rate ripe rice ring fight try riot
    own an in arm gone john un and awning honor wrong long want all aunt earn end
    of cough half if oft often soft office awful offer odd ah puff golf elf oath
    top step shop stock start stuff star spot stomp drop stab stamp stove stopping sock
    goal goat gold ghost grow glow goes going good coat co ago cold girl god goo boat""".split()

# Things that people say alone, some with a command inside.
PHRASES = """thank you, excuse me, all right, oh no, no way, no thanks, come on, hold on, go ahead,
    let's go, go away, what's up, shut up, hurry up, sit down, calm down, turn left, right now,
    that's right, yes please, oh yes, stop it, bus stop, take off, off we go, I know, you know,
    I don't know, okay, good morning, good night, see you, why not, of course, never mind, sorry,
    really, wait, maybe, not yet, bye bye, hey there, look out, well done, um, hmm, uh huh, please"""

_PHRASE_OPENINGS = "hey hi hello okay start stop open close play show next turn set new go my smart good".split()

FOREIGN = {
    "de": "ja nein links rechts oben unten halt los danke bitte hallo gut auf aus weiter zurück acht neun",
    "es": "sí uno dos tres cuatro cinco ocho nueve arriba abajo izquierda derecha alto hola gracias vale",
    "fr": "oui deux trois quatre cinq sept huit neuf haut bas gauche droite bonjour merci salut encore",
    "it": "ciao grazie prego destra sinistra giù su basta avanti otto nove dieci bene allora",
    "pt": "sim obrigado cima baixo esquerda direita pare olá bom tudo",
    "pl": "tak nie lewo prawo góra dół dwa trzy cztery dobrze proszę",
    "tr": "evet hayır sol sağ yukarı aşağı dur git bir iki üç tamam",
}

_ONSETS = "p b t d k ɡ f v θ s z ʃ h m n l ɹ w j tʃ dʒ st sp sk sl sn tɹ dɹ kɹ ɡɹ bɹ fl pl bl kl".split()
_VOWELS = "iː ɪ eɪ ɛ æ ɑː ɔː oʊ ʊ uː ʌ ɜː aɪ aʊ ɔɪ ɑːɹ ɔːɹ".split()
_CODAS = "p t k d ɡ f v s z ʃ m n ŋ l tʃ st nt nd ks lt mp ft".split()
_ENDINGS = "ɚ i ɪŋ ən əl ə oʊ ɪt".split()

# espeak can count in each. Arabic and its relatives are absent, since Arabic is what a model is measured on.
_COUNTING = "ca cs cy da de el es et eu fi fr hi hr hu id is it ko lt nl pl pt ro ru sv sw ta tr uk".split()
# The sounds that most of the world's languages have.
_WORLD_CONSONANTS = "m n p t k b d ɡ f s z ʃ h x l r ɾ w j tʃ dʒ ɲ v".split()
_WORLD_VOWELS = "a a a aː e ɛ i i iː o ɔ u u uː ə ai au".split()


@cache
def _plain_words() -> list[str]:
    return [word for word, sounds in dictionary().items() if word.isalpha() and 2 <= len(sounds) <= 9]


def dictionary_word(random: Random) -> str:
    """Any word or name on which espeak and CMUdict agree, so that the voice says what the label spells."""
    while True:
        word = _plain_words()[random.integers(len(_plain_words()))]
        if from_ipa(ipa_of(word)) == dictionary()[word]:
            return word


def phrase(random: Random) -> str:
    if random.random() < 0.25:
        return str(random.choice(PHRASES.split(","))).strip()
    opening = random.choice(_PHRASE_OPENINGS) if random.random() < 0.6 else dictionary_word(random)
    return f"{opening} {random.choice(COMMON_COMMANDS) if random.random() < 0.3 else dictionary_word(random)}"


def sentence(random: Random) -> str:
    """It makes no sense, but has the rhythm of talk."""
    small = "the of and to a in that it is was he for as his with be at by not are but from or have they you".split()
    kinds = [small, small, NEAR_MISSES, COMMON_COMMANDS, [dictionary_word(random)]]
    return " ".join(random.choice(kinds[random.integers(len(kinds))]) for _ in range(random.integers(7, 14)))


def made_up_word(random: Random) -> str:
    """In IPA, as are all that follow."""
    parts = [
        random.choice(_ONSETS) if random.random() < 0.85 else "",
        "ˈ" + random.choice(_VOWELS),
        random.choice(_CODAS) if random.random() < 0.75 else "",
    ]
    return "".join(parts) + (random.choice(_ENDINGS) if parts[2] and random.random() < 0.3 else "")


def neighbour_of(word: str, random: Random) -> str:
    """The word with its onset, vowel or coda replaced, or with a syllable added."""
    match = re.fullmatch("(.*?)ˈ([aeiouæɑɐɒɔəɚɛɜɪʊʌː]+)(.*)", ipa_of(word))
    if not match:
        return made_up_word(random)
    parts = [*match.groups(), ""]
    slot = random.choice(4, p=[0.35, 0.2, 0.35, 0.1])
    parts[slot] = random.choice([_ONSETS, _VOWELS, _CODAS, _ENDINGS][slot])
    return parts[0] + "ˈ" + "".join(parts[1:])


def foreign_word(random: Random) -> str:
    kind = random.random()
    if kind < 0.12:
        language = random.choice(list(FOREIGN))
        return ipa_of(random.choice(FOREIGN[language].split()), language)
    if kind < 0.3:
        return ipa_of(str(random.integers(21)), random.choice(_COUNTING))

    def consonant(chance: float) -> str:
        return str(random.choice(_WORLD_CONSONANTS)) if random.random() < chance else ""

    count = random.choice([1, 2, 3], p=[0.35, 0.5, 0.15])
    stressed = random.integers(count)
    syllables = (
        consonant(1 if index else 0.8)
        + "ˈ" * int(index == stressed)
        + random.choice(_WORLD_VOWELS)
        + consonant(0.65 if index == count - 1 else 0.25)
        for index in range(count)
    )
    return "".join(syllables)
