//! Listen's game: steer a firefly to the stars. It drifts slowly, since a word takes a second to say.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub const COLUMNS: u8 = 7;
pub const ROWS: u8 = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub column: u8,
    pub row: u8,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub firefly: Cell,
    pub star: Cell,
    pub stars_caught: u32,
    is_moving: bool,
    /// Columns and rows per move.
    heading: (i8, i8),
    /// It has just moved on command, so it sits out the next tick.
    rests: bool,
    random: Xoshiro256PlusPlus,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        Self {
            firefly: Cell { column: 3, row: 2 },
            star: Cell { column: 1, row: 2 },
            stars_caught: 0,
            is_moving: false,
            heading: (1, 0),
            rests: false,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    pub fn hear(&mut self, word: &str) {
        self.heading = match word {
            "up" => (0, -1),
            "down" => (0, 1),
            "left" => (-1, 0),
            "right" => (1, 0),
            "go" => self.heading,
            "stop" => return self.is_moving = false,
            _ => return,
        };
        (self.is_moving, self.rests) = (true, true);
        self.advance();
    }

    pub fn tick(&mut self) {
        if !std::mem::take(&mut self.rests) && self.is_moving {
            self.advance();
        }
    }

    fn advance(&mut self) {
        let column = self.firefly.column.saturating_add_signed(self.heading.0).min(COLUMNS - 1);
        let row = self.firefly.row.saturating_add_signed(self.heading.1).min(ROWS - 1);
        self.firefly = Cell { column, row };
        self.stars_caught += u32::from(self.star == self.firefly);
        while self.star == self.firefly {
            self.star = Cell { column: self.random.random_range(0..COLUMNS), row: self.random.random_range(0..ROWS) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_drifts_until_told_to_stop_and_goes_on_the_same_way() {
        let mut game = Game::new(0);
        game.hear("right");
        (0..2).for_each(|_| game.tick());
        game.hear("stop");
        game.tick();
        assert_eq!(game.firefly, Cell { column: 5, row: 2 });
        game.hear("go");
        (0..9).for_each(|_| game.tick());
        assert_eq!(game.firefly, Cell { column: COLUMNS - 1, row: 2 });
    }

    #[test]
    fn a_caught_star_counts_once_and_moves_elsewhere() {
        let mut game = Game::new(0);
        ["left", "yes", "left"].into_iter().for_each(|word| game.hear(word));
        assert_eq!(game.stars_caught, 1);
        assert_ne!(game.star, game.firefly);
    }
}
