//! The sound of a film.
