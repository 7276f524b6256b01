//! Random numbers that make a build reproducible.

/// A seeded source of random numbers, SplitMix64. It is not fit for cryptography.
///
/// Every method gives the same results for the same seed on every machine and in every release.
///
/// ```
/// use passmill_api::util::Random;
///
/// let mut random = Random::new(7).derive("main");
/// assert!(random.below(6) < 6);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random {
    state: u64,
}

impl Random {
    /// The sequence for `seed`.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// Another sequence, picked by this one's state and by `key`.
    ///
    /// With a function's name as the key, what a pass does to it depends neither on other
    /// functions nor on the order in which threads get to them.
    #[must_use]
    pub fn derive(&self, key: impl AsRef<[u8]>) -> Self {
        let mix = |state: u64, &byte: &u8| Self::new(state ^ u64::from(byte)).next_u64();
        Self::new(key.as_ref().iter().fold(self.clone().next_u64(), mix))
    }

    /// The next 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ (bits >> 31)
    }

    /// A number below `limit`, each as likely as any other.
    ///
    /// # Panics
    ///
    /// If `limit` is zero.
    #[track_caller]
    pub fn below(&mut self, limit: u64) -> u64 {
        assert!(limit > 0, "no number is below zero");
        // Without the lowest draws, the rest divide evenly among the results.
        let surplus = limit.wrapping_neg() % limit;
        loop {
            let draw = self.next_u64();
            if draw >= surplus {
                return draw % limit;
            }
        }
    }

    /// True with this probability, from 0 to 1.
    pub fn chance(&mut self, probability: f64) -> bool {
        const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
        (self.below(STEPS) as f64) < probability * STEPS as f64
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Random;

    #[test]
    fn the_sequences_never_change() {
        let mut random = Random::new(1_234_567);
        assert_eq!(random.next_u64(), 6_457_827_717_110_365_317);
        assert_eq!(random.next_u64(), 3_203_168_211_198_807_973);

        let mut random = Random::new(7).derive("main");
        assert_eq!([1000, 6, 1].map(|limit| random.below(limit)), [910, 2, 0]);
        let mut items = [0, 1, 2, 3, 4, 5];
        random.shuffle(&mut items);
        assert_eq!(items, [5, 3, 1, 2, 0, 4]);
        assert_eq!((0..1000).filter(|_| random.chance(0.25)).count(), 253);
        assert!(random.chance(1.0) && !random.chance(0.0));
    }
}
