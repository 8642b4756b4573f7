//! The rules of a scene, and the causes of its sounds.
//!
//! The solvers note impacts and paths in the log's trace. After each flight the causes are found in that, and taken in
//! order of time. A rule that changes nothing that happens, such as a counter or a colour, fires from the notes, and
//! the flight stands as it is. Any other halts the step at its instant, where the schedule carries it out.

mod condition;
mod crossings;
mod finder;
mod firing;
mod growth;
mod motion;
mod overlap;
mod separation;
mod watch;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub(crate) use crossings::Among;
use crossings::Statuses;
use finder::Finder;
pub(crate) use firing::{Firing, Viewpoint, is_now};
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Cue;
use flipbook_formats::scene::{
    Action, Cause, Column, Constant, Input, Quantity, Rule, Scene, VariableState, When,
};
use glam::DVec2;
pub(crate) use growth::{free_obstacle, is_enclosed, resize};
pub(crate) use motion::Curves;
use serde::{Deserialize, Serialize};
use watch::{Watch, is_of_variables};

use crate::world::{Boundary, Whole, World};

pub(crate) struct Rules<'a> {
    scene: &'a Scene,
    /// One for each different cause.
    watches: Vec<Watch<'a>>,
    /// For each rule, whether it needs the world as it is at its instant.
    needs_world: Vec<bool>,
    /// What values read of `body` and `with`.
    quantities: Vec<Quantity>,
    pub state: RuleState,
    queue: VecDeque<Firing>,
    /// The rules that have fired and change what is shown alone, with their values. They are the schedule's to take.
    pub deferred: Vec<(Firing, Constant)>,
    /// What ends the run.
    pub error: Option<Diagnostic>,
    pub finder: Finder,
    /// When rules have taken bodies out, since the last step.
    pub removed: BTreeMap<Whole, f64>,
    /// Whether a step may end early for a rule, and whether it is to.
    may_halt: bool,
    pub has_halted: bool,
    /// Whether the event loop has ended at its very start, for an impact that no rule has acted on. It must not do so
    /// again.
    pub is_stalled: bool,
    /// The watches whose causes are searched for in the paths of this flight.
    searched: Vec<usize>,
    /// The least id that the last flight did not start with, and whether the world has been changed since.
    first_new: u32,
    is_edited: bool,
    /// When a variable was set, if no formula has been looked at since.
    assigned_at: Option<f64>,
    /// Whether the last firing was the last of its cause.
    has_ended_cause: bool,
    /// In this frame: the firings that count towards the limit, and for each sound its cues and the time of the last.
    costly_firings: u64,
    cued: Vec<(u32, f64)>,
}

/// What the rules keep from frame to frame.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct RuleState {
    /// How often each rule has acted, and how often the cause of each sound has come about.
    counts: Vec<u64>,
    cue_counts: Vec<u64>,
    /// Those of this frame.
    pub cues: Vec<Cue>,
    pub variables: VariableState,
    /// The ids of the bodies that are fixed because they have no room to move.
    pub wedged: BTreeSet<u32>,
    statuses: Statuses,
    /// The pairs that have had an impact, each with the time until which another is a part of it.
    contacts: BTreeMap<[Whole; 2], f64>,
    /// The world's next id and its number of bodies, at the start of the last flight.
    next_id: u32,
    population: usize,
    /// Whether the world has been changed from outside since then.
    pub is_edited: bool,
}

