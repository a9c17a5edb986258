//! The sitting and its audio in IndexedDB, so that a reload or a closed tab loses nothing.
//!
//! Version 1 has two stores: `sitting`, with one [`Sitting`] under the key `current`; and `audio`,
//! with each take's Ogg bytes under its id.

use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{Database, TransactionMode};
use uuid::Uuid;
use wasm_bindgen::JsValue;

use crate::browser::json;
use crate::sitting::Sitting;
use crate::texts::t_with;

const SITTING: &str = "sitting";
const AUDIO: &str = "audio";
const CURRENT: &str = "current";

/// Ready to show to the volunteer.
pub struct ShelfError(pub String);

impl<E: std::fmt::Display> From<E> for ShelfError {
    fn from(cause: E) -> Self {
        Self(t_with("shelf.failed", &[("cause", &cause)]))
    }
}

/// Sites in different folders of one host each get their own.
async fn open() -> Result<Database, idb::Error> {
    let path = leptos::prelude::window().location().pathname().unwrap_or_default();
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let builder = DatabaseBuilder::new(&format!("sayso{folder}")).version(1);
    builder
        .add_object_store(ObjectStoreBuilder::new(SITTING))
        .add_object_store(ObjectStoreBuilder::new(AUDIO))
        .build()
        .await
}

async fn get(store: &str, key: &str) -> Result<Option<JsValue>, idb::Error> {
    let database = open().await?;
    let transaction = database.transaction(&[store], TransactionMode::ReadOnly)?;
    let value = transaction.object_store(store)?.get(JsValue::from(key))?.await;
    database.close();
    value
}

pub async fn load() -> Result<Sitting, ShelfError> {
    Ok(get(SITTING, CURRENT).await?.map(serde_wasm_bindgen::from_value).transpose()?.unwrap_or_default())
}

pub async fn audio(take: Uuid) -> Result<JsValue, ShelfError> {
    Ok(get(AUDIO, &take.to_string()).await?.ok_or("the audio is missing")?)
}

/// In one transaction: stores `after`, adds the new take's audio, and drops the audio of takes that
/// only `before` has.
pub async fn save(before: &Sitting, after: &Sitting, new_audio: Option<(Uuid, JsValue)>) -> Result<(), ShelfError> {
    let database = open().await?;
    let transaction = database.transaction(&[SITTING, AUDIO], TransactionMode::ReadWrite)?;
    let audio = transaction.object_store(AUDIO)?;
    if let Some((take, ogg)) = new_audio {
        audio.put(&ogg, Some(&take.to_string().into()))?;
    }
    for (_, dropped) in before.takes().filter(|(_, old)| after.takes().all(|(_, take)| take.id != old.id)) {
        audio.delete(JsValue::from(dropped.id.to_string()))?;
    }
    transaction.object_store(SITTING)?.put(&json::to_js(after), Some(&CURRENT.into()))?;
    let outcome = transaction.await;
    database.close();
    if outcome?.is_committed() { Ok(()) } else { Err("the storage may be full".into()) }
}
