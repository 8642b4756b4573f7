//! Rules, through the programs.
