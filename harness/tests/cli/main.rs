//! The command line, tested through the real binary with real processes.

mod building;
mod case_files;
mod check;
mod checkers;
mod comparing;
mod import;
mod interactive;
mod languages;
mod listen;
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
