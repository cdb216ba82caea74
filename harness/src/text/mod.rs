//! Bytes from files and programs, turned into text. It knows nothing of cases or verdicts.

mod capture;
pub mod encoding;
mod show;

pub use capture::Capture;
pub use show::{character_start, counted, inert, inert_lines, lookalike, shown, suggestion};
