//! The stored keys of spellings and of typed answers, by which `quality.rs` matches them in SQL.

use std::collections::HashMap;

use sayso_campaign::{Campaign, Word, accepted_keys, match_key};
use sqlx::AnyConnection;

use crate::{Error, prompts};

/// Makes every key anew: the words, their language or the way of matching may have changed.
pub async fn index(database: &mut AnyConnection, campaign: &Campaign) -> Result<(), Error> {
    let mut words = [campaign.words.clone(), removed_words(database, campaign).await?].concat();
    let mut earlier = prompts::earlier(database).await?;
    words.iter_mut().for_each(|word| word.spellings.extend(earlier.remove(&word.label).unwrap_or_default()));
    sqlx::query("DELETE FROM spellings").execute(&mut *database).await?;
    for (label, key) in accepted_keys(&words, &campaign.language) {
        let insert = sqlx::query("INSERT INTO spellings (word, match_key) VALUES ($1, $2)");
        insert.bind(label).bind(key).execute(&mut *database).await?;
    }
    let answers = sqlx::query_as::<_, (String, String, String, String)>(
        "SELECT clip, reviewer, heard, match_key FROM answers WHERE mode = 'type'",
    );
    for (clip, reviewer, heard, earlier_key) in answers.fetch_all(&mut *database).await? {
        let key = match_key(&heard, &campaign.language);
        if key != earlier_key {
            let update = sqlx::query("UPDATE answers SET match_key = $3 WHERE clip = $1 AND reviewer = $2");
            update.bind(clip).bind(reviewer).bind(key).execute(&mut *database).await?;
        }
    }
    Ok(())
}

/// Their clips are still reviewed. Of their spellings, only the keys are left.
async fn removed_words(database: &mut AnyConnection, campaign: &Campaign) -> Result<Vec<Word>, Error> {
    let rows = sqlx::query_as::<_, (String, String, Option<String>)>(
        "SELECT label, prompt, match_key FROM words LEFT JOIN spellings ON word = label",
    );
    let mut words = HashMap::new();
    for (label, prompt, key) in rows.fetch_all(database).await? {
        words.entry(label.clone()).or_insert(Word { label, prompt, ..Word::default() }).spellings.extend(key);
    }
    campaign.words.iter().for_each(|listed| _ = words.remove(&listed.label));
    Ok(words.into_values().collect())
}
