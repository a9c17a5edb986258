//! Making and revoking the links of reviewers and invited speakers.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use sayso_campaign::wire::admin::{Link, NewLink, Role};

use super::{Board, counted};
use crate::admin::api;
use crate::widgets::{CopyButton, confirm};

#[component]
pub fn Links(board: Board, role: Role) -> impl IntoView {
    let (title, about, field, action) = match role {
        Role::Invitation => (
            "Invitations",
            "A link is one speaker, on any device and in any sitting. Names go into no export.",
            "Speaker’s name",
            "Invite",
        ),
        _ => (
            "Reviewers",
            "Anyone with a reviewer’s link can hear the clips that wait.",
            "Reviewer’s name",
            "Make a link",
        ),
    };
    let (links, name, made) =
        (RwSignal::new(Vec::new()), RwSignal::new(String::new()), RwSignal::new(None::<(String, String)>));
    board.watch(links, move || async move {
        Ok(api::links().await?.into_iter().filter(|link| link.role == role).collect())
    });
    let make = move |event: SubmitEvent| {
        event.prevent_default();
        let link = NewLink { role, name: name.get() };
        board.change(async move {
            let token = api::new_link(&link).await?.token;
            made.try_set(Some((link.name, address_of(role, &token))));
            name.try_set(String::new());
            Ok(())
        });
    };
    let new_link = move || {
        let (name, address) = made.get()?;
        Some(view! {
            <div class="made">
                <p>"Send this to " <bdi>{name}</bdi> ". It is shown only now."</p>
                <p class="code">{address.clone()}</p>
                <CopyButton label="unsupported.copy" text=address />
            </div>
        })
    };
    view! {
        <section class="card">
            <h2>{title}</h2>
            <p class="small">{about}</p>
            <form class="inline" on:submit=make>
                <label class="field">
                    <span>{field}</span>
                    <input required maxlength="100" autocomplete="off" dir="auto" bind:value=name />
                </label>
                <button class="button">{action}</button>
            </form>
            <div role="status">{new_link}</div>
            <ul class="items">
                {move || links.get().into_iter().map(|link| view! { <Row board link made /> }).collect_view()}
            </ul>
        </section>
    }
}

fn address_of(role: Role, token: &str) -> String {
    let address = window().location().href().unwrap_or_default();
    format!("{}{}", address.split('#').next().unwrap_or_default(), role.link(token))
}

/// `made` is the name and the address of the link that was made last.
#[component]
fn Reissue(board: Board, id: String, name: String, made: RwSignal<Option<(String, String)>>) -> impl IntoView {
    let label = format!("New link: {name}");
    let reissue = move |_| {
        let (id, name) = (id.clone(), name.clone());
        board.change(async move {
            if confirm(
                &format!("The link that {name} has now will stop working. Their clips stay theirs."),
                "Make a new link",
            )
            .await
            {
                made.try_set(Some((name, address_of(Role::Invitation, &api::reissue(&id).await?.token))));
            }
            Ok(())
        });
    };
    view! {
        <button type="button" class="link" aria-label=label on:click=reissue>
            "New link"
        </button>
    }
}

#[component]
fn Row(board: Board, link: Link, made: RwSignal<Option<(String, String)>>) -> impl IntoView {
    let Link { id, role, name, is_revoked, clips, compared, agreed } = link;
    // A withdrawal erases the name, and ends the invitation for good.
    let reissue = (role == Role::Invitation && !name.is_empty()).then(|| (id.clone(), name.clone()));
    let name = if name.is_empty() { "(no name)".into() } else { name };
    let (to_revoke, question) =
        (id.clone(), format!("Send the {} that {name} answered back to review?", counted(clips, "clip")));
    let warning = format!("Revoke the link of {name}? It stops working for good.");
    let revoke = move |_| {
        let id = to_revoke.clone();
        board.ask_and_change(warning.clone(), "Revoke", async move { api::revoke(&id).await });
    };
    let discard = move |_| {
        let id = id.clone();
        board.ask_and_change(question.clone(), "Discard answers", async move { api::discard_answers(&id).await });
    };
    view! {
        <li>
            <div class="about">
                <strong dir="auto">{name.clone()}</strong>
                <span class="small">{counted(clips, "clip")}</span>
                {(100 * agreed)
                    .checked_div(compared)
                    .map(|percent| {
                        view! { <span class="small">{format!("agrees with others: {percent}% of {compared}")}</span> }
                    })}
                {is_revoked.then(|| view! { <span class="tag plain">"revoked"</span> })}
            </div>
            {reissue.map(|(id, name)| view! { <Reissue board id name made /> })}
            {(!is_revoked)
                .then(|| {
                    view! {
                        <button type="button" class="link" aria-label=format!("Revoke: {name}") on:click=revoke>
                            "Revoke"
                        </button>
                    }
                })}
            {(is_revoked && role == Role::Reviewer && clips > 0)
                .then(|| {
                    view! {
                        <button type="button" class="link" on:click=discard>
                            "Discard answers"
                        </button>
                    }
                })}
        </li>
    }
}
