//! Ways to make an input smaller without knowing its format. The validator sorts out the nonsense.

use std::ops::Range;

/// The most edits of each kind. The later ones get their turn once the input has shrunk.
const MOST_EDITS: usize = 5000;
/// A block with more lines than this loses lines before it loses columns.
const TALLEST_BLOCK: usize = 100;

/// Replacements that do not overlap, in order.
pub struct Edit(Vec<(Range<usize>, String)>);

impl Edit {
    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let mut text = text.to_vec();
        for (range, replacement) in self.0.iter().rev() {
            text.splice(range.clone(), replacement.bytes());
        }
        text
    }
}

/// Every edit leaves the text shorter or a number in it nearer zero, so editing comes to an end.
/// The boldest come first.
pub fn candidates(text: &[u8]) -> Vec<Edit> {
    let input = Input::new(text);
    let mut edits = Vec::new();
    edits.extend(input.fewer_lines().take(MOST_EDITS));
    edits.extend(input.fewer_tokens().take(MOST_EDITS));
    edits.extend(input.shorter_words().take(MOST_EDITS));
    edits.extend(input.smaller_numbers().take(MOST_EDITS));
    edits
}

type Span = Range<usize>;

struct Input<'a> {
    text: &'a [u8],
    lines: Vec<Span>,
    tokens: Vec<Span>,
    numbers: Vec<(Span, i128)>,
}

impl<'a> Input<'a> {
    fn new(text: &'a [u8]) -> Self {
        let lines = ranges(text.split_inclusive(|&byte| byte == b'\n'));
        let mut tokens =
            ranges(text.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()));
        tokens.retain(|token| !text[token.start].is_ascii_whitespace());
        let value = |token: &Span| str::from_utf8(&text[token.clone()]).ok()?.parse().ok();
        let numbers = tokens.iter().filter_map(|token| Some((token.clone(), value(token)?)));
        let numbers = numbers.take(MOST_EDITS).collect();
        Self { text, lines, tokens, numbers }
    }

    fn fewer_lines(&self) -> impl Iterator<Item = Edit> {
        // The first line most often holds the lengths, so it is no part of the list.
        let body = self.lines.get(1..).unwrap_or_default();
        let from_body = runs(body.len()).flat_map(|run| {
            let cut = body[run.start].start..body[run.end - 1].end;
            self.removals(&[cut], run.len(), body.len())
        });
        from_body.chain(self.lines.first().map(|first| Edit(vec![(first.clone(), String::new())])))
    }

    fn fewer_tokens(&self) -> impl Iterator<Item = Edit> {
        let rows: Vec<&[Span]> = self.lines.iter().map(|line| within(&self.tokens, line)).collect();
        // Lists of one length, such as a matrix's rows, may have to lose the same column.
        let blocks = rows.get(1..).unwrap_or_default().chunk_by(|a, b| a.len() == b.len());
        let blocks = blocks.filter(|block| (2..=TALLEST_BLOCK).contains(&block.len()));
        let groups: Vec<Vec<&[Span]>> = blocks.chain(rows.chunks(1)).map(<[_]>::to_vec).collect();
        groups.into_iter().flat_map(move |group| {
            let width = group[0].len();
            partial_runs(width).flat_map(move |run| {
                let cuts: Vec<_> = group.iter().map(|row| with_separator(row, &run)).collect();
                self.removals(&cuts, run.len(), width)
            })
        })
    }

    fn shorter_words(&self) -> impl Iterator<Item = Edit> {
        let is_word = |token: &&Span| {
            !matches!(self.text[token.start], b'0'..=b'9' | b'-')
                && self.text[(*token).clone()].is_ascii()
        };
        self.tokens.iter().filter(is_word).flat_map(move |word| {
            partial_runs(word.len()).flat_map(move |run| {
                let cut = word.start + run.start..word.start + run.end;
                self.removals(&[cut], run.len(), word.len())
            })
        })
    }

    fn smaller_numbers(&self) -> impl Iterator<Item = Edit> {
        self.numbers.iter().flat_map(|(place, value)| {
            let replace = |smaller: i128| Edit(vec![(place.clone(), smaller.to_string())]);
            nearer_zero(*value).into_iter().map(replace)
        })
    }

    /// Removes `count` items from a list of `length`: together with each number before it that
    /// may be its length, lowered to match, and then alone.
    fn removals(&self, cuts: &[Span], count: usize, length: usize) -> Vec<Edit> {
        let (count, length) = (count as i128, length as i128);
        let earlier =
            &self.numbers[..self.numbers.partition_point(|(place, _)| place.end <= cuts[0].start)];
        let exact = earlier.iter().rfind(|(_, value)| *value == length);
        let plausible = earlier.iter().filter(|(_, value)| (count..=length + 1).contains(value));
        let mut lengths: Vec<_> = exact.into_iter().chain(plausible.take(3)).collect();
        lengths.dedup();
        let lowered =
            lengths.iter().map(|(place, value)| Some((place.clone(), (value - count).to_string())));
        let removed = || cuts.iter().map(|cut| (cut.clone(), String::new()));
        lowered
            .chain([None])
            .map(|lowered| Edit(lowered.into_iter().chain(removed()).collect()))
            .collect()
    }
}

