//! All that training carries from one round to the next, and its checkpoint.

use std::path::Path;

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use mossa_core::table_file::{self, TableFile};
use mossa_core::{Error, Job, Result};

use super::games::Game;
use super::model::Model;
use crate::evaluation::patterns::Patterns;
use crate::evaluation::spread::Spread;
use crate::{Origin, Weights};

const KIND: &str = "othello-training";

pub struct State {
    pub origin: Origin,
    pub spread: Spread,
    pub model: Model,
    /// A running mean of the model, which smooths out the noise of its steps.
    pub mean: Model,
    /// The latest games, oldest first.
    pub games: Vec<Game>,
}

impl State {
    /// The state that is saved at `path`, or else the first one on the way to `target`.
    pub fn open(path: &Path, target: Origin, job: &Job) -> Result<Self> {
        let Origin { size, seed, .. } = target;
        let model = || {
            let refusal = || Error::Invalid(format!("weights are for 8×8 or 6×6, not {size}"));
            Model::new(size, Patterns::new(size).ok_or_else(refusal)?, seed)
        };
        let (origin, spread) = (Origin { games: 0, ..target }, Spread::UNFITTED);
        let mut state = Self { origin, spread, model: model()?, mean: model()?, games: Vec::new() };
        if path.exists() {
            state.restore(&TableFile::read(path, job)?, path)?;
        }
        Ok(state)
    }

    fn restore(&mut self, file: &TableFile, path: &Path) -> Result<()> {
        let path = path.display();
        let refusal = || Error::Table(format!("{path} is not a checkpoint of Othello training"));
        let origin @ Origin { size, seed, .. } =
            Origin::parse(file.description(), KIND).ok_or_else(refusal)?;
        if (size, seed) != (self.origin.size, self.origin.seed) {
            return Err(Error::Invalid(format!(
                "{path} is for {size} with seed {seed}; ask for those, or choose another name"
            )));
        }
        let (spread, mut rest) = file.split_at_checked(size_of::<Spread>()).ok_or_else(refusal)?;
        for model in [&mut self.model, &mut self.mean] {
            let bytes: &mut [u8] = cast_slice_mut(&mut model.numbers);
            bytes.copy_from_slice(rest.split_off(..bytes.len()).ok_or_else(refusal)?);
        }
        self.games = rest.chunks_exact(size_of::<Game>()).map(pod_read_unaligned).collect();
        (self.origin, self.spread) = (origin, pod_read_unaligned(spread));
        Ok(())
    }

    pub fn save(&self, path: &Path, job: &Job) -> Result<()> {
        let (model, mean) = (cast_slice(&self.model.numbers), cast_slice(&self.mean.numbers));
        let payload = [bytes_of(&self.spread), model, mean, cast_slice(&self.games)].concat();
        table_file::write(path, &self.origin.describe(KIND), &payload, job).map(drop)
    }

    pub fn weights(&self) -> Result<Weights> {
        self.mean.weights(self.origin, self.spread)
    }
}
