//! A short diff of the text around the first difference. It only explains: the comparison has
//! already decided.

use crate::compare::{Mismatch, Rules, Spacing, Window, is_space};
use crate::console::{BAD, FAINT, GOOD};
use crate::text::{character_start, inert};
use similar::{Algorithm, DiffTag};
use std::ops::Range;
use std::time::{Duration, Instant};

const DEADLINE: Duration = Duration::from_millis(100);
const DIFFED_LINES: usize = 500;
const SHOWN_CHANGES: usize = 5;
const CONTEXT_LINES: usize = 2;
/// A long line is cut to this many bytes on each side of its difference.
const HALF_WIDTH: usize = 44;

#[derive(Clone, Copy)]
struct Line<'a> {
    number: u64,
    /// With its line feed, if it has one.
    text: &'a [u8],
}

/// One side's lines from the difference on, and a few before it.
struct Side<'a> {
    before: Vec<Line<'a>>,
    lines: Vec<Line<'a>>,
    /// The differing byte and its token, within the first line.
    focus: Focus,
    is_whole: bool,
}

#[derive(Clone)]
struct Focus {
    at: usize,
    token: Range<usize>,
}

/// An expected line beside the output's. Either may be absent.
struct Pair<'a> {
    expected: Option<Line<'a>>,
    actual: Option<Line<'a>>,
    differs: bool,
}

impl<'a> Side<'a> {
    fn new(window: &'a Window, rules: &Rules) -> Self {
        let start = memchr::memrchr(b'\n', &window.bytes[..window.at]).map_or(0, |index| index + 1);
        let first = window.position_of(start).line;
        let split = |text: &'a [u8]| text.split_inclusive(|&byte| byte == b'\n');
        let before = split(&window.bytes[..start]).rev().zip((1..first).rev()).take(CONTEXT_LINES);
        let mut before: Vec<_> = before.map(|(text, number)| Line { number, text }).collect();
        before.reverse();
        let lines =
            split(&window.bytes[start..]).zip(first..).map(|(text, number)| Line { number, text });
        let mut lines: Vec<_> = lines.take(DIFFED_LINES + 1).collect();
        let is_whole = window.reaches_end && lines.len() <= DIFFED_LINES;
        if !is_whole && lines.len() > 1 {
            // The window may end inside this one.
            lines.pop();
        }
        let is_padding = |line: &mut Line| {
            is_whole && rules.spacing != Spacing::Exact && tokens(line.text).next().is_none()
        };
        while lines.pop_if(is_padding).is_some() {}
        let focus = Focus {
            at: window.at - start,
            token: window.token.start - start..window.token.end - start,
        };
        Self { before, lines, focus, is_whole }
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.chunk_by(|&a, &b| is_space(a) == is_space(b)).filter_map(move |chunk| {
        end += chunk.len();
        (!is_space(chunk[0])).then(|| end - chunk.len()..end)
    })
}

/// Where two lines first differ under the rules, on each side.
fn difference(lines: [&[u8]; 2], rules: &Rules) -> Option<[Focus; 2]> {
    let mut sides = lines.map(tokens);
    let mut ends = [0, 0];
    loop {
        let next = [0, 1].map(|side| sides[side].next());
        let starts =
            [0, 1].map(|side| next[side].as_ref().map_or(lines[side].len(), |token| token.start));
        let gaps = [0, 1].map(|side| &lines[side][ends[side]..starts[side]]);
        let shared = |[a, b]: [&[u8]; 2]| a.iter().zip(b).take_while(|(a, b)| a == b).count();
        if rules.spacing == Spacing::Exact && gaps[0] != gaps[1] {
            return Some(ends.map(|end| end + shared(gaps)).map(|at| Focus { at, token: at..at }));
        }
        if next == [None, None] {
            return None;
        }
        let ranges = [0, 1].map(|side| next[side].clone().unwrap_or(ends[side]..ends[side]));
        let texts = [0, 1].map(|side| &lines[side][ranges[side].clone()]);
        if !rules.accepts_token(texts[0], texts[1]) {
            return Some(ranges.map(|token| Focus { at: token.start + shared(texts), token }));
        }
        ends = ranges.map(|token| token.end);
    }
}

/// Lines up the two sides: line by line, unless missing or extra lines explain it more briefly.
fn align<'a>(expected: &Side<'a>, actual: &Side<'a>, rules: &Rules) -> Vec<Pair<'a>> {
    let pair = |old: Option<usize>, new: Option<usize>| {
        let expected = old.and_then(|index| expected.lines.get(index).copied());
        let actual = new.and_then(|index| actual.lines.get(index).copied());
        let is_same = expected
            .zip(actual)
            .is_some_and(|(a, b)| difference([a.text, b.text], rules).is_none());
        // The first lines hold the difference, even if it lies in how they were reached.
        Pair { expected, actual, differs: !is_same || (old, new) == (Some(0), Some(0)) }
    };
    // Where a window is cut, a line that it lacks may just lie beyond it.
    let is_known = |pair: &Pair| {
        (pair.expected.is_some() || expected.is_whole) && (pair.actual.is_some() || actual.is_whole)
    };
    let trimmed = |mut pairs: Vec<Pair<'a>>| {
        pairs.truncate(pairs.iter().rposition(is_known).map_or(1, |last| last + 1));
        pairs
    };
    let longer = expected.lines.len().max(actual.lines.len());
    let in_place = trimmed((0..longer).map(|index| pair(Some(index), Some(index))).collect());