impl<'a> Rules<'a> {
    /// `None` for a scene that has no use for any.
    pub fn of(scene: &'a Scene, world: &World) -> Option<Self> {
        let rows = &scene.rules.rows;
        if rows.is_empty() && scene.sound_causes.is_empty() && !scene.rules.has_live_variables() {
            return None;
        }
        let mut watches: Vec<Watch> = Vec::new();
        let causes = rows.iter().map(|rule| &rule.cause).chain(&scene.sound_causes);
        for (number, cause) in causes.enumerate() {
            let place =
                watches.iter().position(|watch| watch.cause == cause).unwrap_or_else(|| {
                    watches.push(Watch { cause, rules: Vec::new(), sounds: Vec::new() });
                    watches.len() - 1
                });
            match number.checked_sub(rows.len()) {
                None => watches[place].rules.push(number),
                Some(sound) => watches[place].sounds.push(sound),
            }
        }
        let searched_formula = |watch: &Watch<'a>| match watch.cause {
            cause @ Cause { when: When::Condition(formula), .. } if !is_of_variables(cause) => {
                Some(formula)
            }
            _ => None,
        };
        let decides = scene.deciding_variables(watches.iter().filter_map(searched_formula));
        let inputs =
            rows.iter().filter_map(|rule| rule.action.value()).flat_map(|value| value.inputs());
        let mut quantities: Vec<Quantity> = inputs
            .filter_map(|input| match input {
                Input::Own(quantity) | Input::With(quantity) => Some(quantity),
                _ => None,
            })
            .collect();
        quantities.sort();
        quantities.dedup();
        let mut rules = Self {
            scene,
            watches,
            needs_world: rows.iter().map(|rule| needs_world(rule, &decides)).collect(),
            quantities,
            state: RuleState {
                counts: vec![0; rows.len()],
                cue_counts: vec![0; scene.sound_causes.len()],
                variables: scene.rules.variable_state(),
                is_edited: true,
                ..RuleState::default()
            },
            queue: VecDeque::new(),
            deferred: Vec::new(),
            error: None,
            finder: Finder::default(),
            removed: BTreeMap::new(),
            may_halt: false,
            has_halted: false,
            is_stalled: false,
            searched: Vec::new(),
            first_new: 0,
            is_edited: false,
            assigned_at: None,
            has_ended_cause: true,
            costly_firings: 0,
            cued: vec![(0, 0.0); scene.sound_causes.len()],
        };
        // What holds from the start has not turned true.
        rules.look_at_variables(world, 0.0);
        rules.state.cue_counts.fill(0);
        rules.begin_frame(world);
        Some(rules)
    }

    pub fn begin_frame(&mut self, world: &World) {
        self.state.cues.clear();
        self.state.contacts.retain(|_, until| *until >= world.time);
        self.cued.fill((0, 0.0));
        self.costly_firings = 0;
    }

    /// Decides whether the steps that follow `may_halt` for a rule.
    pub fn allow_halts(&mut self, may_halt: bool) {
        self.may_halt = may_halt && (0..self.needs_world.len()).any(|rule| self.halts(rule));
        self.has_halted = false;
    }

    pub fn may_halt(&self) -> bool {
        self.may_halt
    }

    /// Whether a rule waits for the step to end.
    pub fn has_due(&self) -> bool {
        !self.queue.is_empty() || self.assigned_at.is_some()
    }

    /// Whether a rule needs the world as it is at its instant, and may still act.
    fn halts(&self, rule: usize) -> bool {
        self.needs_world[rule] && !self.is_spent(rule)
    }

    fn is_spent(&self, rule: usize) -> bool {
        self.state.counts[rule] >= self.scene.rules.rows[rule].times
    }
}

/// `decides` tells for each variable whether anything that happens depends on it.
fn needs_world(rule: &Rule, decides: &[bool]) -> bool {
    let reads_the_world = rule.action.value().is_some_and(|value| {
        let reads_own = value.name_side().is_some() || value.inputs().any(|input| input.is_own());
        value.inputs().any(|input| matches!(input, Input::Other(..)))
            || (reads_own && !rule.cause.has_body())
    });
    reads_the_world
        || match rule.action {
            Action::Variable(index, _) => decides[index],
            Action::Column(_, Column::Color, _) | Action::View(..) | Action::Stop(_) => false,
            _ => true,
        }
}

/// The place of a cause that has no body.
fn middle(world: &World) -> DVec2 {
    Boundary::new(&world.room.stage).bounds.centre()
}
