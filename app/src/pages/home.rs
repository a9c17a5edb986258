use leptos::prelude::*;

use crate::route::Route;
use crate::texts::t;
use crate::widgets::{Heading, Icon, Waveform};

/// Three words, as a waveform might show them.
fn ornament() -> Vec<u8> {
    const WORD: [u8; 17] = [0, 0, 18, 70, 160, 235, 255, 205, 220, 150, 96, 48, 74, 30, 10, 0, 0];
    [2, 4, 3].into_iter().flat_map(|quarters| WORD.map(|height| height / 4 * quarters)).collect()
}

#[component]
pub fn Home() -> impl IntoView {
    let way_in = |href: String, icon, [title, text, action]: [&str; 3]| {
        view! {
            <a class="card way-in" href=href>
                <span class="badge">
                    <Icon name=icon />
                </span>
                <h2>{t(title)}</h2>
                <p>{t(text)}</p>
                <span class="onward">{t(action)} <Icon name="arrow" /></span>
            </a>
        }
    };
    let promise = |icon, [title, text]: [&str; 2]| {
        view! {
            <li>
                <Icon name=icon />
                <h2>{t(title)}</h2>
                <p>{t(text)}</p>
            </li>
        }
    };
    let embed = format!("{}?embed", Route::Listen.href());
    view! {
        <section class="hero">
            <Waveform bars=ornament() />
            <Heading text=t("home.title") />
            <p class="lead">{t("home.lead")}</p>
        </section>
        <div class="ways-in">
            {way_in(Route::Contribute.href().into(), "mic", ["nav.contribute", "home.contribute", "home.contribute.action"])}
            {way_in(Route::Listen.href().into(), "logo", ["nav.listen", "home.listen", "home.listen.action"])}
            {way_in(Route::Teach.href().into(), "star", ["nav.teach", "home.teach", "home.teach.action"])}
            {way_in(embed, "code", ["home.build.title", "home.build", "home.build.action"])}
        </div>
        <ul class="promises">
            {promise("shield", ["home.anonymous.title", "home.anonymous"])}
            {promise("device", ["home.local.title", "home.local"])}
            {promise("redo", ["home.revocable.title", "home.revocable"])}
        </ul>
    }
}