    let key = |line: &Line| match rules.spacing {
        Spacing::Exact => line.text.to_vec(),
        _ => tokens(line.text).map(|token| &line.text[token]).collect::<Vec<_>>().join(&b' '),
    };
    let [old, new] = [expected, actual].map(|side| side.lines.iter().map(key).collect::<Vec<_>>());
    let edits = similar::capture_diff_slices_deadline(
        Algorithm::Myers,
        &old,
        &new,
        Some(Instant::now() + DEADLINE),
    );
    let starts_with_change = edits.first().is_some_and(|edit| edit.tag() != DiffTag::Equal);
    let mut shifted = Vec::new();
    for edit in edits {
        let (mut old, mut new) = (edit.old_range(), edit.new_range());
        shifted.extend((0..old.len().max(new.len())).map(|_| pair(old.next(), new.next())));
    }
    let shifted = trimmed(shifted);
    let cost = |pairs: &[Pair]| pairs.iter().filter(|pair| pair.differs).count();
    let finds_common_lines = cost(&shifted) < shifted.len();
    if starts_with_change && finds_common_lines && cost(&shifted) < cost(&in_place) {
        shifted
    } else {
        in_place
    }
}

pub fn rows(mismatch: &Mismatch) -> Vec<String> {
    let rules = &mismatch.rules;
    let [expected, actual] =
        [&mismatch.expected, &mismatch.actual].map(|window| Side::new(window, rules));
    let pairs = align(&expected, &actual, rules);
    let changes: Vec<usize> = (0..pairs.len()).filter(|&index| pairs[index].differs).collect();
    let shown = &changes[..changes.len().min(SHOWN_CHANGES)];
    let is_shown = |index: usize| {
        shown.contains(&index)
            || (!pairs[index].differs && shown.iter().any(|at| at.abs_diff(index) == 1))
    };
    let visible: Vec<usize> = (0..pairs.len()).filter(|&index| is_shown(index)).collect();
    let numbers =
        visible.iter().flat_map(|&index| [pairs[index].expected, pairs[index].actual]).flatten();
    let page = Page {
        digits: numbers.map(|line| line.number.to_string().len()).max().unwrap_or(1),
        rules,
    };

    let mut rows: Vec<_> = actual.before.iter().map(|&line| page.context(line)).collect();
    for (place, &index) in visible.iter().enumerate() {
        if place > 0 && visible[place - 1] + 1 < index {
            rows.push(format!("{FAINT}  {:>1$} |{FAINT:#}", "⋮", page.digits));
        }
        rows.extend(match pairs[index] {
            Pair { differs: false, actual: Some(line), .. } => vec![page.context(line)],
            Pair { expected: Some(old), actual: Some(new), .. } => {
                let first = [expected.focus.clone(), actual.focus.clone()];
                let foci = if index == 0 { None } else { difference([old.text, new.text], rules) };
                let [old_focus, new_focus] = foci.unwrap_or(first);
                let (old_row, _) = page.changed('-', old, Some(old_focus));
                let (new_row, marker) = page.changed('+', new, Some(new_focus));
                vec![old_row, new_row, marker]
            }
            Pair { expected: Some(old), .. } => vec![page.changed('-', old, None).0],
            Pair { actual, .. } => {
                actual.map(|new| page.changed('+', new, None).0).into_iter().collect()
            }
        });
    }
    let is_whole = expected.is_whole && actual.is_whole;
    match changes.len() - shown.len() {
        0 if is_whole => {}
        0 => rows.push(format!("{FAINT}… the rest was not compared, and more may differ{FAINT:#}")),
        more => {
            let (bound, noun) = (
                if is_whole { "" } else { "at least " },
                if more == 1 { "line differs" } else { "lines differ" },
            );
            rows.push(format!("{FAINT}… {bound}{more} more {noun}{FAINT:#}"));
        }
    }
    rows
}

