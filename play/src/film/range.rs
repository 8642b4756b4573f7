//! Goes through the frames that a command asks for.

use std::str::FromStr;

use anyhow::Result;
use flipbook_cli::warn;
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Frame, Header, Reader};

/// The value of `--frames`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frames {
    /// The frames from the first number to the second, or to the end of a film that is shorter.
    Between(u64, u64),
    Last,
}

impl Frames {
    pub const ALL: Self = Self::Between(0, u64::MAX);

    pub fn is_single(self) -> bool {
        !matches!(self, Self::Between(first, last) if first != last)
    }

    /// Calls `visit` with each of these frames, then gives the film's warnings.
    pub fn visit(
        self,
        film: &mut Reader,
        visit: impl FnMut(&Header, &Frame) -> Result<()>,
    ) -> Result<()> {
        self.visit_after(film, 0, &mut |_| Ok(()), visit)
    }

    /// Calls `visit` with each of these frames. `before` gets at least the `reach` frames that come
    /// before them, in order.
    pub fn visit_after(
        self,
        film: &mut Reader,
        reach: u64,
        before: &mut dyn FnMut(&Frame) -> Result<()>,
        mut visit: impl FnMut(&Header, &Frame) -> Result<()>,
    ) -> Result<()> {
        let (first, last) = match self {
            Self::Between(first, last) => (first, last),
            Self::Last => (film.frame_count()?.unwrap_or(0).saturating_sub(1), u64::MAX),
        };
        let (mut frame, mut next, mut found) = (Frame::default(), Frame::default(), false);
        if reach.min(first) > 0 {
            film.seek(first.saturating_sub(reach))?;
        }
        for _ in 0..reach.min(first) {
            if !film.read(&mut next)? {
                break;
            }
            before(&next)?;
        }
        film.seek(first)?;
        while !(found && frame.index == last) && film.read(&mut next)? {
            if reach > 0 && found && self == Self::Last {
                before(&frame)?;
            }
            found = true;
            std::mem::swap(&mut frame, &mut next);
            if self != Self::Last {
                visit(film.header(), &frame)?;
            }
        }
        warn(&film.warnings());
        match (found, self) {
            (false, _) => Err(no_such_frame(film.name(), first, next.index).into()),
            (true, Self::Last) => visit(film.header(), &frame),
            (true, _) => Ok(()),
        }
    }
}

pub fn no_such_frame(film: &str, wanted: u64, count: u64) -> Diagnostic {
    let remedy = match count.checked_sub(1) {
        Some(last) => format!("its frames are 0 to {last}"),
        None => "it has no whole frame yet".to_owned(),
    };
    Diagnostic::error(format!("the film has no frame {wanted}"), remedy).in_file(film)
}

impl FromStr for Frames {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            text.parse().map_err(|_| "write N, A..B or last, with frames counted from 0")
        };
        let (first, last) = match text.split_once("..") {
            None if text == "last" => return Ok(Self::Last),
            None if text == "all" => return Ok(Self::ALL),
            None => (number(text)?, number(text)?),
            Some((first, last)) => (
                if first.is_empty() { 0 } else { number(first)? },
                if matches!(last, "" | "last") { u64::MAX } else { number(last)? },
            ),
        };
        if first <= last {
            Ok(Self::Between(first, last))
        } else {
            Err("the range ends before it starts")
        }
    }
}
