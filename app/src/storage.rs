//! The takes, their audio and the taught words in IndexedDB, so that a reload or a closed tab loses nothing.
//!
//! Version 1 has three stores: `sitting`, with the two fields of [`Stored`] under the keys `current` and `waiting`;
//! `audio`, with each take's Ogg bytes under its id; and `words`, with one file of taught words under `current`.

use std::cell::Cell;
use std::rc::Rc;

use futures::channel::oneshot;
use idb::builder::{DatabaseBuilder, ObjectStoreBuilder};
use idb::{Database, Transaction, TransactionMode};
use sayso_visit::Stored;
use serde::de::DeserializeOwned;
use uuid::Uuid;
use wasm_bindgen::prelude::*;

use crate::browser::{json, to_the_end};
use crate::texts::t_with;

const CONTRIBUTIONS: &str = "sitting";
const AUDIO: &str = "audio";
const WORDS: &str = "words";
const CURRENT: &str = "current";
const WAITING: &str = "waiting";

/// Ready to show to the volunteer.
pub struct StorageError(pub String);

impl<E: std::fmt::Display> From<E> for StorageError {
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
        .add_object_store(ObjectStoreBuilder::new(CONTRIBUTIONS))
        .add_object_store(ObjectStoreBuilder::new(AUDIO))
        .add_object_store(ObjectStoreBuilder::new(WORDS))
        .build()
        .await
}

async fn get(store: &str, key: String) -> Result<Option<JsValue>, idb::Error> {
    let database = open().await?;
    let transaction = database.transaction(&[store], TransactionMode::ReadOnly)?;
    let value = transaction.object_store(store)?.get(JsValue::from(key))?.await;
    database.close();
    value
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["navigator", "storage"], js_name = persist, catch)]
    async fn request_persistence() -> Result<JsValue, JsValue>;
}

/// Gives whether the browser promises not to clear the storage by itself.
pub async fn persist() -> bool {
    request_persistence().await.is_ok_and(|granted| granted.is_truthy())
}

pub async fn load() -> Result<Stored, StorageError> {
    Ok(Stored { current: read(CURRENT).await?, waiting: read(WAITING).await? })
}

async fn read<T: DeserializeOwned + Default>(key: &str) -> Result<T, StorageError> {
    Ok(to_the_end(get(CONTRIBUTIONS, key.into()))
        .await?
        .map(serde_wasm_bindgen::from_value)
        .transpose()?
        .unwrap_or_default())
}

pub async fn audio(take: Uuid) -> Result<JsValue, StorageError> {
    Ok(to_the_end(get(AUDIO, take.to_string())).await?.ok_or("the audio is missing")?)
}

pub async fn words() -> Result<Option<JsValue>, StorageError> {
    Ok(to_the_end(get(WORDS, CURRENT.into())).await?)
}

/// It must be awaited to its end.
pub async fn save_words(file: JsValue) -> Result<(), StorageError> {
    let database = open().await?;
    let transaction = database.transaction(&[WORDS], TransactionMode::ReadWrite)?;
    transaction.object_store(WORDS)?.put(&file, Some(&CURRENT.into()))?;
    committed(transaction).await
}

/// In one transaction: stores `after`, adds the new take's audio, and drops the audio of takes that
/// only `before` has. It must be awaited to its end.
pub async fn save(before: &Stored, after: &Stored, new_audio: Option<(Uuid, JsValue)>) -> Result<(), StorageError> {
    let database = open().await?;
    let transaction = database.transaction(&[CONTRIBUTIONS, AUDIO], TransactionMode::ReadWrite)?;
    let audio = transaction.object_store(AUDIO)?;
    if let Some((take, ogg)) = new_audio {
        audio.put(&ogg, Some(&take.to_string().into()))?;
    }
    for dropped in before.takes().filter(|old| after.takes().all(|take| take.id != old.id)) {
        audio.delete(JsValue::from(dropped.id.to_string()))?;
    }
    let contributions = transaction.object_store(CONTRIBUTIONS)?;
    contributions.put(&json::to_js(&after.current), Some(&CURRENT.into()))?;
    contributions.put(&json::to_js(&after.waiting), Some(&WAITING.into()))?;
    committed(transaction).await
}

/// Awaiting the transaction itself would stop listening at an error, before the abort that follows it.
async fn committed(mut transaction: Transaction) -> Result<(), StorageError> {
    let (end, ended) = oneshot::channel();
    let end = Rc::new(Cell::new(Some(end)));
    let report = |is_committed: bool| {
        let end = end.clone();
        move |_| _ = end.take().map(|end| end.send(is_committed))
    };
    transaction.on_complete(report(true));
    transaction.on_abort(report(false));
    transaction.database().close();
    match ended.await {
        Ok(true) => Ok(()),
        _ => Err(transaction.error().map_or_else(|| "AbortError".into(), |error| error.name()).into()),
    }
}
