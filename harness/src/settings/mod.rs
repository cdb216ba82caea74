//! Settings as users state them, layer by layer, and the languages. What the settings mean for
//! judging is `task`'s business.

mod file;
mod groups;
mod keys;
mod language;
mod languages;
mod quantities;
mod values;

pub use file::{Merged, Scope, merge_into_toml, read_languages};
pub use groups::{Aggregate, CheckerScore, GroupKeys, Objective, PassesIf, Points, ROOT_GROUP};
pub use keys::Settings;
pub use language::Language;
pub use languages::Languages;
pub use quantities::{Epsilon, Mebibytes, Seconds};
pub use values::{Compare, Edition, PackageFormat, Paths, Protocol};
