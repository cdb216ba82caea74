//! The flags of `new`.

use super::Force;
use clap::Args;

#[derive(Args)]
pub struct NewArgs {
    /// The problem: letters, digits, _ and -
    pub name: String,
    /// rust, cpp, c, python, pypy, java, kotlin, javascript, go, or one from harness.toml [default: rust]
    #[arg(long)]
    pub language: Option<String>,
    #[command(flatten)]
    pub writing: Force,
}
