//! Setting a campaign up, and changing it, from the dashboard.

use anyhow::Context;
use axum::Json;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use qrcode::QrCode;
use qrcode::render::svg;
use sayso_campaign::draft::settings;
use sayso_campaign::wire::Code;
use sayso_campaign::wire::admin::{SettingsForm, Verdict};
use sayso_corpus::Setup;
use sayso_corpus::import::count;
use serde::Deserialize;

use crate::App;
use crate::error::{ApiError, Checked};

pub const BODY_LIMIT: DefaultBodyLimit = DefaultBodyLimit::max(1 << 20);

#[derive(Deserialize)]
pub struct Stock {
    /// Of the stock texts that a new campaign starts with.
    language: Option<String>,
}

#[derive(Deserialize)]
pub struct Qr {
    text: String,
}

pub async fn show(State(app): State<App>, stock: Checked<Query<Stock>>) -> Result<Json<SettingsForm>, ApiError> {
    let running = app.corpus.setup().await?;
    let is_new = is_new(&app, &running).await?;
    let language = stock.language.as_deref().unwrap_or("en");
    let settings = if is_new { settings::stock(language) } else { settings::of(&running.campaign) };
    Ok(Json(SettingsForm { settings, version: running.version(), is_new, address: app.corpus.address().await? }))
}

/// What saving would do, in sentences.
pub async fn effects(State(app): State<App>, form: Checked<Json<SettingsForm>>) -> Result<Json<Vec<String>>, ApiError> {
    let running = app.corpus.setup().await?;
    let (setup, ignored) = edited(&running, form.into_inner().0)?;
    let [before, after] = app.corpus.try_adopting(&setup).await?;
    let campaign = &setup.campaign;
    let minutes = campaign.timings.time_for(campaign.prompts()).as_secs().div_ceil(60) as usize;
    let (words, first, last) = (campaign.words.len(), &campaign.words[0], &campaign.words[campaign.words.len() - 1]);
    let mut effects = vec![format!(
        "{}, from “\u{2068}{}\u{2069}” to “\u{2068}{}\u{2069}”. A round takes about {}.",
        count(words, "word"),
        first.prompt,
        last.prompt,
        count(minutes, "minute"),
    )];
    effects.extend(ignored.iter().map(|part| format!("Passed over {part}.")));
    if !is_new(&app, &running).await? {
        effects.extend(settings::effects(&running.campaign, campaign));
    }
    let changed = Verdict::ALL.into_iter().filter(|&verdict| before.of(verdict) != after.of(verdict));
    effects
        .extend(changed.map(|it| format!("Clips {}: {} now, {} then.", it.description(), before.of(it), after.of(it))));
    Ok(Json(effects))
}

pub async fn save(State(app): State<App>, form: Checked<Json<SettingsForm>>) -> Result<StatusCode, ApiError> {
    let (setup, _) = edited(&app.corpus.setup().await?, form.into_inner().0)?;
    app.corpus.adopt(&setup).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn file(State(app): State<App>) -> Result<Response, ApiError> {
    let running = app.corpus.setup().await?;
    let file = match running.file() {
        Some(file) => file.to_owned(),
        None => settings::draft(settings::of(&running.campaign), &running.campaign)?.0.finish()?.0,
    };
    let headers = [(CONTENT_TYPE, "application/toml"), (CONTENT_DISPOSITION, "attachment; filename=\"campaign.toml\"")];
    Ok((headers, file).into_response())
}

pub async fn qr_code(query: Checked<Query<Qr>>) -> Result<Response, ApiError> {
    let code = QrCode::new(&query.text).context("the text does not fit in a QR code")?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()).into_response())
}

async fn is_new(app: &App, running: &Setup) -> Result<bool, ApiError> {
    Ok(running.file().is_none() && !app.corpus.has_clips().await?)
}

/// Also gives what was passed over in the words.
fn edited(running: &Setup, form: SettingsForm) -> Result<(Setup, Vec<String>), ApiError> {
    let (draft, ignored) = settings::draft(form.settings, &running.campaign)?;
    let (file, _) = draft.finish()?;
    // A save whose answer was lost may be sent again.
    if form.version != running.version() && running.file() != Some(&file) {
        return Err(ApiError::new(Code::Conflict, "the campaign has been changed elsewhere; load the page again"));
    }
    let mut setup = Setup::from_toml(file).map_err(anyhow::Error::from)?;
    setup.texts.clone_from(&running.texts);
    Ok((setup, ignored))
}
