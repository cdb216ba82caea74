//! Puts a failure into words, and looks for its likely cause. Nothing here changes a verdict.

use super::Judgement;
use crate::compare::{Mismatch, Spacing, Window, parse_number};
use crate::model::{Case, Verdict};
use crate::settings::Settings;
use crate::text::{encoding, inert, lookalike, shown};
use std::io::Read;
use std::path::Path;

/// How much of a token is quoted on each side of the difference.
const QUOTED: usize = 24;
/// How much of a case's files is searched for characters from a web page.
const SEARCHED: u64 = 256 << 10;

pub fn first_difference(mismatch: &Mismatch) -> String {
    let Mismatch { expected, actual, rules } = mismatch;
    let is_exact = rules.spacing == Spacing::Exact;
    let points_at_token = !is_exact && actual.at - actual.token.start <= QUOTED;
    let place = actual.position_of(if points_at_token { actual.token.start } else { actual.at });
    format!(
        "line {}, column {}: expected {}, got {}",
        place.line,
        place.column,
        found(expected, is_exact),
        found(actual, is_exact)
    )
}

fn found(side: &Window, is_exact: bool) -> String {
    if side.token.is_empty() {
        let rest = &side.bytes[side.at..];
        return match rest.first() {
            Some(b' ') if is_exact => "a space".into(),
            Some(&byte) if is_exact && byte != b'\n' => format!("`{}`", inert([byte])),
            Some(_) if is_exact || !side.reaches_end || !rest.trim_ascii().is_empty() => {
                "the end of the line".into()
            }
            _ => "the end of the output".into(),
        };
    }
    let from = side.token.start.max(side.at.saturating_sub(QUOTED));
    let to = side.token.end.min(side.at + QUOTED);
    let [from, to] = [from, to].map(|index| crate::text::character_start(&side.bytes, index));
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "`{}{}{}`",
        dots(from > side.token.start),
        inert(&side.bytes[from..to]),
        dots(to < side.token.end)
    )
}

pub fn add_evidence(judgement: &mut Judgement, case: &Case, settings: &Settings) {
    let evidence = &mut judgement.evidence;
    evidence.input = start_of(&case.input);
    let in_file = |path: &Path, text: &[u8]| strange_character(&shown(path), text, 1);
    evidence.hints.extend(evidence.input.as_ref().and_then(|text| in_file(&case.input, text)));
    let expected = case.expected.as_deref().filter(|_| judgement.verdict == Verdict::WrongAnswer);
    match (&evidence.mismatch, expected) {
        (Some(mismatch), Some(expected)) => {
            for (side, name) in
                [(&mismatch.expected, shown(expected)), (&mismatch.actual, "the output".into())]
            {
                let line = side.position_of(side.token.start).line;
                evidence.hints.extend(strange_character(&name, side.token_bytes(), line));
            }
            evidence.hints.extend(near_miss(mismatch, settings));
        }
        (None, Some(expected)) => {
            evidence.hints.extend(start_of(expected).and_then(|text| in_file(expected, &text)))
        }
        (_, None) => {}
    }
}

fn start_of(path: &Path) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    encoding::decoded(encoding::open(path).ok()?)
        .ok()?
        .take(SEARCHED)
        .read_to_end(&mut text)
        .ok()?;
    Some(text)
}

fn strange_character(holder: &str, text: &[u8], first_line: u64) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    String::from_utf8_lossy(text).lines().zip(first_line..).find_map(|(line, number)| {
        let (character, name) =
            line.chars().find_map(|character| Some((character, lookalike(character)?)))?;
        Some(format!(
            "{holder} has U+{:04X} ({name}) on line {number}; it is not the ASCII it looks like",
            character as u32
        ))
    })
}

/// Names the setting under which the first difference would be none.
fn near_miss(mismatch: &Mismatch, settings: &Settings) -> Option<String> {
    let (expected, actual) = (mismatch.expected.token_bytes(), mismatch.actual.token_bytes());
    if expected.is_empty() || actual.is_empty() {
        let is_strict =
            mismatch.rules.spacing != Spacing::Tokens && settings.validator_flags.is_none();
        let next = |side: &Window| {
            side.bytes[side.at..]
                .trim_ascii_start()
                .split(u8::is_ascii_whitespace)
                .next()
                .map(<[u8]>::to_vec)
        };
        return (is_strict && next(&mismatch.expected) == next(&mismatch.actual)).then(|| {
            "only the white space differs here; `--compare tokens` would allow that".into()
        });
    }
    if expected.eq_ignore_ascii_case(actual) {
        return Some(
            "only the letter case differs here; if the judge allows that, pass --ignore-case"
                .into(),
        );
    }
    let is_decimal = [expected, actual].concat().iter().any(|byte| b".eE".contains(byte));
    let (expected, actual) =
        parse_number(expected).zip(parse_number(actual)).filter(|_| is_decimal)?;
    let error = (actual - expected).abs() / expected.abs().max(1.0);
    if mismatch.rules.tolerance.is_some() {
        return Some(format!("the error here is {error:.1e}, which is more than the --tolerance"));
    }
    let usual = [1e-9, 1e-6, 1e-4, 1e-2].into_iter().find(|&tolerance| error <= tolerance)?;
    Some(format!(
        "the error here is only {error:.1e}; if the judge allows that, pass --tolerance {usual:e}"
    ))
}