fn ranges<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Vec<Range<usize>> {
    let mut end = 0;
    pieces
        .map(|piece| {
            end += piece.len();
            end - piece.len()..end
        })
        .collect()
}

fn within<'a>(tokens: &'a [Range<usize>], line: &Range<usize>) -> &'a [Range<usize>] {
    let [from, to] =
        [line.start, line.end].map(|edge| tokens.partition_point(|token| token.start < edge));
    &tokens[from..to]
}

/// The whole of `count` items, then halves, quarters and so on.
fn runs(count: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(count).filter(|&count| count > 0), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    });
    lengths.flat_map(move |length| {
        (0..count).step_by(length).map(move |start| start..count.min(start + length))
    })
}

/// The runs that leave something.
fn partial_runs(count: usize) -> impl Iterator<Item = Range<usize>> {
    runs(count).filter(move |run| run.len() < count)
}

/// Some of a line's tokens, with the space on one side of them.
fn with_separator(row: &[Range<usize>], run: &Range<usize>) -> Range<usize> {
    match row.get(run.end) {
        Some(next) => row[run.start].start..next.start,
        None => row[run.start - 1].end..row[run.end - 1].end,
    }
}

/// Small values, then ever shorter steps down, which finds a threshold by bisection.
fn nearer_zero(value: i128) -> Vec<i128> {
    let steps =
        std::iter::successors(Some(value / 2), |step| Some(step / 2)).take_while(|&step| step != 0);
    let mut values: Vec<i128> = [0, 1, 2]
        .map(|small| small * value.signum())
        .into_iter()
        .chain(steps.map(|step| value - step))
        .collect();
    values.retain(|smaller| smaller.unsigned_abs() < value.unsigned_abs());
    values.dedup();
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(text: &str) -> Vec<String> {
        candidates(text.as_bytes())
            .iter()
            .map(|edit| String::from_utf8(edit.apply(text.as_bytes())).unwrap())
            .collect()
    }

    #[test]
    fn a_length_follows_its_list() {
        for (text, smaller) in [
            ("3\n7 8 9\n", "2\n7 9\n"),
            ("3\n7 8 9\n4 5 6\n", "2\n7 8\n4 5\n"),
            ("9 3\n1 2\n2 3\n3 4\n", "9 2\n1 2\n3 4\n"),
            ("4\nabcd\n", "2\ncd\n"),
            ("-100\n", "-50\n"),
        ] {
            assert!(
                results(text).iter().any(|result| result == smaller),
                "{text:?} to {smaller:?}"
            );
        }
    }

    #[test]
    fn a_large_input_gets_a_bounded_list() {
        let matrix = ("7 ".repeat(500) + "\n").repeat(500);
        assert!((MOST_EDITS..=4 * MOST_EDITS).contains(&candidates(matrix.as_bytes()).len()));
    }

    #[test]
    fn every_edit_makes_progress() {
        let mut rng = fastrand::Rng::with_seed(4);
        let pieces = ["0", "1", "3", "12", "-", "+", " ", " ", "\n", "\n", "ab", "é"];
        let weight = |text: &str| {
            (
                text.len(),
                text.split_whitespace()
                    .flat_map(str::parse::<i128>)
                    .map(i128::unsigned_abs)
                    .sum::<u128>(),
            )
        };
        for _ in 0..2000 {
            let text: String =
                (0..rng.usize(..16)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            for result in results(&text) {
                assert!(weight(&result) < weight(&text), "{text:?} to {result:?}");
            }
        }
    }
}
