//! Who spoke: what speakers have said of themselves, or an imported table says of them.

use std::collections::{BTreeMap, HashMap};

use sayso_campaign::wire::admin::{Coverage, Speaker};
use sayso_campaign::{Campaign, Receipt};
use sqlx::AnyConnection;

use crate::speakers::holder_of;
use crate::{Corpus, Error};

/// By field.
pub type Fields = BTreeMap<String, String>;

impl Corpus {
    /// Those with at least one clip.
    pub async fn speakers(&self) -> Result<Vec<Speaker>, Error> {
        let mut snapshot = self.database.snapshot().await?;
        let mut fields = of_everyone(&mut snapshot).await?;
        let rows = sqlx::query_as::<_, (String, String, i64)>(
            "SELECT speakers.id, COALESCE(links.name, imported_as), clips
             FROM (SELECT speaker, COUNT(*) AS clips FROM clips GROUP BY speaker) AS counts
             JOIN speakers ON speakers.id = counts.speaker LEFT JOIN links ON links.speaker = speakers.id
             ORDER BY speakers.id",
        );
        let speaker = |(id, name, clips): (String, _, i64)| Speaker {
            fields: fields.remove(&id).unwrap_or_default(),
            id,
            name,
            clips: clips as u32,
        };
        Ok(rows.fetch_all(&mut *snapshot).await?.into_iter().map(speaker).collect())
    }

    pub async fn answers_of(&self, receipt: &Receipt) -> Result<Fields, Error> {
        let mut database = self.database.readers.acquire().await?;
        let speaker = holder_of(&mut database, receipt).await?.speaker;
        let query = sqlx::query_as("SELECT field, value FROM speaker_fields WHERE speaker = $1");
        Ok(query.bind(speaker.as_str()).fetch_all(&mut *database).await?.into_iter().collect())
    }

    /// A question that is left out loses its earlier answer.
    pub async fn set_answers(&self, campaign: &Campaign, receipt: &Receipt, answers: &Fields) -> Result<(), Error> {
        let is_offered = |(field, choice): &(&String, &String)| {
            campaign.questions.iter().any(|question| question.field == **field && question.choices.contains(choice))
        };
        if let Some((field, _)) = answers.iter().find(|answer| !is_offered(answer)) {
            return Err(Error::NotAChoice(field.clone()));
        }
        let mut transaction = self.database.write().await?;
        let holder = holder_of(&mut transaction, receipt).await?;
        let consent = sqlx::query("SELECT 1 FROM consents WHERE speaker = $1 AND version = $2 LIMIT 1");
        let consent = consent.bind(holder.speaker.as_str()).bind(&campaign.consent_version);
        if holder.withdrawn_at.is_some() {
            return Err(Error::Withdrawn);
        } else if !answers.is_empty() && consent.fetch_optional(&mut *transaction).await?.is_none() {
            return Err(Error::OtherTerms);
        }
        for question in &campaign.questions {
            let value = answers.get(&question.field).map_or("", String::as_str);
            set(&mut transaction, holder.speaker.as_str(), &question.field, value).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Of the speakers whose clips are accepted or waiting.
    pub(crate) async fn coverage(&self) -> Result<Coverage, Error> {
        let rows = sqlx::query_as::<_, (String, String, i64)>(
            "SELECT field, value, COUNT(*) FROM speaker_fields WHERE EXISTS (
               SELECT 1 FROM clips WHERE clips.speaker = speaker_fields.speaker AND verdict IN ('accepted', 'waiting')
             ) GROUP BY field, value",
        );
        let mut coverage = Coverage::new();
        for (field, value, speakers) in rows.fetch_all(&self.database.readers).await? {
            coverage.entry(field).or_default().insert(value, speakers as u32);
        }
        Ok(coverage)
    }
}

/// By speaker.
pub async fn of_everyone(database: &mut AnyConnection) -> Result<HashMap<String, Fields>, Error> {
    let mut fields = HashMap::<String, Fields>::new();
    let rows = sqlx::query_as("SELECT speaker, field, value FROM speaker_fields");
    for (speaker, field, value) in rows.fetch_all(database).await? {
        fields.entry(speaker).or_default().insert(field, value);
    }
    Ok(fields)
}

/// An empty value erases it. Gives whether there is such a speaker.
pub async fn set(database: &mut AnyConnection, speaker: &str, field: &str, value: &str) -> Result<bool, Error> {
    let erase = sqlx::query("DELETE FROM speaker_fields WHERE speaker = $1 AND field = $2");
    erase.bind(speaker).bind(field).execute(&mut *database).await?;
    let add = sqlx::query(
        "INSERT INTO speaker_fields SELECT id, $2, $3 FROM speakers WHERE id = $1 AND withdrawn_at IS NULL AND $3 <> ''",
    );
    Ok(add.bind(speaker).bind(field).bind(value).execute(database).await?.rows_affected() == 1)
}
