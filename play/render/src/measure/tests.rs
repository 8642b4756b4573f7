//! Measurements of a film that is made in memory.

use std::convert::Infallible;
use std::sync::Arc;

use flipbook_formats::animation::{Body, ContactImpulse, Frame, Header, Look, Shape};
use flipbook_formats::{Caption, Color, Corner, Graph, GraphKind, GraphPlace, View};

use super::*;
use crate::chart::{Mark, Plot};
use crate::{Canvas, FrameSource, Length, Renderer, ShotBuilder};

/// Four boxes of 2 by 5, at 60 frames a second and a tenth of a unit of time in each. Box `i` is at
/// x = `i` + time. The first is pressed on with an impulse that is the frame's number.
struct Film {
    header: Header,
    length: Length,
    reads: u64,
}

impl FrameSource for Film {
    type Error = Infallible;

    fn header(&self) -> &Header {
        &self.header
    }

    fn length(&mut self) -> Result<Length, Infallible> {
        Ok(self.length)
    }

    fn read(&mut self, index: u64, frame: &mut Frame) -> Result<(), Infallible> {
        (frame.index, frame.time, self.reads) = (index, index as f64 / 10.0, self.reads + 1);
        let (shape, color) = (Shape::Rectangle { width: 2.0, height: 5.0 }, Color::WHITE);
        let body =
            |id| Body { id, look: 0, member: id, shape, color, mass: Some(1.0), fixed: false };
        frame.bodies = Arc::new((0..4).map(body).collect());
        frame.motion.x = (0..4).map(|id| f64::from(id) + frame.time).collect();
        frame.motion.y = vec![0.0, 0.0, 0.0, 7.0];
        frame.contact_impulses = vec![ContactImpulse { id: 0, impulse: index as f64 }];
        Ok(())
    }
}

fn whole(frames: u64) -> Length {
    Length { frames, is_growing: false, expected: frames }
}

fn builder(graphs: &[(GraphKind, &str, &str)], length: Length) -> ShotBuilder<Film> {
    let (mut header, mut look) = (Header::default(), Look::default());
    let stage = &mut header.stage;
    (stage.width, stage.height, stage.scale, stage.fps) = (640, 360, 1.0, 60.0);
    (look.name, look.numbered) = ("box".into(), true);
    header.looks.push(look);
    let place = GraphPlace::Corner(Corner::TopRight);
    let graph = |&(kind, y, body): &(_, &str, &str)| Graph {
        y: y.into(),
        x: "".into(),
        body: body.into(),
        kind,
        place,
    };
    header.graphs = graphs.iter().map(graph).collect();
    ShotBuilder::new(Film { header, length, reads: 0 })
}

const ALL_KINDS: [(GraphKind, &str, &str); 3] = [
    (GraphKind::Line, "x|pressure", "box[0]"),
    (GraphKind::Histogram, "x|pressure", ""),
    (GraphKind::Bars, "x", "box"),
];

fn plot(shots: &mut ShotBuilder<Film>, position: f64) -> Plot {
    let view = View::default();
    let Ok(data) = shots.build(position, &view);
    let shot = data.shot(&shots.cache.source.header);
    shot.readings.unwrap().plot(0, shot.frame).unwrap().unwrap()
}

fn picture(shots: &mut ShotBuilder<Film>, position: f64) -> Vec<u32> {
    let (view, mut canvas) = (View::default(), Canvas::new(640, 360));
    let Ok(data) = shots.build(position, &view);
    Renderer::default().draw(&data.shot(&shots.cache.source.header), &mut canvas);
    canvas.pixels().to_vec()
}