struct Page<'a> {
    digits: usize,
    rules: &'a Rules,
}

impl Page<'_> {
    /// The parts of a line before, in and after the focus, cut to fit.
    fn excerpt(&self, line: Line, focus: Option<&Focus>) -> [String; 3] {
        let is_exact = self.rules.spacing == Spacing::Exact;
        let text = if is_exact {
            line.text.strip_suffix(b"\n").unwrap_or(line.text)
        } else {
            line.text.trim_ascii_end()
        };
        let Focus { at, token } = focus.cloned().unwrap_or(Focus { at: 0, token: 0..0 });
        let from = if text.len() <= 2 * HALF_WIDTH {
            0
        } else {
            at.min(text.len()).saturating_sub(HALF_WIDTH)
        };
        let to = text.len().min(from + 2 * HALF_WIDTH);
        let cuts = [from, token.start, token.end, to]
            .map(|index| character_start(text, index.clamp(from, to)));
        let [before, marked, after] =
            [0, 1, 2].map(|part| inert(&text[cuts[part]..cuts[part + 1].max(cuts[part])]));
        let ending = match to < text.len() {
            true => "…",
            false if is_exact && !line.text.ends_with(b"\n") => " (no line feed)",
            false => "",
        };
        [format!("{}{before}", if from > 0 { "…" } else { "" }), marked, after + ending]
    }

    fn context(&self, line: Line) -> String {
        format!(
            "{FAINT}  {:1$} |{FAINT:#} {2}",
            line.number,
            self.digits,
            self.excerpt(line, None).concat()
        )
    }

    /// The row, and one that points at its focus for readers without colour.
    fn changed(&self, sign: char, line: Line, focus: Option<Focus>) -> (String, String) {
        let colour = if sign == '-' { GOOD } else { BAD };
        let strong = colour.bold().underline();
        let [before, marked, after] = self.excerpt(line, focus.as_ref());
        let (number, digits) = (line.number, self.digits);
        let row = format!(
            "{colour}{sign} {number:digits$} | {before}{strong}{marked}{strong:#}{colour}{after}{colour:#}"
        );
        // In a token that is too long to take in, only the differing character is pointed at.
        let (indent, length) = match focus {
            Some(Focus { at, token }) if token.len() > HALF_WIDTH / 2 => {
                (self.excerpt(line, Some(&Focus { at, token: at..at }))[0].chars().count(), 1)
            }
            _ => (before.chars().count(), marked.chars().count().max(1)),
        };
        (
            row,
            format!(
                "{FAINT}  {:digits$} |{FAINT:#} {:indent$}{colour}{}{colour:#}",
                "",
                "",
                "^".repeat(length)
            ),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::compare;

    fn diff(expected: &[u8], actual: &[u8], spacing: Spacing) -> Option<Vec<String>> {
        let mismatch = compare(expected, actual, Rules { spacing, ..Rules::default() }).unwrap()?;
        Some(
            rows(&mismatch)
                .iter()
                .map(|row| anstream::adapter::strip_str(row).to_string())
                .collect(),
        )
    }

    #[test]
    fn a_missing_line_is_one_change() {
        let rows = diff(b"a\nb\nc\nd\ne\n", b"a\nc\nd\ne\n", Spacing::Tokens).unwrap();
        assert_eq!(rows, ["  1 | a", "- 2 | b", "  2 | c"]);
    }

    #[test]
    fn a_short_line_is_shown_beside_the_full_one() {
        let rows = diff(b"1 2 3\n", b"1 2\n", Spacing::Tokens).unwrap();
        assert_eq!(rows, ["- 1 | 1 2 3", "+ 1 | 1 2", "    |    ^"]);
    }

    #[test]
    fn any_difference_gets_a_row() {
        let mut rng = fastrand::Rng::with_seed(3);
        let pieces: [&[u8]; 9] =
            [b"1", b"22", b" ", b"\n", b"\r\n", b"\x0b", b"\xff", "é".as_bytes(), &[b'x'; 70]];
        for round in 0..20_000 {
            let [expected, actual] = [(); 2].map(|()| {
                (0..rng.usize(..8))
                    .flat_map(|_| pieces[rng.usize(..9)])
                    .copied()
                    .collect::<Vec<_>>()
            });
            if let Some(rows) = diff(
                &expected,
                &actual,
                [Spacing::Tokens, Spacing::Lines, Spacing::Exact][round % 3],
            ) {
                assert!(
                    rows.iter().any(|row| row.starts_with(['-', '+'])),
                    "{expected:?} {actual:?}"
                );
            }
        }
    }
}
