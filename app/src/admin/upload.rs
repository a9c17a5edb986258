//! Sends an import. `fetch` cannot tell how much of a request has gone out, so this is an `XMLHttpRequest`.

use futures::channel::oneshot;
use gloo::events::EventListener;
use sayso_campaign::wire::admin::{ImportNews, ImportOptions};
use wasm_bindgen::JsCast;
use web_sys::{File, FormData, ProgressEvent, XmlHttpRequest};

use crate::api::{Failure, query};
use crate::browser::json;

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    /// The share that is done.
    Sending(f64),
    Checking(f64),
}

/// Gives the last of the news.
pub async fn import(
    files: &[(String, File)],
    options: &ImportOptions,
    show: impl Fn(Progress) + Copy + 'static,
) -> Result<ImportNews, Failure> {
    let (request, body) = (XmlHttpRequest::new()?, FormData::new()?);
    files.iter().try_for_each(|(path, file)| body.append_with_blob_and_filename("file", file, path))?;
    request.open("POST", &format!("api/import?{}", query(options)))?;
    let _sending = EventListener::new(&request.upload()?.into(), "progress", move |event| {
        let event: &ProgressEvent = event.unchecked_ref();
        show(Progress::Sending(event.loaded() / event.total().max(1.0)));
    });
    let watched = request.clone();
    let _checking = EventListener::new(&request, "progress", move |_| {
        if let Some(ImportNews::Progress { done, files }) = latest(&watched) {
            show(Progress::Checking(f64::from(done) / f64::from(files.max(1))));
        }
    });
    let (end, ended) = oneshot::channel();
    let _ending = EventListener::once(&request, "loadend", |_| _ = end.send(()));
    request.send_with_opt_form_data(Some(&body))?;
    _ = ended.await;
    let refusal = || json::parse(&request.response_text().ok()??).map(Failure::Refused);
    let last = latest(&request).filter(|news| !matches!(news, ImportNews::Progress { .. }));
    last.ok_or_else(|| refusal().unwrap_or(Failure::Unreachable))
}

fn latest(request: &XmlHttpRequest) -> Option<ImportNews> {
    request.response_text().ok()??.lines().rev().take(2).find_map(json::parse)
}
