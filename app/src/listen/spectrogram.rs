use leptos::prelude::window;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

/// As many as the recognizer's front end makes.
const BANDS: usize = 40;
/// Four seconds.
const FRAMES: usize = 400;
/// The log-mel values that are drawn as nothing and as full colour.
const FAINTEST: f32 = -8.0;
const STRONGEST: f32 = 3.0;

/// Draws what the model hears, in the canvas's text colour.
pub struct Spectrogram {
    context: CanvasRenderingContext2d,
    canvas: HtmlCanvasElement,
    pixels: Vec<u8>,
}

impl Spectrogram {
    pub fn on(canvas: &HtmlCanvasElement) -> Option<Self> {
        canvas.set_width(FRAMES as u32);
        canvas.set_height(BANDS as u32);
        let context = canvas.get_context("2d").ok()??.unchecked_into();
        Some(Self { context, canvas: canvas.clone(), pixels: vec![0; FRAMES * BANDS * 4] })
    }

    pub fn draw(&mut self, frames: &[f32]) -> Option<()> {
        let fresh = &frames[frames.len().saturating_sub(FRAMES * BANDS)..];
        let shift = fresh.len() / BANDS * 4;
        for (row, band) in self.pixels.chunks_mut(FRAMES * 4).zip((0..BANDS).rev()) {
            row.copy_within(shift.., 0);
            for (pixel, frame) in row[FRAMES * 4 - shift..].chunks_mut(4).zip(fresh.chunks(BANDS)) {
                pixel[3] = (255.0 * (frame[band] - FAINTEST) / (STRONGEST - FAINTEST)) as u8;
            }
        }
        let shape = ImageData::new_with_u8_clamped_array(Clamped(&self.pixels), FRAMES as u32).ok()?;
        self.context.put_image_data(&shape, 0.0, 0.0).ok()?;
        self.context.set_global_composite_operation("source-in").ok()?;
        self.context
            .set_fill_style_str(&window().get_computed_style(&self.canvas).ok()??.get_property_value("color").ok()?);
        self.context.fill_rect(0.0, 0.0, FRAMES as f64, BANDS as f64);
        Some(())
    }
}
