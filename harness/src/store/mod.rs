//! Writes files into the workspace: whole files, and all of them or none, even if the harness is
//! killed halfway. It replaces nothing unless told to.

mod case;
mod changes;
mod journal;

pub use case::CaseTexts;
pub use changes::{Changes, Content, Existing};
pub use journal::recover;
