//! The tolerances and budgets of contacts and joints.
//!
//! A length is in units of the *length tolerance* of the bodies concerned: a pixel, or half the radius
//! of a body that is smaller than two. A time is in seconds of film, so that none depends on `fps`.

// Contact

/// Length. A point with a smaller gap touches. It is far below what a picture shows, and above the
/// error of a step that an impact cuts short.
pub(crate) const TOUCHING: f64 = 1e-4;
/// Length. A point that has borne a load touches up to this gap.
pub(crate) const LOADED_GAP: f64 = 0.01;
/// Length. Conservative advancement stops this close. It converges quadratically, so that is cheap.
pub(crate) const TIME_OF_IMPACT: f64 = 1e-7;
/// Length. A lower hop ends an inelastic body's bouncing, which would otherwise never end.
pub(crate) const INELASTIC_HOP: f64 = 0.05;
/// Length. The same for an elastic body. It is far lower, since ending that hop loses energy.
pub(crate) const ELASTIC_HOP: f64 = 1e-6;
/// Length. In an island, two corners that overlap by less slide past each other: a floor may be tiled.
pub(crate) const SEAM: f64 = 0.01;
/// Length. The same under soft steps, where it must be more than a resting body sinks in.
pub(crate) const SOFT_SEAM: f64 = 0.22;
/// Length. The seam of two edges of a curve lies this far from their joint, as symmetry often puts a body right on that.
pub(crate) const EDGE_BIAS: f64 = 1e-7;
/// Length. A step ends when a point has gone this far past such a seam. The kink that this leaves is too slight to be an impact.
pub(crate) const EDGE_OVERRUN: f64 = 1e-5;
/// Share of the speeds. A point of a curve that closes or opens more slowly carries on a load of its two bodies.
pub(crate) const EDGE_KINK: f64 = 2e-3;
/// Length, and share of the speeds. A body that comes into a hollow curve with lower hops, and at a flatter angle, slides
/// along it. One that has left the curve along a tangent is that far off when it comes back.
pub(crate) const HOLLOW_HOP: [f64; 2] = [1e-3, 1e-2];
/// Share of the smaller body's size, up to which two curved bodies that overlap are moved apart.
pub(crate) const DEEPEST_CURVES: f64 = 0.05;
/// Length in a second, and share of the overlap in a second, at which overlapping bodies are moved apart.
pub(crate) const SEPARATION_RATE: [f64; 2] = [20.0, 6.0];

// Impacts

/// Inelastic impacts of one body in one step, after which its slowest ones count as plastic. That ends
/// an inelastic collapse.
pub(crate) const COLLAPSE: u32 = 12;
/// Length in a second that each further impact adds to the speed below which that is so.
pub(crate) const COLLAPSE_SPEED: f64 = 0.25;
/// Impacts of one body with no way travelled between them that make a jam. Before the first jam, all
/// bodies together may have the second number: a light block between a wall and a heavy one has that many.
pub(crate) const JAM: [u32; 2] = [1000, 4_000_000];
/// Time. An impact has no finite force, so a joint breaks by its mean force over so long.
pub(crate) const BREAKING_TIME: f64 = 1.0 / 480.0;

// Islands

