//! A checked formula, and its value. `libm` gives every machine the same bits.

/// A tree of operations on numbers and inputs. Its constructors fold what is constant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expression {
    Number(f64),
    /// The input with this index.
    Input(usize),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    /// A condition, the value if it is not 0, and the value if it is.
    If(Box<[Self; 3]>),
}

/// The values of one input of a formula for many bodies.
#[derive(Clone, Copy, Debug)]
pub enum Operand<'a> {
    /// One value for all of them.
    Same(f64),
    /// A value for each of them.
    Each(&'a [f64]),
}

/// Defines an enum of operations. `apply_all` chooses outside its loop, so that the loop can use vectors.
macro_rules! operations {
    ($name:ident($first:ident $(, $second:ident)?) $table:tt) => {
        operations!(@ $name, $first, ($($second)?), $table);
    };
    (@ $name:ident, $a:ident, (), { $($variant:ident => $value:expr,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum $name { $($variant),+ }

        impl $name {
            #[inline]
            pub(super) fn apply(self, $a: f64) -> f64 {
                match self { $(Self::$variant => $value),+ }
            }

            fn apply_all(self, values: &mut [f64]) {
                match self {
                    $(Self::$variant => values.iter_mut().for_each(|a| *a = Self::$variant.apply(*a))),+
                }
            }
        }
    };
    (@ $name:ident, $a:ident, ($b:ident), { $($variant:ident => $value:expr,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum $name { $($variant),+ }

        impl $name {
            #[inline(always)]
            pub(super) fn apply(self, $a: f64, $b: f64) -> f64 {
                match self { $(Self::$variant => $value),+ }
            }

            fn apply_all(self, values: &mut [f64], others: &[f64]) {
                let pairs = values.iter_mut().zip(others);
                match self {
                    $(Self::$variant => pairs.for_each(|(a, b)| *a = Self::$variant.apply(*a, *b))),+
                }
            }
        }
    };
}

operations!(Unary(a) {
    Negate => -a,
    Square => a * a,
    Cube => a * a * a,
    Abs => a.abs(),
    Sign => if a == 0.0 { 0.0 } else { a.signum() },
    Floor => a.floor(),
    Ceil => a.ceil(),
    Round => a.round(),
    Sqrt => a.sqrt(),
    Cbrt => libm::cbrt(a),
    Exp => libm::exp(a),
    Ln => libm::log(a),
    Log10 => libm::log10(a),
    Log2 => libm::log2(a),
    Sin => libm::sin(a),
    Cos => libm::cos(a),
    Tan => libm::tan(a),
    Asin => libm::asin(a),
    Acos => libm::acos(a),
    Atan => libm::atan(a),
    Sinh => libm::sinh(a),
    Cosh => libm::cosh(a),
    Tanh => libm::tanh(a),
    Not => f64::from(a == 0.0),
});

operations!(Binary(a, b) {
    Add => a + b,
    Subtract => a - b,
    Multiply => a * b,
    Divide => a / b,
    Power => libm::pow(a, b),
    Mod => modulo(a, b),
    Min => if a <= b || a.is_nan() { a } else { b },
    Max => if a >= b || a.is_nan() { a } else { b },
    Hypot => libm::hypot(a, b),
    Atan2 => libm::atan2(a, b),
    Less => f64::from(a < b),
    AtMost => f64::from(a <= b),
    Greater => f64::from(a > b),
    AtLeast => f64::from(a >= b),
    Equal => f64::from(a == b),
    Unequal => f64::from(a != b),
    And => f64::from(a != 0.0 && b != 0.0),
    Or => f64::from(a != 0.0 || b != 0.0),
});

/// The remainder with the sign of `b`, as in spreadsheets.
fn modulo(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

/// How many bodies [`Expression::eval_many`] takes at a time.
const BATCH: usize = 128;

impl Expression {
    pub fn unary(operation: Unary, a: Self) -> Self {
        match a {
            Self::Number(a) => Self::Number(operation.apply(a)),
            a => Self::Unary(operation, Box::new(a)),
        }
    }

    pub fn binary(operation: Binary, a: Self, b: Self) -> Self {
        match (operation, a, b) {
            (Binary::Multiply | Binary::Divide | Binary::Power, a, Self::Number(1.0)) => a,
            (Binary::Power, a, Self::Number(2.0)) => Self::unary(Unary::Square, a),
            (Binary::Power, a, Self::Number(3.0)) => Self::unary(Unary::Cube, a),
            (_, Self::Number(a), Self::Number(b)) => Self::Number(operation.apply(a, b)),
            (_, a, b) => Self::Binary(operation, Box::new([a, b])),
        }
    }

    pub fn choice(condition: Self, yes: Self, no: Self) -> Self {
        match condition {
            Self::Number(0.0) => no,
            Self::Number(_) => yes,
            condition => Self::If(Box::new([condition, yes, no])),
        }
    }

    /// Multiplies it by one number, and then divides it by another.
    pub fn scaled(self, [times, per]: [f64; 2]) -> Self {
        let product = Self::binary(Binary::Multiply, self, Self::Number(times));
        Self::binary(Binary::Divide, product, Self::Number(per))
    }

    /// Gives each input another index.
    pub fn renumber(&mut self, new_index: &mut dyn FnMut(usize) -> usize) {
        match self {
            Self::Number(_) => {}
            Self::Input(index) => *index = new_index(*index),
            Self::Unary(_, a) => a.renumber(new_index),
            Self::Binary(_, pair) => pair.iter_mut().for_each(|one| one.renumber(new_index)),
            Self::If(parts) => parts.iter_mut().for_each(|part| part.renumber(new_index)),
        }
    }

    /// Its value, if it reads no input.
    pub fn constant(&self) -> Option<f64> {
        if let Self::Number(value) = self { Some(*value) } else { None }
    }

    /// Its value, with one number for each input.
    #[inline]
    pub fn eval(&self, inputs: &[f64]) -> f64 {
        match self {
            Self::Number(value) => *value,
            Self::Input(index) => inputs[*index],
            _ => self.eval_operation(inputs),
        }
    }

    fn eval_operation(&self, inputs: &[f64]) -> f64 {
        match self {
            Self::Unary(operation, a) => operation.apply(a.eval(inputs)),
            Self::Binary(operation, pair) => {
                operation.apply(pair[0].eval(inputs), pair[1].eval(inputs))
            }
            Self::If(parts) => parts[if parts[0].eval(inputs) != 0.0 { 1 } else { 2 }].eval(inputs),
            Self::Number(_) | Self::Input(_) => self.eval(inputs),
        }
    }

    /// Fills `results` with the bits that [`eval`](Self::eval) gives for each body. What is the same
    /// for all bodies is computed once.
    pub fn eval_many(&self, inputs: &[Operand], results: &mut [f64]) {
        let varying = self.hoisted(inputs);
        for (batch, results) in results.chunks_mut(BATCH).enumerate() {
            varying.eval_batch(inputs, batch * BATCH, results);
        }
    }

    /// The tree with the value of every part that reads only [`Operand::Same`] in that part's place.
    pub fn hoisted(&self, inputs: &[Operand]) -> Self {
        match self {
            Self::Input(index) => match inputs[*index] {
                Operand::Same(value) => Self::Number(value),
                Operand::Each(_) => self.clone(),
            },
            Self::Number(_) => self.clone(),
            Self::Unary(operation, a) => Self::unary(*operation, a.hoisted(inputs)),
            // `binary` would turn a power into a product, whose last bit may differ.
            Self::Binary(operation, pair) => match pair.each_ref().map(|one| one.hoisted(inputs)) {
                [Self::Number(a), Self::Number(b)] => Self::Number(operation.apply(a, b)),
                pair => Self::Binary(*operation, Box::new(pair)),
            },
            Self::If(parts) => {
                let [condition, yes, no] = parts.each_ref().map(|part| part.hoisted(inputs));
                Self::choice(condition, yes, no)
            }
        }
    }

    fn eval_batch(&self, inputs: &[Operand], start: usize, results: &mut [f64]) {
        let batch_of = |part: &Self, count: usize| {
            let mut values = [0.0; BATCH];
            part.eval_batch(inputs, start, &mut values[..count]);
            values
        };
        match self {
            Self::Number(value) => results.fill(*value),
            Self::Input(index) => match inputs[*index] {
                Operand::Same(value) => results.fill(value),
                Operand::Each(all) => results.copy_from_slice(&all[start..][..results.len()]),
            },
            Self::Unary(operation, a) => {
                a.eval_batch(inputs, start, results);
                operation.apply_all(results);
            }
            Self::Binary(operation, pair) => {
                pair[0].eval_batch(inputs, start, results);
                operation.apply_all(results, &batch_of(&pair[1], results.len()));
            }
            Self::If(parts) => {
                parts[0].eval_batch(inputs, start, results);
                let [yes, no] = [1, 2].map(|part| batch_of(&parts[part], results.len()));
                for (index, result) in results.iter_mut().enumerate() {
                    *result = if *result != 0.0 { yes[index] } else { no[index] };
                }
            }
        }
    }
}
