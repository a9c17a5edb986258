//! `--names`: reads the word and the speaker from a file's name.

use anyhow::{Result, bail, ensure};
use regex_lite::{Regex, escape};

use super::names::Said;

pub struct Pattern(Regex);

impl Pattern {
    /// Such as `{word}_{speaker}_{n}`, which may start with folders. Where a name fits in two ways, as
    /// `turn_left_ana_1` does, the word takes the longer part.
    pub fn new(typed: &str) -> Result<Self> {
        let mut parts = typed.trim().split('{');
        let mut pattern = format!("(?i)(?:^|/){}", escape(parts.next().unwrap_or_default()));
        for part in parts {
            let (name, between) = part.split_once('}').unwrap_or((part, ""));
            pattern += match name.to_lowercase().as_str() {
                "word" => "(?<word>[^/]+)",
                "speaker" => "(?<speaker>[^/]+?)",
                "n" => "[0-9]+",
                "any" => "[^/]*?",
                _ => bail!("the pattern has {{{name}}}; it may have {{word}}, {{speaker}}, {{n}} and {{any}}"),
            };
            pattern += &escape(between);
        }
        ensure!(pattern.contains("(?<"), "the pattern needs {{word}} or {{speaker}}, as in {{word}}_{{speaker}}_{{n}}");
        let Ok(pattern) = Regex::new(&(pattern + "$")) else { bail!("the pattern has {{word}} or {{speaker}} twice") };
        Ok(Self(pattern))
    }

    /// The pattern may have the extension, or leave it out.
    pub fn read(&self, path: &str) -> Option<Said> {
        let found = self.0.captures(without_extension(path)).or_else(|| self.0.captures(path))?;
        let [word, speaker] = ["word", "speaker"].map(|name| found.name(name).map(|part| part.as_str().to_owned()));
        Some(Said { word, speaker })
    }
}

pub fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}
