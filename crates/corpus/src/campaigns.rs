//! The campaign that a corpus runs. It is stored, so later commands need not be given it again.

use std::collections::{HashMap, HashSet};

use sayso_campaign::wire::admin::Tally;
use sayso_campaign::{Campaign, CampaignError, MATCHING_VERSION, Word, caseless, texts};
use sqlx::AnyConnection;

use crate::{Corpus, Error, hash, prompts, quality, random_hex, spellings};

/// A campaign, with the files that it was read from.
#[derive(Clone)]
pub struct Setup {
    pub campaign: Campaign,
    file: Option<String>,
    /// Its own interface texts, as JSON.
    pub texts: Option<String>,
}

impl Setup {
    pub fn built_in() -> Self {
        Self { campaign: Campaign::speech_commands(), file: None, texts: None }
    }

    pub fn from_toml(file: String) -> Result<Self, CampaignError> {
        Ok(Self { campaign: Campaign::from_toml(&file)?, file: Some(file), texts: None })
    }

    /// As the organiser wrote it. `None` for the built-in campaign.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// It changes whenever the campaign's file does.
    pub fn version(&self) -> String {
        hash(self.file().unwrap_or_default())
    }

    fn stored((file, texts): Files) -> Result<Self, Error> {
        Ok(Self { texts, ..file.map_or_else(|| Ok(Self::built_in()), Self::from_toml)? })
    }
}

/// A campaign's file and its texts, as they are stored.
type Files = (Option<String>, Option<String>);

impl Corpus {
    /// The one that was last adopted; or else the built-in one.
    pub async fn setup(&self) -> Result<Setup, Error> {
        Setup::stored(stored_files(&mut *self.database.readers.acquire().await?).await?.unwrap_or_default())
    }

    /// The one that was last adopted, unless that is `known`.
    pub async fn setup_other_than(&self, known: &Setup) -> Result<Option<Setup>, Error> {
        let stored = stored_files(&mut *self.database.readers.acquire().await?).await?;
        stored.filter(|(file, texts)| (file, texts) != (&known.file, &known.texts)).map(Setup::stored).transpose()
    }

    pub async fn has_clips(&self) -> Result<bool, Error> {
        has_clips(&mut *self.database.readers.acquire().await?).await
    }

    /// Records the campaign, and judges every clip again if its rules are new. Earlier words and terms stay.
    /// Once there are clips, it must be an edit of the campaign that they were collected for.
    pub async fn adopt(&self, setup: &Setup) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        adopt(&mut transaction, setup).await?;
        Ok(transaction.commit().await?)
    }

    /// The clips' verdicts as they are, and as they would be under that campaign.
    pub async fn try_adopting(&self, setup: &Setup) -> Result<[Tally; 2], Error> {
        // It is never committed.
        let mut transaction = self.database.write().await?;
        let before = quality::tally(&mut transaction).await?;
        adopt(&mut transaction, setup).await?;
        Ok([before, quality::tally(&mut transaction).await?])
    }

    /// Where it was last served, for making links.
    pub async fn address(&self) -> Result<Option<String>, Error> {
        let query = sqlx::query_scalar("SELECT address FROM campaign WHERE address IS NOT NULL");
        Ok(query.fetch_optional(&self.database.readers).await?)
    }

    pub async fn set_address(&self, address: &str) -> Result<(), Error> {
        let mut transaction = self.database.write().await?;
        sqlx::query("UPDATE campaign SET address = $1").bind(address).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}

