//! The choices that make one round differ from the next.

use fastrand::Rng;

/// No setting suits all levels, and trying many is worth more than finding the best one.
pub struct Dice {
    random: Rng,
    /// Whether to take the first of all options, which is the likeliest to do.
    pub is_loaded: bool,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), is_loaded: seed == 0 }
    }

    pub fn pick<T: Copy, const COUNT: usize>(&mut self, options: [T; COUNT]) -> T {
        options[if self.is_loaded { 0 } else { self.random.u32(..COUNT as u32) as usize }]
    }

    pub fn seed(&mut self) -> u64 {
        self.random.u64(..)
    }
}
