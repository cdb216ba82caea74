//! The command line, tested through the real binary with real processes.

mod building;
mod case_files;
mod check;
mod checkers;
mod comparing;
mod hints;
mod import;
mod imported_packages;
mod interactive;
mod languages;
mod listen;
mod notes;
mod packages;
mod processes;
mod reports;
mod selection;
mod settings;
mod shipped;
mod stress;
mod support;
mod verdicts;
mod watch;
mod writing;
