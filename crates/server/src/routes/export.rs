use std::io::{self, BufWriter};

use axum::Json;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use sayso_campaign::wire::Code;
use sayso_campaign::wire::admin::ExportPreview;
use sayso_corpus::export::Options;
use tokio_util::io::{ReaderStream, SyncIoBridge};

use crate::App;
use crate::error::{ApiError, Checked};

const BUFFER: usize = 256 << 10;

pub async fn preview(
    State(app): State<App>,
    options: Checked<Query<Options>>,
) -> Result<Json<ExportPreview>, ApiError> {
    Ok(Json(app.corpus.preview(&app.campaign, **options).await?))
}

pub async fn download(State(app): State<App>, options: Checked<Query<Options>>) -> Result<Response, ApiError> {
    let dataset = app.corpus.dataset(&app.campaign, **options).await?;
    if let summary = dataset.summary()
        && summary.clips == 0
    {
        let cause = format!("this dataset would have no clips; {} wait for review", summary.verdicts.waiting);
        return Err(ApiError::new(Code::NotFound, cause));
    }
    let (writer, reader) = tokio::io::duplex(BUFFER);
    let writer = BufWriter::with_capacity(BUFFER, SyncIoBridge::new(writer));
    let writing = tokio::task::spawn_blocking(|| dataset.write_archive("sayso-dataset", writer));
    // A failure breaks the connection, so that half an archive is not taken for a whole one.
    let ending = stream::once(writing).filter_map(async |outcome| {
        let error = match outcome.map_err(Into::into).flatten() {
            Ok(summary) => {
                summary
                    .lost
                    .iter()
                    .for_each(|path| tracing::error!(path, "a download left out missing or damaged audio"));
                return None;
            }
            Err(error) => error.to_string(),
        };
        tracing::error!(error, "a download failed");
        Some(Err(io::Error::other(error)))
    });
    let headers =
        [(CONTENT_TYPE, "application/zip"), (CONTENT_DISPOSITION, "attachment; filename=\"sayso-dataset.zip\"")];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(reader, BUFFER).chain(ending))).into_response())
}
