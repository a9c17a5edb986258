//! The interface's texts: those that are shipped, and the check on a campaign's own.

use std::collections::{BTreeMap, BTreeSet};

const SHIPPED: [(&str, &str); 4] = [
    ("en", include_str!("../../../assets/texts/en.json")),
    ("es", include_str!("../../../assets/texts/es.json")),
    ("ar", include_str!("../../../assets/texts/ar.json")),
    ("zh", include_str!("../../../assets/texts/zh.json")),
];
/// CLDR's forms for a count, other than the general one.
const PLURAL_FORMS: [&str; 5] = ["zero", "one", "two", "few", "many"];

pub type Texts = BTreeMap<String, String>;

/// Those for a tag such as `es-MX`, if its language is shipped.
pub fn shipped(tag: &str) -> Option<Texts> {
    let language = tag.split('-').next()?;
    let (_, json) = SHIPPED.iter().find(|(shipped, _)| shipped.eq_ignore_ascii_case(language))?;
    Some(serde_json::from_str(json).expect("the shipped texts are JSON"))
}

pub fn english() -> Texts {
    shipped("en").expect("English is shipped")
}

/// Reads a file of texts. It may leave any out, but what it has must fit the page.
pub fn checked(json: &str) -> Result<Texts, String> {
    let texts: Texts =
        serde_json::from_str(json).map_err(|error| format!("{error}; expected \"key\": \"text\" pairs"))?;
    let english = english();
    for (key, text) in &texts {
        let line = 1 + json.lines().position(|line| line.contains(&format!("\"{key}\""))).unwrap_or_default();
        let counted = key.rsplit_once('.').filter(|(_, form)| PLURAL_FORMS.contains(form)).map(|(key, _)| key);
        let Some(original) = english.get(counted.unwrap_or(key)) else {
            return Err(format!("line {line}: the page has no text called {key:?}; see en.json for those that it has"));
        };
        let (given, wanted) = (placeholders(text), placeholders(original));
        // "One clip" need not show its number.
        let differing = given.symmetric_difference(&wanted).find(|&&name| !(counted.is_some() && name == "n"));
        if let Some(name) = differing {
            let verb = if wanted.contains(name) { "lacks" } else { "cannot have" };
            return Err(format!("line {line}: {key:?} {verb} {{{name}}}; in English it is {original:?}"));
        }
    }
    Ok(texts)
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
}
