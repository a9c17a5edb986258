//! Whose link a tab works for. The cookies are the whole browser's, which may have opened several.

use leptos::prelude::*;
use sayso_campaign::wire::admin::{Role, SignedIn};

use super::api;
use crate::api::Failure;
use crate::route::Route;

/// In session storage, which is the tab's own and outlasts a reload.
const LINK: &str = "sayso_link";

/// The link in the address; or the organiser's, on the dashboard; or the one that the tab had before.
pub async fn for_tab(route: Route) -> Result<Option<SignedIn>, Failure> {
    let token = Route::token();
    if let Some(token) = &token {
        api::sign_in(token.clone()).await?;
    }
    let links = api::signed_in(token.as_deref()).await?;
    let storage = window().session_storage().ok().flatten();
    let earlier = storage.as_ref().and_then(|storage| storage.get_item(LINK).ok()?).filter(|_| token.is_none());
    let found = links.into_iter().find(|found| match route {
        Route::Dashboard => found.role == Role::Organiser,
        _ => earlier.as_ref().is_none_or(|earlier| *earlier == found.link),
    });
    storage.zip(found.as_ref()).map(|(storage, found)| storage.set_item(LINK, &found.link));
    token.inspect(|_| Route::hide_token());
    Ok(found)
}

/// Of every link, and in every tab.
pub async fn sign_out() -> Result<(), Failure> {
    api::sign_out().await?;
    _ = window().session_storage().map(|storage| storage.map(|storage| storage.remove_item(LINK)));
    _ = window().location().reload();
    Ok(())
}
