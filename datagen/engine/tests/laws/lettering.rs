//! Bodies in the shape of letters.
