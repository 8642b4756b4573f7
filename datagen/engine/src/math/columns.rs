//! Changes to the order and the choice of bodies, for each of the arrays that follow them. An array
//! that few scenes need is empty until one does, and then stays so under these changes.

/// Adds a value to an array that is in use.
pub(crate) fn extend_optional<T>(values: &mut Vec<T>, value: T) {
    if !values.is_empty() {
        values.push(value);
    }
}

pub(crate) fn picked<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    if values.is_empty() {
        return Vec::new();
    }
    indices.iter().map(|&index| values[index as usize]).collect()
}

/// Puts the value at `order[index]` at each index. It follows the cycles, to need no second array.
pub(crate) fn rearrange<T: Copy>(values: &mut [T], order: &[u32]) {
    let mut is_done = vec![false; values.len()];
    for start in 0..values.len() {
        let (first, mut index) = (values[start], start);
        while !std::mem::replace(&mut is_done[index], true) {
            let source = order[index] as usize;
            values[index] = if source == start { first } else { values[source] };
            index = source;
        }
    }
}

pub(crate) fn retain<T>(values: &mut Vec<T>, stays: &[bool]) {
    let mut stays = stays.iter();
    values.retain(|_| stays.next() == Some(&true));
}

/// The new index of each body, after some have gone or all have been sorted.
pub(crate) struct Renumbering(Vec<u32>);

impl Renumbering {
    const GONE: u32 = u32::MAX;

    pub fn retaining(stays: &[bool]) -> Self {
        let place = |kept: &mut u32, &stays: &bool| {
            *kept += u32::from(stays);
            Some(if stays { *kept - 1 } else { Self::GONE })
        };
        Self(stays.iter().scan(0, place).collect())
    }

    /// The body at `order[index]` goes to each index.
    pub fn sorting(order: &[u32]) -> Self {
        let mut places = vec![0; order.len()];
        (0..).zip(order).for_each(|(place, &index)| places[index as usize] = place);
        Self(places)
    }

    pub fn of(&self, index: u32) -> Option<u32> {
        Some(self.0[index as usize]).filter(|&place| place != Self::GONE)
    }
}
