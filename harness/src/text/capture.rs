//! The two ends of a stream of any length, in bounded memory.

use std::io;

const KEPT: usize = 16 << 10;

#[derive(Clone, Debug, Default)]
pub struct Capture {
    head: Vec<u8>,
    /// What followed the head, less whatever was dropped from between the two.
    tail: Vec<u8>,
    total: u64,
}

impl Capture {
    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (head, rest) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        if rest.len() >= KEPT {
            self.tail.clear();
        } else if self.tail.len() > 2 * KEPT {
            self.tail.drain(..self.tail.len() - KEPT);
        }
        self.tail.extend_from_slice(&rest[rest.len().saturating_sub(KEPT)..]);
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// All that was kept, with a line of `…` where the middle is missing.
    pub fn bytes(&self) -> Vec<u8> {
        let whole = (self.head.len() + self.tail.len()) as u64 == self.total;
        let gap = if whole { "" } else { "\n…\n" };
        [&self.head, gap.as_bytes(), &self.tail].concat()
    }
}

impl io::Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_both_ends_however_the_stream_is_cut() {
        let stream: Vec<u8> = (0..200_000u32).flat_map(u32::to_le_bytes).collect();
        for piece in [7, KEPT - 1, KEPT, 100_000] {
            let mut capture = Capture::default();
            stream.chunks(piece).for_each(|chunk| capture.push(chunk));
            assert_eq!(capture.head, stream[..KEPT]);
            assert!(stream.ends_with(&capture.tail));
            assert!((KEPT..=3 * KEPT).contains(&capture.tail.len()));
        }
    }
}
