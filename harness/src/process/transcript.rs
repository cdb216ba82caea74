//! The end of a conversation, in bounded memory.

use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

/// The last things said, in order.
#[derive(Debug, Default)]
pub struct Transcript {
    pub turns: VecDeque<(Side, Vec<u8>)>,
    pub is_cut: bool,
}

impl Transcript {
    const TURNS: usize = 32;
    const TURN_BYTES: usize = 4 << 10;

    pub(super) fn record(&mut self, side: Side, bytes: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != side) {
            self.turns.push_back((side, Vec::new()));
        }
        if self.turns.len() > Self::TURNS {
            self.turns.pop_front();
            self.is_cut = true;
        }
        if let Some((_, turn)) = self.turns.back_mut() {
            turn.extend_from_slice(bytes);
            self.is_cut |= turn.len() > Self::TURN_BYTES;
            turn.drain(..turn.len().saturating_sub(Self::TURN_BYTES));
        }
    }
}
