//! The columns of every section but `[bodies]`, in the order in which their readers take them.

use super::value::Bounds::Any;
use super::value::{Field, Kind};
use crate::GraphKind;
use crate::animation::BondKind;
use crate::formula::Dimension;
use crate::words::Word;

/// A table: for each column its name, kind, dimension, default and meaning.
macro_rules! section {
    ($table:ident[$count:literal]: $($name:literal, $kind:expr $(=> $dimension:ident)?, $default:literal, $help:literal;)+) => {
        pub(super) static $table: [Field; $count] =
            [$(Field { names: &[$name], kind: $kind, dimension: dimension!($($dimension)?), default: $default, help: $help }),+];
    };
}

const NUMBER: Kind = Kind::Number(Any);

section! { BONDS[23]:
    "a", Kind::Text, "", "The name or id of a body, or of the bodies of a row.";
    "b", Kind::Text, "", "The other body. Without it, the bodies of `a` make a chain.";
    "kind", Kind::Word(BondKind::SPELLINGS), "", "Without it, a bond with `over` is a rope, one with `stiffness` a spring, and any other a rod.";
    "length", NUMBER => LENGTH, "", "The length of a spring, rod or rope. By default it is the distance as the bond is made.";
    "stiffness", NUMBER => STIFFNESS, "", "The force per length of a spring, or of a rope that stretches.";
    "damping", NUMBER => DAMPING, "0", "The force per speed of stretching. It needs a `stiffness`.";
    "strength", NUMBER => FORCE, "", "The force above which the bond breaks.";
    "x", NUMBER => LENGTH, "", "The x of a hinge. By default it is at the centre of the smaller body.";
    "y", NUMBER => LENGTH, "", "The y of a hinge.";
    "motor", NUMBER, "", "The spin in degrees at which a hinge turns `b` against `a`, or the speed of a slider. It may be a formula of `t`.";
    "torque", NUMBER => ENERGY, "", "The most torque that a hinge's motor exerts.";
    "start", NUMBER => TIME, "0", "The time before which the bond is not made.";
    "ax", NUMBER => LENGTH, "", "The x in the room at which a spring, rod or rope is attached to `a`. By default that is its centre of mass.";
    "ay", NUMBER => LENGTH, "", "The y at which it is attached to `a`.";
    "bx", NUMBER => LENGTH, "", "The x at which it is attached to `b`.";
    "by", NUMBER => LENGTH, "", "The y at which it is attached to `b`.";
    "direction", NUMBER => ANGLE, "", "The direction in which a slider runs, anticlockwise from the right.";
    "min", NUMBER, "", "The least angle of a hinge or travel of a slider, from where it is made: 0 or less.";
    "max", NUMBER, "", "The most angle of a hinge or travel of a slider: 0 or more.";
    "force", NUMBER => FORCE, "", "The most force that a slider's motor exerts.";
    "over", Kind::Text, "", "The discs that a rope runs over, in order from `a`.";
    "color", Kind::Colors, "", "The colour, several between `|`, or `rainbow`.";
    "width", NUMBER, "", "The width at which it is drawn, in pixels. With 0 it is hidden.";
}

section! { VARIABLES[4]:
    "name", Kind::Text, "", "The name by which formulas read it.";
    "value", Kind::Text, "", "A number with its unit, a formula or a text.";
    "min", NUMBER, "", "The least value. With `max` too, the variable is a slider in a web page.";
    "max", NUMBER, "", "The greatest value.";
}

section! { CHANGES[5]:
    "time", NUMBER => TIME, "", "When the change is made.";
    "body", Kind::Text, "", "The bodies whose column changes. Without it, a setting or a variable does.";
    "setting", Kind::Text, "", "The name of the setting, the variable or the column.";
    "value", Kind::Text, "", "Its new value.";
    "ease", NUMBER, "0", "The seconds of film over which a setting of the view glides there.";
}

section! { RULES[7]:
    "when", Kind::Text, "", "`touch`, `leave`, `escape`, `wall`, or a formula such as `y<0` that turns true.";
    "body", Kind::Text, "", "The body that it is about. Without it, any body.";
    "with", Kind::Text, "", "The body that is touched. Without it, any body.";
    "set", Kind::Text, "", "A column, a setting or a variable to change, or `remove`, `shatter`, `copy` or `stop`.";
    "value", Kind::Text, "", "The new value, which is computed at that instant.";
    "times", NUMBER, "", "How often the rule acts at most.";
    "ease", NUMBER, "0", "The seconds of film over which a setting of the view glides there.";
}

section! { SOUND[6]:
    "when", Kind::Text, "", "`touch`, `leave`, `escape`, `wall`, or a formula such as `y<0` that turns true.";
    "body", Kind::Text, "", "The body that it is about. Without it, any body.";
    "with", Kind::Text, "", "The body that is touched. Without it, any body.";
    "sound", Kind::Text, "", "`click`, `wood`, `marimba`, `bell`, `sine`, or a WAV file.";
    "notes", Kind::Text, "", "A list such as `C4 E4 G4`, or a MIDI file. Each cause plays the next note.";
    "volume", NUMBER, "1", "A factor from 0 to 10.";
}

section! { TEXT[8]:
    "text", Kind::Text, "", "The caption. A formula in braces, such as `{ball.speed:.2}`, shows its value.";
    "x", NUMBER, "", "The x of its middle in pixels, from the picture's left edge or from its `body`.";
    "y", NUMBER, "", "The y of its middle in pixels, down from the picture's top edge or from its `body`.";
    "size", NUMBER, "24", "The height of its letters in pixels.";
    "color", Kind::Color, "", "Its colour.";
    "start", NUMBER => TIME, "0", "The time from which it shows.";
    "end", NUMBER => TIME, "", "The time until which it shows.";
    "body", Kind::Text, "", "The body that it goes with.";
}

section! { GRAPHS[5]:
    "y", Kind::Text, "", "A formula, or several between `|`.";
    "x", Kind::Text, "", "A formula; by default the time. For a histogram, the expected density as a formula of `x`.";
    "body", Kind::Text, "", "The bodies whose columns the formulas read.";
    "kind", Kind::Word(GraphKind::SPELLINGS), "line", "How the values are drawn.";
    "place", Kind::Text, "top-right", "A corner, or `x y width height` in pixels.";
}