/// Time. The step of an island with contacts, if it can afford that: a sliding box stops within 0.0001 px of its place.
pub(crate) const ISLAND_STEP: f64 = 1.0 / 960.0;
/// Radians that an island's fastest swing may take in a step: to be stable, to be fair, and to be precise. The second
/// counts the motion that there is, and the others also the vibrations that its loads would allow.
pub(crate) const ISLAND_ANGLES: [f64; 3] = [1.0, 0.2, 0.004];
/// Products in a second that an island may spend on being fair, and on being precise.
pub(crate) const ISLAND_BUDGETS: [f64; 2] = [2e9, 5e7];
/// In a scene with more bodies than the first number, islands share the second budget by their bodies. Each body
/// has at least the share that it would have among the second number.
pub(crate) const PRECISE_BODIES: usize = 16;
pub(crate) const LESSON_BODIES: usize = 50;
/// Steps of an island in a second, at the least and at the most.
pub(crate) const ISLAND_RATES: [f64; 2] = [240.0, 61_440.0];
/// Touching points above which an island takes soft steps. It is solved again below half as many.
pub(crate) const ISLAND_POINTS: usize = 96;
/// Solid bodies that springs hold together, above which they take soft steps as an object does.
pub(crate) const NET_BODIES: usize = 200;
/// A point between two frictionless discs counts for so many, as soft steps take those in vector lanes.
pub(crate) const DISC_POINT: usize = 6;
/// Inelastic impacts of one body in one step that hand its island to the soft steps. Fewer do if it touches many others.
pub(crate) const ISLAND_IMPACTS: u32 = 200;
/// Time for which an island that was too hard to solve stays with the soft steps.
pub(crate) const SOFT_SPELL: f64 = 0.5;
/// Factorizations that one solution may take.
pub(crate) const FACTORIZATIONS: usize = 40;
/// How often its guesses may cycle, and the share of its first error that may be left once they have.
pub(crate) const CYCLES: usize = 3;
pub(crate) const HARD_ERROR: f64 = 1e-4;
/// Share of the speed that their impulses give, by which joints that form loops give way. Of all forces that
/// statics allows they then bear the least, and none builds up from rounding.
pub(crate) const LOOP_COMPLIANCE: f64 = 1e-7;
/// A step in which constraints add this share to an island's kinetic energy is taken in shorter ones.
pub(crate) const STEP_GAIN: f64 = 1e-3;
/// A solution with so many times the energy that went into it is none.
pub(crate) const ABSURD_GAIN: f64 = 16.0;
/// Rows, and products for each, above which a matrix is ordered by minimum degree before it is factored.
pub(crate) const WIDE_ENVELOPE: (usize, f64) = (400, 1000.0);
/// Where a row shares its bodies with more rows than this, conjugate gradients stand in for the factorization.
pub(crate) const DENSE_ROW: usize = 400;
/// How many times the impulse that would turn its whole island a motor with no `torque` gives at most.
pub(crate) const STALL: f64 = 3.0;
/// A joint that bears so many times all weights is pulled straight, or blocks a motor.
pub(crate) const LEVERAGE: f64 = 300.0;
/// Time. Such a force that ends sooner was an impact.
pub(crate) const UNBOUNDED_TIME: f64 = 0.05;
/// A rate of damping, in a second, above which a spring's dashpot is solved as a constraint.
pub(crate) const STIFF_DAMPING: f64 = 500.0;

// Soft steps

