//! Notices a first row that names the columns in words that Sayso does not know, and would be taken for a word.

use crate::{is_latin, match_key};
use isolang::Language;

use super::number::number;
use crate::table::Record;

/// "Word" and "words" in some widely spoken languages.
const WORD: &str = "palabra palabras mot mots wort wörter parola parole palavra palavras woord kelime kata neno \
                    слово слова كلمة الكلمة الكلمات کلمه واژه מילה शब्द 词 词语 单词 詞語 単語 단어";

/// What sets the first row apart from every other, if anything does.
pub fn sign_of_header(records: &[Record]) -> Option<&'static str> {
    let (top, rest) = records.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let has_columns = top.cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
    let stands_out = |place: usize, holds: &dyn Fn(&str) -> bool| {
        let mut below = rest.iter().filter_map(|record| record.cells.get(place)).filter(|cell| !cell.is_empty());
        !top.cells[place].is_empty()
            && holds(&top.cells[place])
            && below.clone().next().is_some()
            && !below.any(|cell| holds(cell))
    };
    let any_stands_out = |holds: &dyn Fn(&str) -> bool| (0..top.cells.len()).any(|place| stands_out(place, holds));
    let is_in_other_script = |place: usize| {
        let script = is_latin(&top.cells[place]);
        script.is_some() && stands_out(place, &|cell| is_latin(cell).is_none_or(|other| Some(other) == script))
    };
    let is_capitalised = |cell: &str| cell.starts_with(char::is_uppercase);
    if has_columns && any_stands_out(&|cell| number(cell).is_none()) {
        Some("it has text above numbers")
    } else if any_stands_out(&is_name_for_words) {
        Some("it says what the others are")
    } else if (has_columns || rest.len() > 1) && (0..top.cells.len()).any(is_in_other_script) {
        Some("it is in another script than the rest")
    } else if has_columns && top.cells.iter().all(|cell| is_capitalised(cell)) && any_stands_out(&is_capitalised) {
        Some("it alone has capitals")
    } else {
        None
    }
}

fn is_name_for_words(cell: &str) -> bool {
    // Among the thousands of smaller languages are Even, Day and Ten.
    let is_language = Language::from_name(cell).is_some_and(|language| language.to_639_1().is_some());
    is_language || WORD.split_whitespace().any(|word| match_key(word, "") == match_key(cell, ""))
}