#[test]
fn graphs_are_the_same_however_the_shot_was_reached() {
    let direct = picture(&mut builder(&ALL_KINDS, whole(300)), 100.5);
    assert!(direct != picture(&mut builder(&[], whole(300)), 100.5));
    for route in [&[299.0, 0.0][..], &[102.0, 101.0], &[80.0, 99.0]] {
        let mut shots = builder(&ALL_KINDS, Length { is_growing: true, ..whole(20) });
        _ = shots.build(19.0, &View::default());
        shots.cache.source.length = whole(300);
        route.iter().for_each(|&position| _ = shots.build(position, &View::default()));
        assert!(picture(&mut shots, 100.5) == direct, "{route:?}");
    }
}

#[test]
fn after_one_scan_playing_decodes_each_frame_once() {
    let mut shots = builder(&ALL_KINDS, whole(1000));
    _ = shots.build(0.0, &View::default());
    shots.cache.source.reads = 0;
    (1..=200).for_each(|position| _ = shots.build(position.into(), &View::default()));
    assert_eq!(shots.cache.source.reads, 200);
}

#[test]
fn a_very_long_film_is_sampled() {
    let mut shots = builder(&[(GraphKind::Line, "x", "0")], whole(100_000_000));
    let Mark::Trace(points) = plot(&mut shots, 5e7).series.remove(0).mark else { panic!() };
    assert!(shots.cache.source.reads < 1000 && points.len() > 100);
    assert!(points.iter().all(|[time, x]| time == x) && points.last() == Some(&[5e6; 2]));
}

#[test]
fn a_curve_grows_on_axes_that_stay() {
    let mut shots = builder(&[(GraphKind::Line, "x^2", "box[1]")], whole(91));
    let [early, late] = [10.0, 90.0].map(|position| plot(&mut shots, position));
    assert_eq!((early.x, early.y), (late.x, late.y));
    assert_eq!([late.x.unwrap().high, late.y.low, late.y.high], [9.0, 0.0, 100.0]);
    let Mark::Trace(points) = &early.series[0].mark else { panic!() };
    assert_eq!([points[0], points[points.len() - 1]], [[0.0, 1.0], [1.0, 4.0]]);
}

#[test]
fn a_histogram_has_the_share_of_the_bodies_in_each_bin() {
    let mut plot = plot(&mut builder(&[(GraphKind::Histogram, "y", "")], whole(50)), 40.0);
    let Mark::Histogram(heights) = plot.series.remove(0).mark else { panic!() };
    assert_eq!(plot.x.map(|x| [x.low, x.high]), Some([0.0, 8.0]));
    assert_eq!(heights, [0.75, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.25]);
}

#[test]
fn a_distribution_of_many_values_is_counted_exactly() {
    let mut distribution = Distribution::default();
    (0..100_000).for_each(|step| distribution.add(f64::from(step) / 1000.0 - 20.0));
    let bins = Bins::holding([&distribution].into_iter(), 100);
    assert_eq!([bins.interval().low, bins.interval().high], [-20.0, 80.0]);
    assert!(distribution.densities(bins).iter().all(|density| (density - 0.01).abs() < 1e-12));
}

#[test]
fn a_caption_shows_its_values_and_the_mean_pressure_of_half_a_second() {
    let (mut shots, mut caption, view) =
        (builder(&[], whole(200)), Caption::default(), View::default());
    caption.text =
        "{t:.1} {{{x:.1}}} {box[0].pressure:.1} {box[9].x} {box[1].pressure} {nobody.x}".into();
    caption.body = "box[2]".into();
    shots.cache.source.header.captions.push(caption.clone());
    let Ok(data) = shots.build(100.0, &view);
    // Frames 71 to 100 bring an impulse of 2565 in a time of 3, to a side of 5.
    let shot = data.shot(&shots.cache.source.header);
    assert_eq!(caption_text(&shot, &caption), "10.0 {12.0} 171.0 – – {nobody.x}");
}

#[test]
fn a_list_is_not_split_inside_brackets() {
    assert_eq!(split_list("min(x,y), b[2].x | vx"), ["min(x,y)", "b[2].x", "vx"]);
}
