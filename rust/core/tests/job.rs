use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use mossa_core::{Error, InOrder, Job, Limit, Stop, memory};

fn until_stopped(job: &Job) -> Stop {
    let mut meter = job.meter(100);
    loop {
        if let Err(stop) = meter.add(1) {
            return stop;
        }
    }
}

#[test]
fn a_node_limit_is_met_exactly() {
    let job = Job::new(Limit { nodes: Some(1234), ..Limit::default() }, 1);
    assert_eq!(until_stopped(&job), Stop::Limit);
    assert_eq!(job.nodes(), 1234);
}

#[test]
fn the_watcher_stops_every_thread() {
    let job = Job::watched(Limit::default(), Some(3), |_| Err(Stop::Interrupted));
    assert_eq!(job.parallel(3, |_| until_stopped(&job)), [Stop::Interrupted; 3]);
    let job = Job::watched(Limit::default(), Some(3), |_| Err(Stop::Interrupted));
    let outcome = job.batch(9, |_, part| until_stopped(part), |_| panic!("nothing finished"));
    assert_eq!(outcome, Err(Stop::Interrupted));
}

#[test]
fn a_batch_keeps_its_order_and_limits_each_input() {
    let job = Job::new(Limit { nodes: Some(50_000), ..Limit::default() }, 3);
    let mut results = vec![];
    let solve = |index, part: &Job| (index, until_stopped(part), part.nodes());
    job.batch(200, solve, |ready| results.extend(ready)).unwrap();
    assert_eq!(results, (0..200).map(|index| (index, Stop::Limit, 50_000)).collect::<Vec<_>>());
}

#[test]
fn a_batch_that_gives_up_can_be_taken_up_again() {
    let (job, mut queue, mut results) = (Job::new(Limit::default(), 3), InOrder::default(), vec![]);
    let tries = AtomicUsize::new(0);
    for gives_up_from in [100, 500, 1000] {
        let waiting: Vec<usize> = queue.missing(1000).collect();
        let solve = |place: usize, _: &Job| {
            tries.fetch_add(1, Relaxed);
            Some(waiting[place])
                .filter(|&index| index != gives_up_from && index < gives_up_from + 9)
        };
        job.as_completed("solving", waiting.len(), solve, |ended| {
            ended.for_each(|(place, result)| queue.insert(waiting[place], result));
        })
        .unwrap();
        results.extend(queue.ready());
        assert_eq!(results, (0..gives_up_from).collect::<Vec<_>>());
    }
    assert!(tries.into_inner() <= 1000 + 2 * 3);
}

#[test]
fn each_task_runs_once() {
    let sum = AtomicUsize::new(0);
    let add = |task| _ = sum.fetch_add(task, Relaxed);
    Job::new(Limit::default(), 4).for_each(1..1001, add).unwrap();
    Job::new(Limit::default(), 3).for_each_nearby(1..1001, add).unwrap();
    assert_eq!(sum.into_inner(), 2 * 500_500);
}

#[test]
fn too_much_memory_is_refused_with_its_size() {
    let job = Job::new(Limit { memory: Some(2_000_000), ..Limit::default() }, 1);
    let refusal = job.require_memory("this", 3.5e9).unwrap_err().to_string();
    assert_eq!(refusal, "this needs 3.5 GB of memory, and the limit is 2.0 MB");
    assert!(matches!(memory::Buffer::<u64>::zeroed(usize::MAX / 16), Err(Error::TooBig(_))));
}
