//! The flags of `stress`.

use super::{JudgingArgs, SubjectArgs};
use clap::Args;
use std::num::NonZeroUsize;

#[derive(Args)]
pub struct StressArgs {
    #[command(flatten)]
    pub subject: SubjectArgs,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value = "1000")]
    pub runs: NonZeroUsize,
    /// The first round's seed [default: random]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// The size that the last round reaches
    #[arg(long, value_name = "N", default_value = "100")]
    pub max_size: NonZeroUsize,
    /// Replace a case of the same name, rather than take another name
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub judging: JudgingArgs,
}
