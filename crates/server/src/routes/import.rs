//! Takes in the folders and ZIPs that are dropped on the dashboard, as `sayso import` would.

use std::convert::Infallible;
use std::path::{Component, Path, PathBuf};

use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Multipart, Query, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures::stream;
use sayso_campaign::wire::Code;
use sayso_campaign::wire::admin::{ImportNews, ImportOptions};
use sayso_corpus::import::Plan;
use sayso_corpus::{Error, private_folder};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::App;
use crate::error::{ApiError, Checked};

pub const BODY_LIMIT: DefaultBodyLimit = DefaultBodyLimit::max(16usize.saturating_mul(1 << 30));

/// The answer is a line of JSON at a time. The import goes on to its end even if no one reads them.
pub async fn import(
    State(app): State<App>,
    options: Checked<Query<ImportOptions>>,
    files: Checked<Multipart>,
) -> Result<Response, ApiError> {
    app.corpus.require_room()?;
    let scratch = TempDir::new().map_err(Error::from)?;
    let folder = private_folder(&scratch.path().join("dropped")).map_err(Error::from)?;
    receive(files.into_inner(), &folder).await?;

    let (options, runtime) = (options.into_inner().0, Handle::current());
    let (tell, news) = watch::channel(ImportNews::Progress { done: 0, files: 0 });
    tokio::task::spawn_blocking(move || {
        let progress = |done, files| _ = tell.send(ImportNews::Progress { done: done as u32, files: files as u32 });
        let plan = Plan::new(std::slice::from_ref(&folder), options);
        let report = plan.and_then(|plan| runtime.block_on(app.corpus.import(&app.campaign, plan, progress)));
        drop(scratch);
        let prefix = folder.display().to_string().replace('\\', "/");
        let as_dropped = |text: &str| text.replace(&format!("{prefix}/"), "").replace(&prefix, "what was sent");
        _ = tell.send(match report {
            Ok(report) => ImportNews::Done {
                summary: report.summary(),
                notes: report.notes().iter().map(|it| as_dropped(it)).collect(),
            },
            Err(error) => ImportNews::Failed(as_dropped(&format!("{error:#}"))),
        });
    });
    let lines = stream::unfold(news, async |mut news| {
        news.changed().await.ok()?;
        let line = serde_json::json!(*news.borrow_and_update()).to_string() + "\n";
        Some((Ok::<_, Infallible>(line), news))
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

async fn receive(mut files: Multipart, folder: &Path) -> Result<(), ApiError> {
    while let Some(mut part) = files.next_field().await? {
        let name = PathBuf::from(part.file_name().unwrap_or_default());
        let unusable = |cause: &str| ApiError::new(Code::BadRequest, format_args!("{}: {cause}", name.display()));
        if name.file_name().is_none() || !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(unusable("each part needs a file name, which stays inside its folder"));
        }
        let path = folder.join(&name);
        let create = async {
            tokio::fs::create_dir_all(path.parent().unwrap_or(folder)).await?;
            tokio::fs::File::create_new(&path).await
        };
        let mut file = create.await.map_err(|error| unusable(&error.to_string()))?;
        while let Some(bytes) = part.chunk().await? {
            file.write_all(&bytes).await.map_err(Error::from)?;
        }
        file.flush().await.map_err(Error::from)?;
    }
    Ok(())
}
