//! A take stays a take of the prompt that its speaker saw, whatever the word's prompt becomes.

use std::collections::HashMap;

use sqlx::AnyConnection;

use crate::Error;

/// For just before the word is given that prompt.
pub(crate) async fn note_change(database: &mut AnyConnection, word: &str, prompt: &str) -> Result<(), Error> {
    let earlier = sqlx::query_scalar("SELECT prompt FROM words WHERE label = $1 AND prompt <> $2");
    let earlier: Option<String> = earlier.bind(word).bind(prompt).fetch_optional(&mut *database).await?;
    let Some(earlier) = earlier else { return Ok(()) };
    let note = sqlx::query("INSERT INTO earlier_prompts VALUES ($1, $2) ON CONFLICT DO NOTHING");
    note.bind(word).bind(&earlier).execute(&mut *database).await?;
    let keep = sqlx::query("UPDATE clips SET prompt = $2 WHERE word = $1 AND prompt IS NULL");
    Ok(keep.bind(word).bind(&earlier).execute(database).await.map(drop)?)
}

/// By word. A reviewer may type these for it too.
pub(crate) async fn earlier(database: &mut AnyConnection) -> Result<HashMap<String, Vec<String>>, Error> {
    let mut prompts = HashMap::<String, Vec<String>>::new();
    for (word, prompt) in sqlx::query_as("SELECT word, prompt FROM earlier_prompts").fetch_all(database).await? {
        prompts.entry(word).or_default().push(prompt);
    }
    Ok(prompts)
}
