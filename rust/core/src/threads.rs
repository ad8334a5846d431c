//! Threads that belong to one call. There is no pool, so nothing outlives a call or breaks in a fork.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use crate::job::TICK;
use crate::{Job, Stop};

const STACK_BYTES: usize = 8 << 20;
const SPIN: Duration = Duration::from_micros(500);

/// Starts up to `count` threads, as many as the system allows, and says how many that was.
pub(crate) fn spawn<'scope>(
    scope: &'scope Scope<'scope, '_>,
    count: usize,
    work: impl Fn(usize) + Clone + Send + 'scope,
) -> usize {
    let start = |&index: &usize| {
        let work = work.clone();
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        builder.spawn_scoped(scope, move || work(index)).is_ok()
    };
    (0..count).take_while(start).count()
}

impl Job {
    /// Runs `work(worker)` on up to `workers` threads, this one being worker 0, and returns what
    /// each gave, in no fixed order. Fewer may start, so workers must pull their tasks.
    pub fn parallel<T: Send>(&self, workers: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
        if workers <= 1 {
            return vec![work(0)];
        }
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let work = &work;
            spawn(scope, workers - 1, move |index| drop(sender.send(work(index + 1))));
            let mut results = vec![work(0)];
            // The others are usually about to finish, and sleeping would cost more than they take.
            let waiting = Instant::now();
            while results.len() < workers && waiting.elapsed() < SPIN {
                results.extend(receiver.try_recv());
                thread::yield_now();
            }
            loop {
                match receiver.recv_timeout(TICK / 5) {
                    Ok(result) => results.push(result),
                    // The workers see an interrupt for themselves.
                    Err(mpsc::RecvTimeoutError::Timeout) => drop(self.check_interrupt()),
                    Err(mpsc::RecvTimeoutError::Disconnected) => return results,
                }
            }
        })
    }

    /// Shares `tasks` out among the job's threads, checking the job before each.
    pub fn for_each<T>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) + Sync,
    ) -> Result<(), Stop> {
        self.try_for_each(tasks, |task| {
            work(task);
            Ok(())
        })
    }

    /// As [`Self::for_each`], until a task fails. Returns the error of the earliest that did.
    pub fn try_for_each<T, E: From<Stop> + Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let workers = self.threads().min(tasks.size_hint().1.unwrap_or(usize::MAX));
        let tasks = Mutex::new(Some(tasks.enumerate()));
        let next = || tasks.lock().unwrap().as_mut()?.next();
        let failures = self.parallel(workers, |_| {
            while let Some((index, task)) = next() {
                if let Err(error) = self.check().map_err(E::from).and_then(|()| work(task)) {
                    *tasks.lock().unwrap() = None;
                    return Some((index, error));
                }
            }
            None
        });
        failures
            .into_iter()
            .flatten()
            .min_by_key(|failure| failure.0)
            .map_or(Ok(()), |failure| Err(failure.1))
    }

    /// As [`Self::for_each`], for passes that return to the same memory. Each thread has its own
    /// run of the tasks, and then helps from the far end of another's, so most data stays in one cache.
    pub fn for_each_nearby<T: Send>(
        &self,
        tasks: impl Iterator<Item = T>,
        work: impl Fn(T) + Sync,
    ) -> Result<(), Stop> {
        let mut tasks: VecDeque<T> = tasks.collect();
        let (count, workers) = (tasks.len(), self.threads().min(tasks.len()).max(1));
        let runs: Vec<_> = (0..workers)
            .rev()
            .map(|worker| Mutex::new(tasks.split_off(count * worker / workers)))
            .collect();
        let verdicts = self.parallel(workers, |worker| {
            let own = || runs[worker].lock().unwrap().pop_front();
            let others = || runs.iter().find_map(|run| run.lock().unwrap().pop_back());
            while let Some(task) = own().or_else(others) {
                self.check()?;
                work(task);
            }
            Ok(())
        });
        verdicts.into_iter().collect()
    }
}
