use leptos::prelude::*;

use super::engine::Detection;
use super::hearing::Heard;
use crate::texts::t;

#[component]
pub fn History(heard: Heard) -> impl IntoView {
    view! {
        <section class="card history">
            <h2 id="history">{t("listen.history")}</h2>
            <Show when=move || heard.read().is_empty()>
                <p class="small">{t("listen.nothing_yet")}</p>
            </Show>
            <div class="scroll" role="log" aria-labelledby="history" tabindex="0">
                <ol class="detections">
                    <For each=move || heard.get() key=|(number, _)| *number let((_, detection))>
                        <DetectionRow detection />
                    </For>
                </ol>
            </div>
        </section>
    }
}

#[component]
pub fn DetectionRow(detection: Detection) -> impl IntoView {
    let percent = format!("{}%", (detection.score * 100.0).round() as u8);
    view! {
        <li>
            <span class="small">{clock(detection.time_ms)}</span>
            <strong>
                <bdi>{detection.word}</bdi>
            </strong>
            <div class="meter" aria-hidden="true">
                <div style:width=percent.clone()></div>
            </div>
            <span class="small">{percent}</span>
        </li>
    }
}

pub fn clock(milliseconds: f64) -> String {
    let tenths = (milliseconds / 100.0) as u32;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}
