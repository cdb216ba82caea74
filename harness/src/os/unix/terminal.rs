//! Reads single keys from the terminal, and puts it back as it was.

use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetpgrp, tcsetattr,
};
use std::io;
use std::sync::{Mutex, PoisonError};

static ORIGINAL: Mutex<Option<Termios>> = Mutex::new(None);

/// While it lives, stdin gives each key at once and without an echo. Ctrl-C still interrupts.
pub struct SingleKeys(());

impl SingleKeys {
    /// `None` unless stdin is a terminal and the harness is in its foreground.
    pub fn new() -> Option<Self> {
        tcgetpgrp(io::stdin()).ok().filter(|&group| group == rustix::process::getpgrp())?;
        let mut modes = tcgetattr(io::stdin()).ok()?;
        *ORIGINAL.lock().unwrap_or_else(PoisonError::into_inner) = Some(modes.clone());
        modes.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        modes.special_codes[SpecialCodeIndex::VMIN] = 1;
        tcsetattr(io::stdin(), OptionalActions::Now, &modes).ok().map(Self)
    }
}

impl Drop for SingleKeys {
    fn drop(&mut self) {
        restore();
    }
}

pub(super) fn restore() {
    if let Some(modes) = ORIGINAL.lock().unwrap_or_else(PoisonError::into_inner).take() {
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &modes);
    }
}
