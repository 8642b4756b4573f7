//! The threads of a program, and many small jobs shared among them.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::Interruption;

#[derive(clap::Args)]
pub struct Threads {
    /// Use this many threads; the output is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn start(&self) -> anyhow::Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        Ok(pool.use_current_thread().build_global()?)
    }
}

/// Does the jobs in order, one at a time on each thread, until all are done or Ctrl-C comes. A thread
/// with no job left helps with the others'.
pub fn run_jobs<T: Sync, R: Send>(
    jobs: &[T],
    interruption: &Interruption,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take =
        || jobs.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !interruption.has_come());
    let done = rayon::broadcast(|_| std::iter::from_fn(take).map(&work).collect::<Vec<R>>());
    done.into_iter().flatten().collect()
}