/// Length. A substep h has acceleration × h² of this, which is about what one body's weight sinks it in.
pub(crate) const SAG: f64 = 0.002;
/// Length. Below the first overlap a shortened substep grows again, above the second it is shortened,
/// and above the third the user is warned.
pub(crate) const OVERLAPS: [f64; 3] = [0.15, 0.19, 1.0];
/// How many times shorter than usual the substep of a heavy pile may get.
pub(crate) const TIGHTEST: f64 = 8.0;
/// A body with so many times the mass of another rams it. In a substep it then drives no farther than the second of
/// the overlaps, as the other may be unable to give way.
pub(crate) const RAM: f64 = 100.0;
/// Share of a usual body's size that the fastest may travel in a substep.
pub(crate) const SUBSTEP_TRAVEL: f64 = 0.35;
/// Substeps in a second, at the least and at the most.
pub(crate) const SUBSTEP_RATES: [f64; 2] = [240.0, 245_760.0];
/// Iterations go on while together they could change the loads by more than this share, up to so many, and as long as
/// no more than so many blocks of contacts are solved in all. Light bodies between heavy ones need that.
pub(crate) const ITERATION_CHANGE: f64 = 0.02;
pub(crate) const MOST_ITERATIONS: usize = 16;
pub(crate) const ITERATED_BLOCKS: usize = 128;
/// Of bodies that all overlap, each is moved out of so many at a time.
pub(crate) const MOST_OVERLAPS: u8 = 12;
/// Length in a substep. A slower approach of inelastic or loaded bodies is no impact.
pub(crate) const RESTING_SPEED: f64 = 0.04;
/// Length in a substep. The most by which an overlap pushes out.
pub(crate) const PUSH_OUT: f64 = 0.03;
/// Share of the energy in play, and time. If contacts give the bodies so much speed within about so long, those
/// that open may drop all their load in a substep, and otherwise a share in proportion.
pub(crate) const REBOUND_ENERGY: f64 = 0.002;
pub(crate) const REBOUND_TIME: f64 = 0.05;
/// Share of the energy in play. Contacts that have taken so much within that time are in an impact.
pub(crate) const IMPACT_LOSS: f64 = 0.1;
/// How many times what would stop its opening a contact drops then, within that share.
pub(crate) const UNLOADING: f64 = 100.0;
/// Length. A new pair that overlaps by more is moved apart, and not pushed.
pub(crate) const SLACK: f64 = 0.05;
/// Share of a spring's length at which the particles of an object meet each other.
pub(crate) const CORE: f64 = 0.72;
/// Time, and growth in their number, after which the pairs are listed anew.
pub(crate) const RELISTING: (f64, f64) = (0.5, 1.4);
/// Boxes that overlap, for each body and besides. More than that end the run.
pub(crate) const CROWD: (usize, usize) = (200, 1_000_000);
/// Under soft steps a fixed body that moves has so many times the mass of all that move freely.
pub(crate) const LARGE_MASS: f64 = 1e6;
/// Length. The margin of a fat box, and the substeps of way that it holds.
pub(crate) const FAT_MARGIN: f64 = 0.4;
pub(crate) const FAT_SUBSTEPS: f64 = 12.0;
/// Length. A pair with a wider gap needs no contact until it closes in, or has it in a block with others like it.
pub(crate) const APART: f64 = 0.3;
/// Length. Two bodies may move so far against each other before their manifold is made anew.
pub(crate) const MANIFOLD_DRIFT: f64 = 0.2;
/// Length in a second, and time: bodies that are all slower for so long fall asleep.
pub(crate) const SLEEP: [f64; 2] = [0.25, 0.25];

// Close encounters

/// Pixels in a second. The most speed that attraction gives a bonded body in a leapfrog step.
pub(crate) const ENCOUNTER_KICK: f64 = 6.0;
/// Share of a frame. A body that needs a shorter step is falling into a point mass.
pub(crate) const SHORTEST_STEP: f64 = 1e-14;

// Formulas

/// Radians that a force which varies may oscillate through in a step, among few bodies and among many.
pub(crate) const FORMULA_ANGLES: [f64; 2] = [0.01, 0.2];
/// Pairs of the direct sum in a second that steps which follow such forces may cost.
pub(crate) const FORMULA_BUDGET: f64 = 2e9;
/// Radians. A smaller turn shows as little as a way of a pixel.
pub(crate) const LEAST_TURN: f64 = 0.01;

// Rules

/// Length. The shortest advance in the search for an overlap. One that is over within a shorter way may be missed.
pub(crate) const SENSOR_STEP: f64 = 0.25;
/// Time. Impacts of an object's particles, or inelastic ones in soft steps, that follow each other sooner are one.
pub(crate) const ONE_CONTACT: f64 = 0.1;
/// Length. The room that is left to a body which has grown until it is wedged. It touches on all sides.
pub(crate) const WEDGE_GAP: f64 = TOUCHING / 8.0;
/// Cues of one sound in a frame that are all kept. Later ones are kept if they are this part of a frame apart.
pub(crate) const CUES: u32 = 64;

// The ledger

/// Pixels. The energy in play includes that of a fall from this height, by which a scene at rest is judged.
pub(crate) const FALL: f64 = 10.0;
/// Pixels in a frame. It also includes that of this speed, far above what rounding stirs up in a scene with no gravity.
pub(crate) const CREEP: f64 = 1e-6;
/// Share of the energy in play. A larger error gets a warning.
pub(crate) const ENERGY_ERROR: f64 = 0.01;
/// Up to so many bodies are summed to find what a merge or a shattering does to the energy of attraction.
pub(crate) const EVENT_BODIES: usize = 2000;
