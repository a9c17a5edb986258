use std::time::Duration;

use leptos::html::Section;
use leptos::prelude::*;

use super::hearing::Hearing;
use super::live::Switch;
use crate::game::{COLUMNS, Cell, ROWS};
use crate::texts::{t, t_count, t_with};
use crate::widgets::Icon;

const TICK: Duration = Duration::from_millis(1400);

#[component]
pub fn Board(hearing: Hearing, board: NodeRef<Section>) -> impl IntoView {
    let game = hearing.game;
    Effect::new(move || {
        if hearing.is_on()
            && let Ok(ticking) = set_interval_with_handle(move || game.write().tick(), TICK)
        {
            on_cleanup(move || ticking.clear());
        }
    });
    let place = |Cell { column, row }| format!("{column}00% {row}00%");
    let description = move || {
        let say = |Cell { column, row }| t_with("game.cell", &[("column", &(column + 1)), ("row", &(row + 1))]);
        t_with("game.board", &[("firefly", &say(game.read().firefly)), ("star", &say(game.read().star))])
    };
    let caught = Memo::new(move |_| game.read().stars_caught as usize);
    view! {
        <section class="card game" node_ref=board>
            <div class="ends">
                <h2>{t("game.title")}</h2>
                <span class="tag" role="status">
                    {move || t_count("game.stars", caught.get())}
                </span>
            </div>
            <p class="small">{t("game.help")}</p>
            <div class="board" role="img" dir="ltr" aria-label=description style:--columns=COLUMNS.to_string() style:--rows=ROWS.to_string()>
                <div class="piece star" style:translate=move || place(game.read().star)>
                    <Icon name="star" />
                </div>
                <div class="piece firefly" style:translate=move || place(game.read().firefly)></div>
            </div>
            <Switch hearing texts=["game.start", "game.stop"] />
        </section>
    }
}
