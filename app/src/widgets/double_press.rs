//! The second half of a double press must not land on a control that the first half brought up.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// No one reads what has appeared, and decides, in less.
const DOUBLE_MS: f64 = 350.0;
/// How far a finger strays between two taps.
const SAME_SPOT_PX: i32 = 30;

/// From now on, and on every screen.
pub fn ignore_double_clicks() {
    let mut last = (f64::MIN, 0, 0);
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let listener = EventListener::new_with_options(&window(), "click", options, move |event| {
        let click: &MouseEvent = event.unchecked_ref();
        let (time, x, y) = std::mem::replace(&mut last, (click.time_stamp(), click.client_x(), click.client_y()));
        // Browsers count a mouse's clicks, but not all of them count taps.
        let is_tap = js_sys::Reflect::get(click, &"pointerType".into()).is_ok_and(|kind| kind == "touch");
        let is_second_tap =
            is_tap && last.0 - time < DOUBLE_MS && (last.1 - x).abs().max((last.2 - y).abs()) < SAME_SPOT_PX;
        let control =
            click.target().and_then(|target| target.dyn_ref::<Element>()?.closest("a, button, label").ok()?);
        if control.is_some() && (click.detail() > 1 || is_second_tap) {
            click.prevent_default();
            click.stop_immediate_propagation();
        }
    });
    listener.forget();
}

/// For keys that act at once, such as a reviewer's.
#[derive(Clone, Copy, Default)]
pub struct KeyPresses(StoredValue<(String, f64)>);

impl KeyPresses {
    /// Whether the key is held down, or was pressed a moment ago too.
    pub fn is_double(self, press: &KeyboardEvent) -> bool {
        let (key, time) = std::mem::replace(&mut *self.0.write_value(), (press.key(), press.time_stamp()));
        press.repeat() || (key == press.key() && press.time_stamp() - time < DOUBLE_MS)
    }
}
