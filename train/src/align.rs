//! Forced alignment: the best way to say a known sequence of sounds in the time that a clip has.

/// One place on the way. Each lasts a tick or more, unless it may be skipped.
pub struct State {
    pub token: usize,
    pub is_optional: bool,
}

/// Takes a row of log-probabilities for each tick. Gives each tick's state, or `None` if the ticks are too few.
pub fn align(rows: &[&[f32]], states: &[State]) -> Option<Vec<usize>> {
    // Place 0 is before the first state.
    let mut best = vec![f32::NEG_INFINITY; states.len() + 1];
    best[0] = 0.0;
    let mut moves = vec![0_u8; rows.len() * states.len()];
    for (row, moves) in rows.iter().zip(moves.chunks_mut(states.len())) {
        for (place, state) in states.iter().enumerate().rev() {
            let furthest = 1 + usize::from(place > 0 && states[place - 1].is_optional);
            let by = (0..=furthest).max_by(|a, b| best[place + 1 - a].total_cmp(&best[place + 1 - b]))?;
            best[place + 1] = best[place + 1 - by] + row[state.token];
            moves[place] = by as u8;
        }
        best[0] = f32::NEG_INFINITY;
    }
    let skips_the_last = states.last()?.is_optional && best[states.len() - 1] > best[states.len()];
    let mut after = Some(states.len() - usize::from(skips_the_last)).filter(|&after| best[after].is_finite())?;
    let mut path = vec![0; rows.len()];
    for (state, moves) in path.iter_mut().zip(moves.chunks(states.len())).rev() {
        *state = after - 1;
        after -= usize::from(moves[*state]);
    }
    Some(path)
}
