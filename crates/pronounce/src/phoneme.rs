macro_rules! phonemes {
    ($($name:ident $example:literal)*) => {
        /// A phoneme of American English, by its ARPAbet name, without stress.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Phoneme {
            $(#[doc = concat!("As in ", $example, ".")] $name,)*
        }

        impl Phoneme {
            /// In alphabetical order, which is that of [`index`](Self::index).
            pub const ALL: [Self; 39] = [$(Self::$name),*];

            /// Its ARPAbet name, in capitals.
            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self.index()]
            }
        }
    };
}

phonemes! {
    AA "odd" AE "at" AH "hut" AO "ought" AW "cow" AY "hide" B "be" CH "cheese" D "do" DH "this" EH "red" ER "hurt"
    EY "ate" F "fee" G "green" HH "he" IH "it" IY "eat" JH "joy" K "key" L "lay" M "me" N "knee" NG "sing" OW "oat"
    OY "toy" P "pay" R "read" S "sea" SH "she" T "tea" TH "thin" UH "hood" UW "two" V "van" W "we" Y "yes" Z "zoo"
    ZH "vision"
}

impl Phoneme {
    /// From 0 for `AA` to 38 for `ZH`.
    pub fn index(self) -> usize {
        self as usize
    }

    /// Whether it makes a syllable.
    pub fn is_vowel(self) -> bool {
        matches!(self.name().as_bytes()[0], b'A' | b'E' | b'I' | b'O' | b'U')
    }
}
