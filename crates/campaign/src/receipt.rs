use std::fmt;

use serde::{Deserialize, Serialize};

/// Crockford's base 32, which has no letters that are easily misread.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 12;
const GROUP: usize = 4;

/// A volunteer's proof that clips are theirs: 60 random bits, short enough to write down.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Receipt(String);

impl Receipt {
    /// `secret` is bytes that no one can guess.
    pub fn from_secret(secret: [u8; LENGTH]) -> Self {
        Self::grouped(&secret.map(|byte| char::from(ALPHABET[usize::from(byte) % ALPHABET.len()])))
    }

    fn grouped(symbols: &[char]) -> Self {
        Self(symbols.chunks(GROUP).map(String::from_iter).collect::<Vec<_>>().join("-"))
    }
}

/// Takes a receipt as people type it: in any case, with any punctuation, and O for 0.
impl TryFrom<String> for Receipt {
    type Error = &'static str;

    fn try_from(typed: String) -> Result<Self, Self::Error> {
        let symbols: Vec<char> = (typed.chars().filter(char::is_ascii_alphanumeric))
            .map(|symbol| match symbol.to_ascii_uppercase() {
                'O' => '0',
                'I' | 'L' => '1',
                other => other,
            })
            .collect();
        match symbols.len() {
            LENGTH => Ok(Self::grouped(&symbols)),
            _ => Err("a receipt has 12 letters and digits, like 7K2M-QX9D-40TR"),
        }
    }
}

impl fmt::Display for Receipt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
