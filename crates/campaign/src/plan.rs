use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::Word;

/// One place in a volunteer's round. A redo is a new clip in the same slot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub slot: Uuid,
    pub label: String,
    pub text: String,
}

/// Every take of every word, in random order, with no word twice running unless it outnumbers
/// all the others.
pub fn plan(words: &[Word], random: &mut impl Rng) -> Vec<Prompt> {
    let mut left: Vec<usize> = words.iter().enumerate().flat_map(|(i, word)| vec![i; word.takes.into()]).collect();
    let mut counts: Vec<usize> = words.iter().map(|word| word.takes.into()).collect();
    let mut last = None;
    let mut prompts = Vec::with_capacity(left.len());
    while !left.is_empty() {
        // A word with over half of what is left has to take every other place from here on.
        let pressing = counts.iter().position(|count| 2 * count > left.len()).filter(|&word| Some(word) != last);
        let fits = |word: usize| pressing.map_or(Some(word) != last, |pressing| word == pressing);
        let places: Vec<usize> = (0..left.len()).filter(|&place| fits(left[place])).collect();
        let place = if places.is_empty() { 0 } else { places[random.random_range(0..places.len())] };
        let word = left.swap_remove(place);
        counts[word] -= 1;
        last = Some(word);
        let slot = uuid::Builder::from_random_bytes(random.random()).into_uuid();
        prompts.push(Prompt { slot, label: words[word].label.clone(), text: words[word].prompt.clone() });
    }
    prompts
}
