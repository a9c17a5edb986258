use leptos::prelude::*;

use super::Desk;
use super::start_over::StartOver;
use super::unsupported::WayOut;
use crate::browser::Support;
use crate::texts::{t, t_count};
use crate::widgets::{Button, Heading, Icon, Problem};

#[component]
pub fn Consent(desk: Desk) -> impl IntoView {
    let campaign = desk.campaign.get_untracked();
    let is_returning = desk.sitting.read_untracked().agreement.is_some() && !desk.has_a_newcomer();
    let has_server = desk.has_server.get_untracked();
    let minutes = campaign.timings.time_for(campaign.prompts()).as_secs().div_ceil(60) as usize;
    let (language, direction) = (campaign.language.clone(), campaign.direction.name());
    let storage = match (has_server, campaign.shared_devices) {
        (false, _) => "consent.storage",
        (_, true) => "consent.cookie",
        _ => "consent.cookies",
    };
    let notice = |text| {
        view! {
            <p class="notice warning">
                <Icon name="alert" />
                <span>{t(text)}</span>
            </p>
        }
    };
    let fact = |icon, text: String| {
        view! {
            <li>
                <Icon name=icon />
                {text}
            </li>
        }
    };
    view! {
        <div class="intro" lang=language.clone() dir=direction>
            <Heading text=campaign.title.clone() />
            <p class="lead">{campaign.description.clone()}</p>
        </div>
        {(Support::detect() == Support::InApp).then(|| (notice("consent.in_app"), WayOut()))}
        {is_returning.then(|| (notice("consent.again"), view! { <StartOver desk /> }))}
        <ul class="facts">
            {fact("mic", t_count("consent.prompts", campaign.prompts()))}
            {fact("clock", t_count("consent.minutes", minutes))}
            {fact("device", t(if has_server { "consent.local" } else { "consent.no_server" }))}
        </ul>
        <section class="card">
            <h2>{t("consent.terms")}</h2>
            <ul class="terms" lang=language dir=direction>
                {campaign.consent.lines().map(|term| view! { <li>{term.to_owned()}</li> }).collect_view()}
            </ul>
            <p class="small">{t(storage)}</p>
            <Contact desk />
        </section>

        <div class="actions">
            <Problem text=desk.problem />
            <Button
                kind="primary"
                text=t("consent.agree")
                disabled=desk.is_busy
                press=move || desk.attempt(desk.agree())
            />
        </div>
    }
}

#[component]
pub fn Contact(desk: Desk) -> impl IntoView {
    let contact = Some(desk.campaign.read_untracked().contact.clone()).filter(|contact| !contact.is_empty());
    contact.map(|contact| view! { <p class="small">{t("consent.contact")} " " <bdi>{contact}</bdi></p> })
}
