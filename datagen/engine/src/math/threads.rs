//! Ways to share out work whose result does not depend on the number of threads.

use std::ops::Range;

/// Bodies in a part of a simple loop: fewer are done before another thread could take them over.
const PART: usize = 4096;

/// Runs both, side by side if that is worth it.
#[inline]
pub(crate) fn join_if<A: Send, B: Send>(
    is_worth_it: bool,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_it { rayon::join(one, other) } else { (one(), other()) }
}

/// Calls `work` with matching parts of equally long `columns`, and the index at which they start.
pub(crate) fn in_parts<T: Send, const N: usize>(
    columns: [&mut [T]; N],
    work: impl Fn(usize, [&mut [T]; N]) + Sync,
) {
    fn halve<T: Send, const N: usize>(
        start: usize,
        mut columns: [&mut [T]; N],
        work: &(impl Fn(usize, [&mut [T]; N]) + Sync),
    ) {
        if columns[0].len() <= PART {
            return work(start, columns);
        }
        let half = columns[0].len() / 2;
        let first =
            columns.each_mut().map(|column| column.split_off_mut(..half).unwrap_or_default());
        rayon::join(|| halve(start, first, work), || halve(start + half, columns, work));
    }
    halve(0, columns, &work);
}

/// Finds a value for each part of `range`, and combines them in a fixed order.
pub(crate) fn over_parts<T: Send>(
    range: Range<usize>,
    part: &(impl Fn(Range<usize>) -> T + Sync),
    combine: &(impl Fn(T, T) -> T + Sync),
) -> T {
    if range.len() <= PART {
        return part(range);
    }
    let middle = range.start + range.len() / 2;
    let (one, other) = rayon::join(
        || over_parts(range.start..middle, part, combine),
        || over_parts(middle..range.end, part, combine),
    );
    combine(one, other)
}

/// The indices below `count` that are `wanted`, in order.
pub(crate) fn select(count: usize, wanted: impl Fn(usize) -> bool + Sync) -> Vec<u32> {
    let part = |range: Range<usize>| {
        let mut selected = Vec::new();
        for index in range {
            if wanted(index) {
                selected.push(index as u32);
            }
        }
        selected
    };
    over_parts(0..count, &part, &|mut one, mut other| {
        one.append(&mut other);
        one
    })
}
