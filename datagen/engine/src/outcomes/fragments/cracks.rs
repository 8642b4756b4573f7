//! Cuts a region into shards, as an impact cracks a pane of glass.
//!
//! One straight crack after another splits the piece that is largest for its distance from the impact. A crack
//! runs away from the impact, or aslant across a piece that has got long. One that would leave a sliver is drawn
//! anew. So there are as many shards as are asked for, and each crack ends at an older one.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use crate::math::polygon::{self, Polygon, connected_parts};
use crate::math::{Aabb, Rng, heading};

// Lengths are in pixels, or in less for a region that is only a few of those thick.

/// The width of a crack. Shards that are so far apart do not touch.
const CRACK: f64 = 0.04;
/// The rim that a curve loses to the straight sides of its shards.
const RIM: f64 = 0.2;
/// The corners of a whole region, and of one shard, above which they lose a wider rim.
const MOST_CORNERS: [usize; 2] = [4000, 200];
/// The holes, and the parts that are not connected, that a region keeps: the largest ones.
const MOST_HOLES: usize = 200;
const MOST_PARTS: usize = 1000;
/// The squared perimeter of a sliver, for each unit of its area. A rectangle of 1 by 10 has about that.
const SLIVER: f64 = 48.0;
/// The least share of a piece that a crack may split off.
const LEAST_SHARE: f64 = 0.08;
/// The cracks that are tried on one piece.
const TRIES: u32 = 24;

/// How a region is to break.
pub(super) struct Cracking {
    pub impact: DVec2,
    /// The shards that are wanted. Holes and parts that are not connected may make more.
    pub count: usize,
    /// No crack leaves a shard with less area than a disc of this radius.
    pub least_radius: f64,
    pub pixel: f64,
    /// The size of the steps in the outline of a picture.
    pub texel: Option<f64>,
}

/// A connected part of the region.
struct Piece {
    /// Its outline, and then its holes.
    polygons: Vec<Polygon>,
    area: f64,
    centroid: DVec2,
    perimeter: f64,
    /// Whether no crack has been found for it.
    is_final: bool,
}

impl Piece {
    fn new(polygons: Vec<Polygon>) -> Self {
        let moments: DVec3 = polygons.iter().map(|corners| polygon::moments(corners)).sum();
        let perimeter = polygons.iter().map(|corners| polygon::perimeter(corners)).sum();
        let (area, centroid) = (moments.z, moments.truncate() / moments.z);
        Self { polygons, area, centroid, perimeter, is_final: false }
    }

    fn all(region: &[Polygon], window: Option<&[Polygon]>) -> Vec<Self> {
        connected_parts(region, window).into_iter().map(Self::new).collect()
    }

    fn has_hole(&self) -> bool {
        self.polygons.len() > 1
    }

    fn slenderness(&self) -> f64 {
        self.perimeter * self.perimeter / self.area
    }

    /// The pieces on both sides of a crack of this `width` through a point, along a unit vector.
    fn split(&self, point: DVec2, along: DVec2, width: f64) -> Vec<Self> {
        let bounds = Aabb::of(self.polygons[0].iter().copied());
        let reach = bounds.size().length() + point.distance(bounds.centre());
        let side = |along: DVec2| {
            let corners = Aabb { min: DVec2::new(-reach, width / 2.0), max: DVec2::splat(reach) };
            corners.corners().map(|corner| point + along.rotate(corner)).into()
        };
        Self::all(&self.polygons, Some(&[side(along), side(-along)]))
    }
}

impl Cracking {
    /// The shards of what these polygons cover. Each is a simple polygon within that, and none touches another.
    pub fn cut(&self, region: &[Polygon], rng: &mut Rng) -> Vec<Polygon> {
        let whole = Piece::all(region, None);
        let area: f64 = whole.iter().map(|piece| piece.area).sum();
        let thickness = 2.0 * area / whole.iter().map(|piece| piece.perimeter).sum::<f64>();
        let mean_area = area / self.count as f64;
        let size = thickness.min((mean_area / PI).sqrt());
        let pixel = self.pixel.min(size / 4.0);
        // Steps that are too small to be seen as such are smoothed, as each would be a part of the collider.
        let steps = self.texel.filter(|&texel| texel <= 2.0 * self.pixel);
        let rim = (RIM * pixel).max(steps.map_or(0.0, |texel| (1.5 * texel).min(size / 12.0)));
        let crumb = (0.002 * mean_area).clamp(0.5 * pixel * pixel, 6.0 * pixel * pixel);

        let mut pieces = trimmed(&without_specks(whole, crumb), rim, MOST_CORNERS[0]);
        pieces.retain(|piece| piece.area > crumb);
        let corners = pieces.iter().flat_map(|piece| &piece.polygons[0]);
        let reach = corners.map(|corner| corner.distance(self.impact)).fold(0.0, f64::max);
        // The shards at the impact have about a twentieth of the area of the farthest ones.
        let urgency = |piece: &Piece| {
            let distance = piece.centroid.distance(self.impact) / reach + 0.15;
            if piece.has_hole() { f64::INFINITY } else { piece.area / (distance * distance.sqrt()) }
        };
        let count = self.count.max(pieces.len() + 1);
        loop {
            let is_due =
                |piece: &Piece| piece.has_hole() || (pieces.len() < count && !piece.is_final);
            let due = pieces.iter().enumerate().filter(|(_, piece)| is_due(piece));
            let due = due.map(|(index, piece)| (index, urgency(piece)));
            let Some((index, _)) = due.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let most_parts = count.saturating_sub(pieces.len()).max(1) + 1;
            let must_break = pieces.len() == 1 || pieces[index].has_hole();
            match self.crack(&pieces[index], most_parts, must_break, [pixel, crumb], rng) {
                Some(parts) => drop(pieces.splice(index..=index, parts)),
                None => {
                    pieces[index].polygons.truncate(1);
                    pieces[index].is_final = true;
                }
            }
        }
        // The cracks have left short sides and needles at the corners that they have passed.
        let tidied = |piece: &Piece| {
            let parts = trimmed(&piece.polygons, RIM * pixel / 2.0, MOST_CORNERS[1]);
            let largest = parts.into_iter().max_by(|a, b| a.area.total_cmp(&b.area))?;
            largest.polygons.into_iter().next()
        };
        pieces.iter().filter_map(tidied).collect()
    }

