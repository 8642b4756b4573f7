//! The fast multipole method: cells of bodies act on far cells as a whole, in time linear in the
//! number of bodies.
//!
//! [`order`] builds the tree. The moments of its cells are summed from the leaves up. Then [`walk`]
//! goes down it, gathers each cell's [`far`] field as a [`series`], and leaves the rest to [`near`].
//! An [`audit`] mends the worst errors. Only its [`ErrorScale`] goes from one sum to the next.

mod audit;
mod far;
mod near;
mod order;
mod series;
mod walk;

pub(crate) use audit::ErrorScale;
use far::Shape;
use glam::DVec2;
use order::{Cell, FEWEST_FOR_THREADS, Key};
use rayon::prelude::*;
use series::Moments;

use super::{Field, Sum};
use crate::math::{Aabb, join_if, vectorized};

#[derive(Default)]
pub(super) struct Tree {
    /// The bodies' keys, in the order of the curve.
    keys: Vec<Key>,
    /// The columns x, y and the mass with which each body pulls, in the order of the curve.
    columns: [Vec<f64>; 3],
    cells: Vec<Cell>,
    shapes: Vec<Shape>,
    error_estimates: Vec<f32>,
    pub error_scale: ErrorScale,
}

impl Tree {
    /// There is at least one body.
    pub fn sum(&mut self, sum: Sum, field: &mut Field) {
        let Self { keys, columns, cells, shapes, .. } = self;
        let Field { pulls, places, energy } = field;
        order::build(sum.positions, places, keys, cells);
        shapes.resize(cells.len(), Shape::default());
        columns.iter_mut().for_each(|column| column.resize(keys.len() + near::OVERRUN, 0.0));
        join_if(
            keys.len() > FEWEST_FOR_THREADS,
            || (0..).zip(&*keys).for_each(|(place, key)| places[key.index()] = place),
            || {
                gather(sum, keys, columns);
                summarise(sum, columns, cells, shapes)
            },
        );
        pulls.resize(keys.len(), DVec2::ZERO);
        let mut error_estimates = std::mem::take(&mut self.error_estimates);
        error_estimates.resize(pulls.len(), 0.0);
        self.error_scale.last = self.error_scale.next;
        let outliers = loop {
            *energy = walk::run(self, sum, pulls, &mut error_estimates);
            let outliers = audit::assess(self, sum, pulls, &mut error_estimates);
            if !self.error_scale.adjust(outliers, pulls.len()) {
                break outliers;
            }
        };
        audit::refine(self, sum, pulls, &mut error_estimates, outliers);
        self.error_estimates = error_estimates;
    }
}

/// The x, y and pulling mass of the bodies from a cell's first on.
fn from_first<'a>([x, y, mass]: &'a [Vec<f64>; 3], cell: &Cell) -> [&'a [f64]; 3] {
    let first = cell.bodies().start;
    [&x[first..], &y[first..], &mass[first..]]
}

fn gather(sum: Sum, keys: &[Key], [x, y, mass]: &mut [Vec<f64>; 3]) {
    (keys, x, y, mass).into_par_iter().with_min_len(4 * FEWEST_FOR_THREADS).for_each(
        |(key, x, y, mass)| {
            let (index, position) = (key.index(), sum.positions[key.index()]);
            (*x, *y, *mass) = (position.x, position.y, sum.source_mass(index));
        },
    );
}

/// Finds the circle, mass and shape of the first of `cells`, and of the rest, which lie within it.
/// Gives the box around its bodies, and its moments.
fn summarise(
    sum: Sum,
    columns: &[Vec<f64>; 3],
    cells: &mut [Cell],
    shapes: &mut [Shape],
) -> (Aabb, Moments) {
    let ([cell, cells @ ..], [shape, shapes @ ..]) = (cells, shapes) else {
        unreachable!("a cell is given")
    };
    let (bounds, moments) = if cell.is_leaf() {
        let (bodies, count) = (from_first(columns, cell), cell.bodies().len());
        let points = || bodies[0][..count].iter().zip(bodies[1]).map(|(&x, &y)| DVec2::new(x, y));
        let bounds = Aabb::of(points());
        let centre = bounds.centre();
        let farther = |most: f64, point: DVec2| match point.distance_squared(centre) {
            squared if squared > most => squared,
            _ => most,
        };
        (cell.centre, cell.radius) = (centre, points().fold(0.0, farther).sqrt());
        (bounds, vectorized!(sum.level, simd => series::moments(simd, centre, bodies, count)))
    } else {
        let second = cell.to_second as usize - 1;
        let ((left, right), (before, after)) =
            (cells.split_at_mut(second), shapes.split_at_mut(second));
        let (one, other) = join_if(
            cell.bodies().len() > FEWEST_FOR_THREADS,
            || summarise(sum, columns, left, before),
            || summarise(sum, columns, right, after),
        );
        let (bounds, mut moments, mut reach) = (one.0.union(other.0), Moments::default(), 0f64);
        cell.centre = bounds.centre();
        for (part, own) in [(&left[0], &one.1), (&right[0], &other.1)] {
            series::add_moments(&mut moments, own, part.centre - cell.centre);
            reach = reach.max(part.centre.distance(cell.centre) + part.radius);
        }
        cell.radius = reach.min(bounds.size().length() / 2.0);
        (bounds, moments)
    };
    (cell.mass, *shape) = (moments[0], far::shape(&moments, cell.radius));
    cell.skew = far::skew(shape);
    (bounds, moments)
}