async fn adopt(database: &mut AnyConnection, Setup { campaign, file, texts }: &Setup) -> Result<(), Error> {
    let Campaign { quality, words, language, two_reviews, .. } = campaign;
    let rules = hash(serde_json::json!([quality, words, language, two_reviews, MATCHING_VERSION]).to_string());
    make_way_for(database, campaign).await?;
    let earlier: Option<String> =
        sqlx::query_scalar("SELECT rules FROM campaign").fetch_optional(&mut *database).await?;
    sqlx::query(
        "INSERT INTO campaign (only_row, corpus, file, texts, rules, min_level, min_ms, min_bytes, salt, reviews)
             VALUES (1, $1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (only_row) DO UPDATE
             SET file = $2, texts = $3, rules = $4, min_level = $5, min_ms = $6, min_bytes = $7, reviews = $9",
    )
    .bind(random_hex::<16>())
    .bind(file.clone())
    .bind(texts.clone())
    .bind(&rules)
    .bind(f64::from(campaign.quality.min_level))
    .bind(i64::from(campaign.quality.min_ms))
    .bind(i64::from(campaign.quality.min_bytes))
    .bind(random_hex::<16>())
    .bind(1 + i64::from(*two_reviews))
    .execute(&mut *database)
    .await?;
    add_terms(database, &campaign.consent_version, &campaign.consent, &campaign.licence, "").await?;
    if earlier != Some(rules) {
        list_words(database, &campaign.words).await?;
        spellings::index(database, campaign).await?;
        quality::judge(database, quality::Scope::All).await?;
    }
    Ok(())
}

pub(crate) async fn add_terms(
    database: &mut AnyConnection,
    version: &str,
    consent: &str,
    licence: &str,
    source: &str,
) -> Result<(), Error> {
    let query = sqlx::query(
        "INSERT INTO terms (version, consent, licence, source) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
    );
    Ok(query.bind(version).bind(consent).bind(licence).bind(source).execute(database).await.map(drop)?)
}

async fn stored_files(database: &mut AnyConnection) -> Result<Option<Files>, Error> {
    Ok(sqlx::query_as("SELECT file, texts FROM campaign").fetch_optional(database).await?)
}

async fn has_clips(database: &mut AnyConnection) -> Result<bool, Error> {
    Ok(sqlx::query("SELECT 1 FROM clips LIMIT 1").fetch_optional(database).await?.is_some())
}

/// An unrelated campaign takes the place of one that has no clips, whose unsent takes are then no longer welcome.
async fn make_way_for(database: &mut AnyConnection, campaign: &Campaign) -> Result<(), Error> {
    let Some(Ok(Setup { campaign: held, .. })) = stored_files(database).await?.map(Setup::stored) else {
        return Ok(());
    };
    if is_edit_of(&held, campaign) {
        return Ok(());
    } else if has_clips(database).await? {
        let name = |campaign: &Campaign| format!("{:?} ({})", campaign.title, campaign.language);
        return Err(Error::OtherCampaign { held: name(&held), given: name(campaign) });
    }
    for clear in [
        "DELETE FROM numbers",
        "DELETE FROM spellings",
        "DELETE FROM words",
        "DELETE FROM taught_words",
        "UPDATE campaign SET rules = ''",
    ] {
        sqlx::query(clear).execute(&mut *database).await?;
    }
    Ok(())
}

/// A campaign's file has no id. An edit has the same words, or keeps two of these: its own title, its language, its words.
fn is_edit_of(held: &Campaign, given: &Campaign) -> bool {
    let prompts =
        |campaign: &Campaign| campaign.words.iter().map(|word| caseless(&word.prompt)).collect::<HashSet<_>>();
    let language = |campaign: &Campaign| campaign.language.split('-').next().map(str::to_ascii_lowercase);
    let (before, after) = (prompts(held), prompts(given));
    let keeps_the_words = 2 * before.intersection(&after).count() >= before.len() || after.is_subset(&before);
    // `sayso init` gives this one to every campaign that is given none.
    let is_stock_title = texts::shipped(&held.language).unwrap_or_else(texts::english)["init.title"] == held.title;
    let kept = [held.title == given.title && !is_stock_title, language(held) == language(given), keeps_the_words];
    before == after || kept.into_iter().filter(|&is_kept| is_kept).count() >= 2
}

async fn list_words(database: &mut AnyConnection, words: &[Word]) -> Result<(), Error> {
    // Until someone has agreed, no one can hold a take, and a first try at the words leaves no trace.
    let in_use: Vec<String> = sqlx::query_scalar("SELECT label FROM words WHERE EXISTS (SELECT 1 FROM speakers)")
        .fetch_all(&mut *database)
        .await?;
    if in_use.is_empty() {
        for clear in ["DELETE FROM spellings", "DELETE FROM words"] {
            sqlx::query(clear).execute(&mut *database).await?;
        }
    }
    let folders: HashMap<_, _> = in_use.into_iter().map(|label| (caseless(&label), label)).collect();
    for Word { label, prompt, distractor, .. } in words {
        if let Some(earlier) = folders.get(&caseless(label)).filter(|&earlier| earlier != label) {
            return Err(Error::SharedFolder { word: label.clone(), earlier: earlier.clone() });
        }
        prompts::note_change(database, label, prompt).await?;
        sqlx::query(
            "INSERT INTO words (label, prompt, distractor) VALUES ($1, $2, $3)
             ON CONFLICT (label) DO UPDATE SET prompt = $2, distractor = $3",
        )
        .bind(label)
        .bind(prompt)
        .bind(i64::from(*distractor))
        .execute(&mut *database)
        .await?;
    }
    Ok(())
}
