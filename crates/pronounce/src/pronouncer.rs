use crate::{
    Error, MAX_PRONUNCIATIONS,
    Phoneme::{self, *},
    Pronunciation, file,
    lexicon::Lexicon,
    likeliest::Likeliest,
    network::Network,
    text,
};

/// How likely each way to say a word is, against the one before it.
const NEXT_VARIANT: f32 = 0.4;
/// The same for the ways to read a number. It is higher, since "one oh one" matters more than "hunderd".
const NEXT_READING: f32 = 0.8;
/// Words up to this long are all listed, so one that is not may be initials.
const SHORT: usize = 3;

type Word = Vec<Phoneme>;
type Phrases = Likeliest<Vec<Word>, MAX_PRONUNCIATIONS>;

/// Says typed English.
pub struct Pronouncer {
    lexicon: Lexicon,
    network: Network,
}

#[derive(Clone, Copy)]
struct Context {
    /// Another word follows.
    is_followed: bool,
    /// The text has lower case too, so that capitals mean something.
    is_cased: bool,
}

impl Pronouncer {
    /// Reads and checks the contents of `pronunciations.bin`.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        file::read(bytes).map(|(lexicon, network)| Self { lexicon, network })
    }

    /// From one to [`MAX_PRONUNCIATIONS`] ways to say a word or a short phrase, the likeliest first.
    ///
    /// Numbers are read as words, accents are dropped and punctuation is silent. Initials are spelt out unless they make
    /// a word: "GPU" is, but "LED" needs dots, as "L.E.D.", or lower case beside it, as "LED on".
    pub fn pronounce(&self, text: &str) -> Result<Vec<Pronunciation>, Error> {
        let parts = text::read(text)?;
        let is_cased = text.bytes().any(|byte| byte.is_ascii_lowercase());
        let mut phrases = Phrases::only(Vec::new());
        for (at, readings) in parts.iter().enumerate() {
            phrases = joined(&phrases, &self.part(readings, Context { is_followed: at + 1 < parts.len(), is_cased }));
        }
        let mut said = phrases.0.iter().map(|(words, _)| Pronunciation::of_words(words));
        let likeliest = said.next().ok_or(Error::Empty)??;
        Ok([likeliest].into_iter().chain(said.flatten()).collect())
    }

    fn part(&self, readings: &[String], context: Context) -> Phrases {
        let (mut all, mut weight) = (Phrases::new(), 1.0);
        for reading in readings {
            let (mut phrases, mut words) = (Phrases::only(Vec::new()), reading.split(' ').peekable());
            while let Some(word) = words.next() {
                let is_followed = context.is_followed || words.peek().is_some();
                phrases = joined(&phrases, &self.word(word, Context { is_followed, ..context }));
            }
            for (phrase, likelihood) in phrases.0 {
                all.offer(phrase, likelihood * weight);
            }
            weight *= NEXT_READING;
        }
        all
    }

    fn word(&self, word: &str, context: Context) -> Phrases {
        if let Some(stem) = text::before_s(word) {
            let mut phrases = self.word(stem, Context { is_followed: false, ..context });
            phrases.0.iter_mut().filter_map(|(words, _)| words.last_mut()).for_each(add_s);
            return phrases;
        }
        let lower = word.to_ascii_lowercase();
        let listed = self.lexicon.variants(&lower, context.is_followed);
        if listed.is_empty()
            && let Some((first, rest)) = text::split_compound(word)
        {
            return joined(&self.word(first, Context { is_followed: true, ..context }), &self.word(rest, context));
        }

        let is_short = word.len() <= SHORT;
        let in_capitals = is_short && word.bytes().all(|byte| byte.is_ascii_uppercase());
        let spelt = || vec![self.spell_out(&lower)];
        let variants = match listed.is_empty() {
            true if text::is_unsayable(&lower) => [spelt(), Vec::new()],
            true if in_capitals => [spelt(), self.network.say(&lower)],
            true if is_short => [self.network.say(&lower), spelt()],
            true => [self.network.say(&lower), Vec::new()],
            false if in_capitals && listed.contains(&self.spell_out(&lower)) => [spelt(), listed],
            false if in_capitals && context.is_cased => [listed, spelt()],
            false => [listed, Vec::new()],
        };
        let (mut phrases, mut weight) = (Phrases::new(), 1.0);
        for variant in variants.into_iter().flatten() {
            phrases.offer(vec![variant], weight);
            weight *= NEXT_VARIANT;
        }
        phrases
    }

    fn spell_out(&self, word: &str) -> Word {
        let name = |at| self.lexicon.variants(&word[at..=at], false).into_iter().next();
        (0..word.len()).filter_map(name).flatten().collect()
    }
}

fn joined(starts: &Phrases, ends: &Phrases) -> Phrases {
    let mut phrases = Phrases::new();
    for (start, of_start) in &starts.0 {
        for (end, of_end) in &ends.0 {
            phrases.offer([&start[..], end].concat(), of_start * of_end);
        }
    }
    phrases
}

fn add_s(word: &mut Word) {
    word.extend_from_slice(match word.last() {
        Some(S | Z | SH | ZH | CH | JH) => &[IH, Z],
        Some(P | T | K | F | TH) => &[S],
        _ => &[Z],
    });
}
