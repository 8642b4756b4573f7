//! Ways to share out work whose result does not depend on the number of threads.

use std::ops::Range;

/// Bodies in a part of a simple loop: fewer are done before another thread could take them over.
pub(crate) const PART: usize = 4096;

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
    over_stretches(range, PART, part, combine)
}

fn over_stretches<T: Send>(
    range: Range<usize>,
    length: usize,
    part: &(impl Fn(Range<usize>) -> T + Sync),
    combine: &(impl Fn(T, T) -> T + Sync),
) -> T {
    if range.len() <= length {
        return part(range);
    }
    let middle = range.start + range.len() / 2;
    let (one, other) = rayon::join(
        || over_stretches(range.start..middle, length, part, combine),
        || over_stretches(middle..range.end, length, part, combine),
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
    in_order(count, PART, part)
}

/// Columns with a value for each body, or with none at all.
pub(crate) trait Columns: Send + Sized {
    fn split(self, middle: usize) -> [Self; 2];
}

impl<T: Send> Columns for &mut [T] {
    fn split(self, middle: usize) -> [Self; 2] {
        self.split_at_mut(middle.min(self.len())).into()
    }
}

impl<A: Columns, B: Columns> Columns for (A, B) {
    fn split(self, middle: usize) -> [Self; 2] {
        let ([a, b], [c, d]) = (self.0.split(middle), self.1.split(middle));
        [(a, c), (b, d)]
    }
}

/// Shares work on the bodies with these rising `indices` among the threads, as [`over_parts`] does
/// for a range. Each part gets its share of the `columns`, and the index at which that starts.
pub(crate) fn over_indices<C: Columns, T: Send>(
    indices: &[u32],
    (start, columns): (usize, C),
    part: &(impl Fn(&[u32], usize, C) -> T + Sync),
    combine: &(impl Fn(T, T) -> T + Sync),
) -> T {
    if indices.len() <= PART / 3 {
        return part(indices, start, columns);
    }
    let (low, high) = indices.split_at(indices.len() / 2);
    let [before, after] = columns.split(high[0] as usize - start);
    let (one, other) = rayon::join(
        || over_indices(low, (start, before), part, combine),
        || over_indices(high, (high[0] as usize, after), part, combine),
    );
    combine(one, other)
}

/// Joins in order what `part` gives for stretches of the numbers below `count`, of up to `length` each.
pub(crate) fn in_order<T: Send>(
    count: usize,
    length: usize,
    part: impl Fn(Range<usize>) -> Vec<T> + Sync,
) -> Vec<T> {
    over_stretches(0..count, length, &part, &|mut one, mut other| {
        one.append(&mut other);
        one
    })
}
