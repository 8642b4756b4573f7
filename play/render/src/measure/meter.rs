//! Gathers from a film what the graphs and captions of one picture need beyond its frame.

use std::collections::BTreeMap;

use flipbook_formats::animation::{Frame, Header};
use flipbook_formats::{Diagnostic, GraphKind};

use super::distribution::Tally;
use super::gauge::Entry;
use super::graph::Progress;
use super::scan::{Scan, Surveys};
use super::{Gauge, Moment, captions};
use crate::chart::Plot;
use crate::{FrameCache, FrameSource};

/// What has been measured up to the frame of a shot.
#[derive(Default)]
pub struct Readings {
    pub(super) gauge: Gauge,
    surveys: Surveys,
    progress: Progress,
    /// For each graph, the counts of its histograms over the last half second.
    tallies: Vec<Vec<Tally>>,
}

impl Readings {
    /// What the graph with this index shows at `frame`, or why it cannot be drawn.
    pub(super) fn plot(&self, graph: usize, frame: &Frame) -> Result<Option<Plot>, &Diagnostic> {
        let Some(survey) = self.surveys.get(graph) else { return Ok(None) };
        let tallies = self.tallies.get(graph).map_or(&[][..], Vec::as_slice);
        Ok(survey.as_ref()?.plot(Moment { frame, gauge: &self.gauge }, self.progress, tallies))
    }
}

/// Makes the [`Readings`] of any frame of one film. What it keeps between them only saves work.
#[derive(Default)]
pub struct Meter {
    scan: Scan,
    /// Whether anything shown is a mean over the last half second, once that is known.
    needs_past: Option<bool>,
    /// The frames of the last half second, by their numbers.
    recent: BTreeMap<u64, Summary>,
}

/// What the means need of one frame.
struct Summary {
    entry: Entry,
    /// `None` for the frame that only marks the start of the half second.
    tallies: Option<Vec<Vec<Tally>>>,
}

impl Meter {
    /// The readings at frame `index`. It reads no later frame, except in its scan of the whole film.
    pub fn read<S: FrameSource>(
        &mut self,
        cache: &mut FrameCache<S>,
        index: u64,
    ) -> Result<Readings, S::Error> {
        if !cache.source.header().graphs.is_empty() {
            let binned = self.scan.binned;
            self.scan.update(&mut cache.source)?;
            if self.scan.binned != binned {
                self.recent.clear();
            }
        }
        let needs_past = self.needs_past.unwrap_or_else(|| self.has_means(cache.source.header()));
        if *self.needs_past.insert(needs_past) {
            self.recall(cache, index)?;
        }
        Ok(Readings {
            gauge: self.recent.values().map(|summary| summary.entry.clone()).collect(),
            surveys: self.scan.surveys.clone(),
            progress: Progress { moments: index / self.scan.stride.max(1) + 1, end: self.scan.end },
            tallies: self.pooled_tallies(),
        })
    }

    fn has_means(&self, header: &Header) -> bool {
        header.graphs.iter().any(|graph| graph.kind == GraphKind::Histogram)
            || self.scan.surveys.iter().flatten().any(|survey| survey.reads_pressure())
            || header.captions.iter().any(|caption| captions::reads_pressure(caption, header))
    }

    /// Makes `recent` hold the half second that ends with frame `index`.
    fn recall<S: FrameSource>(
        &mut self,
        cache: &mut FrameCache<S>,
        index: u64,
    ) -> Result<(), S::Error> {
        /// The shot may need this many of the latest frames too, so they go through the cache.
        const SHARED: u64 = 8;
        let wanted = index.saturating_sub(Gauge::span(cache.source.header()))..=index;
        self.recent.retain(|number, _| wanted.contains(number));
        let (start, mut scratch) = (*wanted.start(), Frame::default());
        for number in wanted {
            let is_start = number == start && number > 0;
            match self.recent.get_mut(&number) {
                Some(summary) if is_start => summary.tallies = None,
                Some(Summary { tallies: Some(_), .. }) => {}
                _ => {
                    let summary = if index - number < SHARED {
                        cache.prefetch(number)?;
                        self.summarise(&*cache.peek(number)?, is_start)
                    } else {
                        cache.source.read(number, &mut scratch)?;
                        self.summarise(&scratch, is_start)
                    };
                    self.recent.insert(number, summary);
                }
            }
        }
        Ok(())
    }

    /// A pressure in a histogram is that since the frame before, as the histogram takes the mean itself.
    fn summarise(&self, frame: &Frame, is_start: bool) -> Summary {
        let entry = Entry::of(frame);
        let before = self.recent.range(..frame.index).next_back().map(|(_, before)| &before.entry);
        let gauge = before.into_iter().chain([&entry]).cloned().collect();
        let moment = Moment { frame, gauge: &gauge };
        let tallies = self.scan.surveys.iter().map(|survey| match survey {
            Ok(survey) => survey.tallies(moment),
            Err(_) => Vec::new(),
        });
        Summary { entry, tallies: (!is_start).then(|| tallies.collect()) }
    }

    fn pooled_tallies(&self) -> Vec<Vec<Tally>> {
        let mut summaries = self.recent.values().filter_map(|summary| summary.tallies.as_ref());
        let mut pooled = summaries.next().cloned().unwrap_or_default();
        for tallies in summaries {
            let pairs = pooled.iter_mut().flatten().zip(tallies.iter().flatten());
            pairs.for_each(|(sum, tally)| sum.merge(tally));
        }
        pooled
    }
}
