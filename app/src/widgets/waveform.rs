use std::fmt::Write;

use leptos::prelude::*;

/// `bars` are heights, where 255 is the full one.
#[component]
pub fn Waveform(#[prop(into)] bars: Signal<Vec<u8>>) -> impl IntoView {
    let path = move || {
        let mut path = String::new();
        for (index, height) in bars.read().iter().map(|&height| height.max(6)).enumerate() {
            _ = write!(path, "M{index}.5 {}v{height}", (256 - u16::from(height)) / 2);
        }
        path
    };
    let view_box = move || format!("0 0 {} 256", bars.read().len());
    view! {
        <svg class="waveform" viewBox=view_box preserveAspectRatio="none" aria-hidden="true">
            <path d=path />
        </svg>
    }
}
