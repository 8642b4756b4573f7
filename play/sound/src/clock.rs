//! From simulated time to the film's, within one frame.

/// How simulated time passes from one frame to the next: at one rate, and from some moment on at another.
pub(crate) struct Clock {
    start: f64,
    /// The simulated time that a whole frame would take at each of the two rates.
    rates: [f64; 2],
    /// The share of the frame that passes at the first.
    share: f64,
}

impl Clock {
    /// Takes the times of four frames in a row, and is for the time between the middle two.
    ///
    /// A film stores no `time_scale`. Where that changes within a frame, the frames on either side tell the two
    /// rates, and the frame's own length tells when.
    pub fn new([earlier, start, end, later]: [f64; 4]) -> Self {
        /// Rates that differ by less than this share do so by rounding.
        const SAME: f64 = 1e-6;
        let (own, rates) = (end - start, [start - earlier, later - end]);
        let share = (own - rates[1]) / (rates[0] - rates[1]);
        let differ = (rates[0] - rates[1]).abs() > SAME * own;
        if differ && rates[0] > 0.0 && rates[1] > 0.0 && share > 0.0 && share < 1.0 {
            Self { start, rates, share }
        } else {
            Self { start, rates: [own; 2], share: 1.0 }
        }
    }

    /// How far through the frame a time is, from 0 to 1, and the simulated time that a frame takes then.
    pub fn place(&self, time: f64) -> (f64, f64) {
        let ([first, second], passed) = (self.rates, time - self.start);
        let (share, rate) = match passed - self.share * first {
            rest if rest > 1e-9 * first => (self.share + rest / second, second),
            _ => (passed / first, first),
        };
        (if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) }, rate)
    }
}
