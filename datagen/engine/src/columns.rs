//! Changes to the order and the choice of bodies, for each of the arrays that follow them.

pub(crate) fn picked<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| values[index as usize]).collect()
}

/// Puts the value at `order[index]` at each index. It follows the cycles, to need no second array.
pub(crate) fn rearrange<T: Copy>(values: &mut [T], order: &[u32]) {
    let mut is_done = vec![false; order.len()];
    for start in 0..order.len() {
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
