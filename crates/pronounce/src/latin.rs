//! Typed text as ASCII. Unicode's own tables would be larger than all this crate's code.

use crate::Error;

/// From a first code point on, each character's letter without its accents, or `?`.
const UNACCENTED: [(usize, &str); 3] = [
    (
        0xc0,
        "AAAAAA?CEEEEIIIIDNOOOOO?OUUUUY??aaaaaa?ceeeeiiiidnooooo?ouuuuy?yAaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGg\
         GgGgHhHhIiIiIiIiIi??JjKkkLlLlLlLlLlNnNnNnnNnOoOoOo??RrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs",
    ),
    (
        0x1a0,
        "Oo?????????????Uu????????????????????????????AaIiOoUuUuUuUuUu?AaAa????GgKkOoOo??j???Gg??NnAa????\
         AaAaEeEeIiIiOoOoRrRrUuUuSsTt",
    ),
    (
        0x1e00,
        "AaBbBbBbCcDdDdDdDdDdEeEeEeEeEeFfGgHhHhHhHhHhIiIiKkKkKkLlLlLlLlMmMmMmNnNnNnNnOoOoOoOoPpPpRrRrRrRr\
         SsSsSsSsSsTtTtTtTtUuUuUuUuUuVvVvWwWwWwWwWwXxXxYyZzZzZzhtwy??????AaAaAaAaAaAaAaAaAaAaAaAaEeEeEeEe\
         EeEeEeEeIiIiOoOoOoOoOoOoOoOoOoOoOoOoUuUuUuUuUuUuUuYyYyYyYy",
    ),
];

/// Keeps case. A sign that has one name in English becomes that word.
pub fn to_ascii(text: &str) -> Result<String, Error> {
    let mut ascii = String::new();
    for character in text.chars() {
        match character {
            '&' => ascii += " and ",
            '+' => ascii += " plus ",
            '%' => ascii += " percent ",
            '@' => ascii += " at ",
            '=' => ascii += " equals ",
            '°' => ascii += " degrees ",
            'ß' => ascii += "ss",
            'æ' | 'Æ' => ascii += "ae",
            'œ' | 'Œ' => ascii += "oe",
            'þ' | 'Þ' => ascii += "th",
            '`' | '´' | '‘' | '’' | '‛' | 'ʹ' | 'ʻ' | 'ʼ' | '′' | '＇' => ascii.push('\''),
            '‐' | '‑' | '−' => ascii.push('-'),
            '–' | '—' | '…' | '“' | '”' | '„' | '‚' | '«' | '»' | '¡' | '¿' | '·' => ascii.push(' '),
            // Accents typed apart from their letters, and what is invisible.
            '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            '#' | '$' | '*' | '<' | '>' | '^' | '~' => return Err(Error::Unreadable(character)),
            '!'..='}' => ascii.push(character),
            _ if character.is_whitespace() => ascii.push(' '),
            _ => ascii.push(unaccented(character).ok_or(Error::Unreadable(character))?),
        }
    }
    Ok(ascii)
}

fn unaccented(character: char) -> Option<char> {
    let in_block =
        |&(first, letters): &(usize, &str)| letters.as_bytes().get((character as usize).checked_sub(first)?).copied();
    UNACCENTED.iter().find_map(in_block).filter(u8::is_ascii_alphabetic).map(char::from)
}
