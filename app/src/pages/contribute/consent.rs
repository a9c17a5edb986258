use leptos::prelude::*;
use sayso_visit::{Event, Visit};

use super::facts::EarlierSpeakers;
use super::next_speaker::{LinkName, NextSpeaker};
use super::unsupported::WayOut;
use crate::browser::Support;
use crate::controller::Controller;
use crate::texts::{t, t_count, t_with};
use crate::widgets::{Button, Heading, Icon, Problem};

#[component]
pub fn Consent(visit: Controller) -> impl IntoView {
    let campaign = visit.campaign();
    let (is_returning, has_server, words) =
        visit.peek(|visit| (visit.must_agree_again(), visit.has_server(), visit.words_to_say()));
    let has_a_link = visit.peek(|visit| visit.invitee().is_some());
    let takes = words.iter().map(|word| usize::from(word.takes)).sum();
    let minutes = campaign.timings.time_for(takes).as_secs().div_ceil(60) as usize;
    let consent_version = campaign.consent_version.clone();
    let agree = move || {
        let now = (js_sys::Date::now() / 1000.0) as u32;
        visit.press(Event::Agree { consent_version: consent_version.clone(), now });
    };
    let (language, direction) = (campaign.language.clone(), campaign.prompt_direction().name());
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
        <LinkName visit />
        {has_a_link
            .then(|| view! { <Button text=t("invitation.not_you") press=move || visit.press(Event::DropLink) /> })}
        {is_returning.then(|| (notice("consent.again"), view! { <NextSpeaker visit /> }))}
        <EarlierSpeakers visit />
        <ul class="facts">
            {fact("mic", t_count("consent.prompts", words.len()))}
            {(takes > words.len()).then(|| fact("redo", t_count("consent.takes", takes)))}
            {fact("clock", t_count("consent.minutes", minutes))}
            {fact("device", t(if has_server { "consent.local" } else { "consent.no_server" }))}
        </ul>
        <section class="card">
            <h2>{t("consent.terms")}</h2>
            <ul class="terms" lang=language dir=direction>
                {campaign.consent.lines().map(|term| view! { <li>{term.to_owned()}</li> }).collect_view()}
            </ul>
            <p class="small">{t_with("consent.licence", &[("licence", &campaign.licence)])}</p>
            <p class="small">{t(storage)}</p>
            <Contact visit />
        </section>

        <div class="actions">
            <Problem text=visit.notice() />
            <Button
                kind="primary"
                text=t("consent.agree")
                disabled=Signal::derive(move || visit.with(Visit::is_agreeing))
                press=agree
            />
        </div>
    }
}

#[component]
pub fn Contact(visit: Controller) -> impl IntoView {
    let contact = visit.peek(|visit| Some(visit.campaign()?.contact.clone())).filter(|contact| !contact.is_empty());
    contact.map(|contact| view! { <p class="small">{t("consent.contact")} " " <bdi>{contact}</bdi></p> })
}