    /// The parts of a piece after one more crack, without those of less area than a `crumb`. `None` if every
    /// crack would leave a sliver or too many parts. A piece that `must_break` takes the best one even then.
    fn crack(
        &self,
        piece: &Piece,
        most_parts: usize,
        must_break: bool,
        [pixel, crumb]: [f64; 2],
        rng: &mut Rng,
    ) -> Option<Vec<Piece>> {
        let least_area = (PI * self.least_radius * self.least_radius).max(LEAST_SHARE * piece.area);
        if piece.area < 2.0 * least_area && !must_break {
            return None;
        }
        let sliver = SLIVER.max(1.2 * piece.slenderness());
        let mut best: Option<(f64, Vec<Piece>)> = None;
        for attempt in 0..TRIES {
            let (point, along) = self.line(piece, f64::from(attempt) / f64::from(TRIES), rng);
            let mut parts = piece.split(point, along, CRACK * pixel);
            parts.retain(|part| part.area > crumb);
            let quality = |part: &Piece| (part.area / least_area).min(sliver / part.slenderness());
            let quality = parts.iter().map(quality).fold(f64::INFINITY, f64::min);
            if quality >= 1.0 && (2..=most_parts).contains(&parts.len()) {
                return Some(parts);
            }
            let holes: usize = parts.iter().map(|part| part.polygons.len() - 1).sum();
            let has_broken =
                if piece.has_hole() { holes + 1 < piece.polygons.len() } else { parts.len() > 1 };
            if must_break && has_broken && best.as_ref().is_none_or(|best| quality > best.0) {
                best = Some((quality, parts));
            }
        }
        best.map(|(_, parts)| parts)
    }

    /// A point and the direction of a crack for a piece. `freedom`, from 0 to 1, lets it stray from the pattern.
    fn line(&self, piece: &Piece, freedom: f64, rng: &mut Rng) -> (DVec2, DVec2) {
        /// How many times as long as it is wide a piece gets, before a crack runs across it.
        const ELONGATION: f64 = 2.8;
        let mut either_way = || 2.0 * rng.share() - 1.0;
        let stray = heading(90.0 * freedom * freedom * either_way());
        let away = |from: DVec2, to: DVec2| (to - from).normalize_or(DVec2::X);
        if let Some(hole) = piece.polygons.get(1) {
            let middle = hole.iter().sum::<DVec2>() / hole.len() as f64;
            return (middle, stray.rotate(away(self.impact, middle)));
        }
        // The box around the piece, with x away from the impact.
        let outward = away(self.impact, piece.centroid);
        let local = |at: &DVec2| {
            DVec2::new(outward.dot(at - self.impact), outward.perp_dot(at - self.impact))
        };
        let bounds = Aabb::of(piece.polygons[0].iter().map(local));
        let (size, spread) = (bounds.size(), 0.12 + 0.25 * freedom);
        let point =
            piece.centroid + outward.rotate(size * DVec2::new(either_way(), either_way()) * spread);
        let along = if size.x < ELONGATION * (1.0 + 0.4 * either_way()) * size.y {
            // Far from the impact, cracks fork.
            let source = outward.perp() * (0.55 * bounds.min.x.max(0.0) * either_way());
            away(self.impact + source, point)
        } else {
            heading(90.0 + 50.0 * either_way()).rotate(outward)
        };
        (point, stray.rotate(along))
    }
}

/// The polygons of the largest parts and holes, of which none is a `crumb` or less.
fn without_specks(pieces: Vec<Piece>, crumb: f64) -> Vec<Polygon> {
    let mut polygons: Vec<(f64, Polygon)> = pieces
        .into_iter()
        .flat_map(|piece| piece.polygons)
        .map(|corners| (polygon::area(&corners), corners))
        .filter(|(area, _)| area.abs() > crumb)
        .collect();
    polygons.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    let (parts, holes): (Vec<_>, Vec<_>) = polygons.into_iter().partition(|(area, _)| *area > 0.0);
    let kept = parts.into_iter().take(MOST_PARTS).chain(holes.into_iter().take(MOST_HOLES));
    kept.map(|(_, corners)| corners).collect()
}

/// What is left of a region without a `rim`, which is widened until it has at most so many corners.
fn trimmed(region: &[Polygon], mut rim: f64, most_corners: usize) -> Vec<Piece> {
    loop {
        let fewer: Vec<Polygon> = region.iter().map(|own| polygon::trimmed(own, rim)).collect();
        if fewer.iter().map(Vec::len).sum::<usize>() <= most_corners
            || !(rim > 0.0 && rim.is_finite())
        {
            return Piece::all(&fewer, None);
        }
        rim *= 2.0;
    }
}
