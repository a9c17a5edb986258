/// The `N` likeliest of what it is offered, the likeliest first.
pub struct Likeliest<T, const N: usize>(pub Vec<(T, f32)>);

impl<T: PartialEq, const N: usize> Likeliest<T, N> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn only(item: T) -> Self {
        Self(vec![(item, 1.0)])
    }

    /// An item that is there already stays as it is.
    pub fn offer(&mut self, item: T, likelihood: f32) {
        if self.0.iter().all(|(other, _)| *other != item) {
            let place = self.0.partition_point(|(_, other)| *other >= likelihood);
            self.0.insert(place, (item, likelihood));
            self.0.truncate(N);
        }
    }

    /// Drops what has under this share of the best's likelihood, and scales the best's to 1.
    pub fn prune(&mut self, share: f32) {
        let Some(&(_, best)) = self.0.first() else { return };
        self.0.retain_mut(|(_, likelihood)| {
            *likelihood /= best;
            *likelihood >= share
        });
    }
}
