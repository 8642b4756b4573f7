//! Cells that hold several numbers: a point, the corners of a polygon, and a path.

use kurbo::{Affine, BezPath};

use super::context::Context;
use super::value::{Bounds, Field};
use crate::formula::Unit;
use crate::sheet::{Cell, Decimals};
use crate::{Diagnostic, curves};

/// The pieces of a text between the spaces that stand outside parentheses, as byte ranges.
fn words(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut words, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if c.is_whitespace() && (depth <= 0 || at == text.len()) {
            words.extend((at > start).then_some(start..at));
            start = at + c.len_utf8();
        }
    }
    words
}

/// The numbers between the spaces of a cell. If only the last has a unit, that counts for all.
pub(super) fn numbers(cell: Cell, field: &Field, context: Context) -> Result<Vec<f64>, Diagnostic> {
    let mut items: Vec<std::ops::Range<usize>> = Vec::new();
    for word in words(cell.text) {
        let text = cell.text[word.clone()].trim_end_matches([',', ';']);
        // In `0 L` the `L` is a variable, but in `0 m` the `m` is the metre even beside a mass `m`.
        let fits = |unit: Unit| {
            unit.dimension == field.dimension || context.variables.find(text).is_none()
        };
        let is_unit = text.starts_with(char::is_alphabetic) && Unit::of(text).is_some_and(fits);
        match items.last_mut() {
            Some(item) if is_unit => item.end = word.start + text.len(),
            _ => items.push(word.start..word.start + text.len()),
        }
    }
    let items: Vec<Cell> = items.into_iter().map(|item| cell.part(&cell.text[item])).collect();
    let unit_of = |item: &Cell| context.sole_unit(*item);
    let unit =
        items.last().and_then(unit_of).filter(|_| items.iter().filter_map(unit_of).count() == 1);
    items
        .iter()
        .map(|item| context.number(item.in_unit(unit.as_ref()), field, Bounds::Any))
        .collect()
}

/// `x y`, or `x,y`.
pub(super) fn point(cell: Cell, field: &Field, context: Context) -> Result<[f64; 2], Diagnostic> {
    let numbers = match cell.text.split_once(',') {
        Some((x, y)) if !cell.text.contains(' ') && !y.contains(',') => {
            let number = |part| context.number(cell.part(part), field, Bounds::Any);
            vec![number(x)?, number(y)?]
        }
        _ => numbers(cell, field, context)?,
    };
    let refusal = |_| cell.error(format!("{} is not a point", cell.quoted()), "write `x y`");
    numbers.try_into().map_err(refusal)
}

/// SVG path data, in which a formula may stand between parentheses.
pub(super) fn path(cell: Cell, field: &Field, context: Context) -> Result<BezPath, Diagnostic> {
    let [times, per] = cell.unit.map_or([1.0; 2], |unit| unit.fraction(context.variables.system));
    let (mut data, mut rest) = (String::new(), cell.text);
    while let Some(start) = rest.find('(') {
        let length = crate::sheet::closing(&rest[start..]).map_or(rest.len() - start, |at| at + 1);
        let formula = cell.part(&rest[start..][..length]).unwrapped();
        let value = context.number(formula, field, Bounds::Any)? * per / times;
        let before = rest[..start].strip_suffix('-');
        let value = Decimals::default().spell(if before.is_some() { -value } else { value });
        data += &format!("{} {value} ", before.unwrap_or(&rest[..start]));
        rest = &rest[start + length..];
    }
    let path = curves::read_path(&(data + rest)).map_err(|problem| cell.refusal(problem))?;
    Ok(Affine::scale(times / per) * path)
}
