use js_sys::{Array, JSON};
use leptos::prelude::*;
use sayso_campaign::Campaign;
use sayso_campaign::wire::Progress;
use wasm_bindgen::prelude::*;

use crate::api;
use crate::route::Route;
use crate::texts::{t, t_with};
use crate::widgets::{Heading, Icon, Waveform};

/// Three words, as a waveform might show them.
fn ornament() -> Vec<u8> {
    const WORD: [u8; 17] = [0, 0, 18, 70, 160, 235, 255, 205, 220, 150, 96, 48, 74, 30, 10, 0, 0];
    [2, 4, 3].into_iter().flat_map(|quarters| WORD.map(|height| height / 4 * quarters)).collect()
}

#[wasm_bindgen]
extern "C" {
    type DisplayNames;

    #[wasm_bindgen(constructor, catch, js_namespace = Intl)]
    fn new(languages: &Array, options: &JsValue) -> Result<DisplayNames, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn of(this: &DisplayNames, tag: &str) -> Result<String, JsValue>;
}

/// In the page's language, if the browser knows it.
fn name_of(language: &str) -> Result<String, JsValue> {
    let own = document().document_element().and_then(|page| page.get_attribute("lang")).unwrap_or_default();
    DisplayNames::new(&Array::of1(&own.into()), &JSON::parse(r#"{"type": "language"}"#)?)?.of(language)
}

#[component]
fn CampaignHero(campaign: Campaign, progress: Progress) -> impl IntoView {
    let Progress { speakers, clips, .. } = progress;
    let goal = campaign.words.iter().fold(0u32, |sum, word| sum.saturating_add(word.goal));
    let language = name_of(&campaign.language).unwrap_or(campaign.language.clone());
    view! {
        <p class="tag">{t_with("home.campaign.language", &[("language", &language)])}</p>
        <div lang=campaign.language dir=campaign.direction.name()>
            <Heading text=campaign.title />
            <p class="lead">{campaign.description}</p>
        </div>
        <label class="collected">
            <progress value=clips max=goal.max(1)></progress>
            {t_with("home.campaign.progress", &[("speakers", &speakers), ("clips", &clips), ("goal", &goal)])}
        </label>
    }
}

#[component]
pub fn Home() -> impl IntoView {
    let own = RwSignal::new(None::<(Campaign, Progress)>);
    leptos::task::spawn_local(async move { _ = api::own_campaign().await.map(|found| own.try_set(Some(found))) });
    let hero = move || match own.get() {
        Some((campaign, progress)) => view! { <CampaignHero campaign progress /> }.into_any(),
        None => view! {
            <Heading text=t("home.title") />
            <p class="lead">{t("home.lead")}</p>
        }
        .into_any(),
    };
    let listen = Signal::derive(move || match &*own.read() {
        None => t("home.listen"),
        Some((_, Progress { has_words: false, .. })) => t("home.listen.english"),
        Some((campaign, _)) => {
            let word = campaign.words.iter().find(|word| !word.distractor).unwrap_or(&campaign.words[0]);
            t_with("home.listen.campaign", &[("word", &word.prompt)])
        }
    });
    let way_in = move |href: String, icon, [title, text, action]: [&str; 3]| {
        let text = if text == "home.listen" { listen } else { t(text).into() };
        view! {
            <a class="card way-in" href=href>
                <span class="badge">
                    <Icon name=icon />
                </span>
                <h2>{t(title)}</h2>
                <p>{text}</p>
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
            {hero}
        </section>
        <div class="ways-in">
            {way_in(
                Route::Contribute.href().into(),
                "mic",
                ["nav.contribute", "home.contribute", "home.contribute.action"],
            )} {way_in(Route::Listen.href().into(), "logo", ["nav.listen", "home.listen", "home.listen.action"])}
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
