//! Many inputs side by side. Other threads solve them, while the caller's takes the results.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::vec::Drain;

use crate::job::TICK;
use crate::threads::spawn;
use crate::{Job, Limit, Stop};

impl Job {
    /// Solves inputs `0..count`. Each gets the job's whole limit, except for memory, which is shared
    /// out. `deliver` gets the results on this thread as they end, each with its index.
    ///
    /// No more inputs are started once the job is interrupted, or `solve` has given up with `None`.
    pub fn as_completed<T: Send>(
        &self,
        task: &str,
        count: usize,
        solve: impl Fn(usize, &Job) -> Option<T> + Sync,
        mut deliver: impl FnMut(Drain<(usize, T)>),
    ) -> Result<(), Stop> {
        let mut ended = Vec::new();
        if count == 1 {
            ended.extend(solve(0, self).map(|result| (0, result)));
            deliver(ended.drain(..));
            return self.check_interrupt();
        }
        self.begin(task, Some(count as u64));
        let workers = self.threads().min(count).max(1);
        let share = (workers > 1).then(|| self.memory_allowed() / workers as u64);
        let limit = Limit { memory: share.or(self.limit.memory), ..self.limit };
        let (next, outbox) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let work = || {
            while let index = next.fetch_add(1, Relaxed)
                && index < count
                && self.check_interrupt().is_ok()
            {
                match solve(index, &self.part(limit, self.threads() / workers)) {
                    Some(result) => outbox.lock().unwrap().push((index, result)),
                    None => next.store(count, Relaxed),
                }
            }
        };
        thread::scope(|scope| {
            let (alive, all_gone) = mpsc::channel::<()>();
            let hold_until_done = move |_| {
                let _alive = &alive;
                work();
            };
            if spawn(scope, workers, hold_until_done) == 0 {
                work();
            }
            let mut running = true;
            while running {
                running = all_gone.recv_timeout(TICK / 10) == Err(mpsc::RecvTimeoutError::Timeout);
                // The two vectors take turns, so that neither needs fresh memory.
                std::mem::swap(&mut ended, &mut outbox.lock().unwrap());
                if !ended.is_empty() {
                    self.advance(ended.len() as u64);
                    deliver(ended.drain(..));
                }
                let _ = self.check_interrupt();
            }
        });
        self.check_interrupt()
    }

    /// As [`Self::as_completed`], but in the order of the inputs.
    pub fn batch<T: Send>(
        &self,
        count: usize,
        solve: impl Fn(usize, &Job) -> T + Sync,
        mut deliver: impl FnMut(Vec<T>),
    ) -> Result<(), Stop> {
        // An interrupted search has no result worth keeping.
        let solve =
            |index, part: &Job| Some(solve(index, part)).filter(|_| part.check_interrupt().is_ok());
        let mut queue = InOrder::default();
        self.as_completed("solving", count, solve, |ended| {
            ended.for_each(|(index, result)| queue.insert(index, result));
            let ready: Vec<T> = queue.ready().collect();
            if !ready.is_empty() {
                deliver(ready);
            }
        })
    }
}

/// Holds each result until those before it have come.
pub struct InOrder<T> {
    released: usize,
    held: VecDeque<Option<T>>,
}

impl<T> Default for InOrder<T> {
    fn default() -> Self {
        Self { released: 0, held: VecDeque::new() }
    }
}

impl<T> InOrder<T> {
    pub fn insert(&mut self, index: usize, result: T) {
        let place = index - self.released;
        if place >= self.held.len() {
            self.held.resize_with(place + 1, || None);
        }
        self.held[place] = Some(result);
    }

    /// Lets go of the results that wait for no other.
    pub fn ready(&mut self) -> impl ExactSizeIterator<Item = T> {
        let count = self.held.iter().take_while(|result| result.is_some()).count();
        self.released += count;
        self.held.drain(..count).map(|result| result.expect("it was counted"))
    }

    /// The indices below `count` that have not come yet.
    pub fn missing(&self, count: usize) -> impl Iterator<Item = usize> {
        let is_missing = |place| self.held.get(place).is_none_or(Option::is_none);
        (self.released..count).filter(move |index| is_missing(index - self.released))
    }
}
