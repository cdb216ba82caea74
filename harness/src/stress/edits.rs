//! Ways to make an input smaller without knowing its format. The validator sorts out the nonsense.

use std::ops::Range;

/// Beyond this, nobody will read the input anyway, and the list of edits would be huge.
const MOST_ITEMS: usize = 2000;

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
    let lines = ranges(text.split_inclusive(|&byte| byte == b'\n'));
    let pieces = ranges(text.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()));
    let tokens: Vec<_> =
        pieces.into_iter().filter(|piece| !text[piece.start].is_ascii_whitespace()).collect();
    let numbers: Vec<(Range<usize>, i128)> = tokens
        .iter()
        .take(MOST_ITEMS)
        .filter_map(|token| {
            Some((token.clone(), str::from_utf8(&text[token.clone()]).ok()?.parse().ok()?))
        })
        .collect();

    let mut edits = Vec::new();
    // A list that loses items usually needs its length lowered too, and that stands before it.
    let mut remove = |cuts: &[Range<usize>], items: usize, of: usize| {
        let start = cuts[0].start;
        let cuts = || cuts.iter().map(|cut| (cut.clone(), String::new()));
        let earlier = || {
            numbers.iter().filter(|(place, value)| place.end <= start && *value >= items as i128)
        };
        let exact = earlier().rfind(|(_, value)| *value == of as i128);
        let mut lengths: Vec<_> = exact
            .into_iter()
            .chain(earlier().filter(|(_, value)| *value <= of as i128 + 1).take(3))
            .collect();
        lengths.dedup();
        for (place, value) in lengths {
            edits.push(Edit(
                [(place.clone(), (value - items as i128).to_string())]
                    .into_iter()
                    .chain(cuts())
                    .collect(),
            ));
        }
        edits.push(Edit(cuts().collect()));
    };
    // The first line is most often the one with the lengths.
    let body = lines.get(1..).unwrap_or_default();
    for run in runs(body.len()) {
        let cut = body[run.start].start..body[run.end - 1].end;
        remove(&[cut], run.len(), body.len());
    }
    if let Some(first) = lines.first() {
        remove(std::slice::from_ref(first), 1, lines.len());
    }
    let rows: Vec<&[Range<usize>]> =
        lines.iter().take(MOST_ITEMS).map(|line| within(&tokens, line)).collect();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| row.len() > 1) {
        // Lists of one length, such as a matrix's rows, may have to lose the same column.
        let alike = || rows[index..].iter().take_while(|other| other.len() == row.len());
        let starts_block = index == 0 || rows[index - 1].len() != row.len() || index == 1;
        for run in runs(row.len()).filter(|run| run.len() < row.len()) {
            remove(&[with_separator(row, &run)], run.len(), row.len());
            if starts_block && alike().count() > 1 {
                remove(
                    &alike().map(|row| with_separator(row, &run)).collect::<Vec<_>>(),
                    run.len(),
                    row.len(),
                );
            }
        }
    }
    for word in tokens
        .iter()
        .take(MOST_ITEMS)
        .filter(|word| !text[word.start].is_ascii_digit() && text[(*word).clone()].is_ascii())
    {
        for run in runs(word.len()).filter(|run| run.len() < word.len() && text[word.start] != b'-')
        {
            let cut = word.start + run.start..word.start + run.end;
            remove(&[cut], run.len(), word.len());
        }
    }
    for (place, value) in &numbers {
        edits.extend(
            nearer_zero(*value)
                .into_iter()
                .map(|value| Edit(vec![(place.clone(), value.to_string())])),
        );
    }
    edits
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
    lengths
        .flat_map(move |length| {
            (0..count).step_by(length).map(move |start| start..count.min(start + length))
        })
        .take(MOST_ITEMS)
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
