use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use sayso_campaign::wire::admin::{Link, NewLink, Token};

use crate::App;
use crate::error::{ApiError, Checked};

pub async fn list(State(app): State<App>) -> Result<Json<Vec<Link>>, ApiError> {
    Ok(Json(app.corpus.links().await?))
}

pub async fn create(
    State(app): State<App>,
    link: Checked<Json<NewLink>>,
) -> Result<(StatusCode, Json<Token>), ApiError> {
    Ok((StatusCode::CREATED, Json(Token { token: app.corpus.new_link(link.role, &link.name).await? })))
}

pub async fn reissue(State(app): State<App>, id: Checked<Path<String>>) -> Result<(StatusCode, Json<Token>), ApiError> {
    Ok((StatusCode::CREATED, Json(Token { token: app.corpus.reissue(&id).await? })))
}

pub async fn revoke(State(app): State<App>, id: Checked<Path<String>>) -> Result<StatusCode, ApiError> {
    app.corpus.revoke(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn discard_answers(State(app): State<App>, id: Checked<Path<String>>) -> Result<StatusCode, ApiError> {
    app.corpus.discard_answers(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
