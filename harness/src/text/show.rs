//! Text that is safe to print: nothing in it can drive a terminal or hide from the reader.

use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// One line with control characters, invisible characters and invalid UTF-8 spelled as escapes.
pub fn inert(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\t' | '\r' | '\n' => write!(text, "{}", character.escape_default()),
                _ if character.is_ascii_control() => write!(text, "\\x{:02x}", character as u8),
                _ if is_invisible(character) => write!(text, "{}", character.escape_unicode()),
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Like [`inert`], but line breaks stay.
pub fn inert_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines = bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n');
    lines.map(|line| inert(line.trim_ascii_end())).collect::<Vec<_>>().join("\n")
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}')
}

/// The name of a character that web pages put where a test needs plain ASCII.
pub fn lookalike(character: char) -> Option<&'static str> {
    Some(match character {
        '\u{a0}' | '\u{202f}' => "no-break space",
        '\u{200b}' => "zero-width space",
        '\u{feff}' => "byte order mark",
        '\u{2212}' => "minus sign",
        '\u{2010}'..='\u{2015}' | '\u{ff0d}' => "dash",
        _ if character.is_ascii() => return None,
        _ if character.is_whitespace() => "Unicode space",
        _ if is_invisible(character) => "invisible character",
        _ => return None,
    })
}

/// `index`, moved back so that it does not cut a UTF-8 character in two.
pub fn character_start(bytes: &[u8], index: usize) -> usize {
    let is_start = |&index: &usize| bytes.get(index).is_none_or(|byte| byte & 0xc0 != 0x80);
    (index.saturating_sub(3)..=index).rev().find(is_start).unwrap_or(index)
}

/// A path for a message: inert, and relative if it is under the current folder.
pub fn shown(path: impl AsRef<Path>) -> String {
    static CURRENT: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_dir().ok());
    let path = path.as_ref();
    let relative = CURRENT.as_ref().and_then(|current| path.strip_prefix(current).ok());
    let short = relative.filter(|relative| !relative.as_os_str().is_empty()).unwrap_or(path);
    inert(short.as_os_str().as_bytes())
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::normalized_damerau_levenshtein(&typed, &name) + strsim::jaro_winkler(&typed, &name)
    };
    known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The end of a sentence about an unknown name: ``; did you mean `x`?``
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_and_active_characters_become_escapes() {
        assert_eq!(inert(b"\x1b[2J\xff\r\n\0"), r"\x1b[2J\xff\r\n\x00");
        assert_eq!(inert("a\u{a0}\u{9b}\u{202e}b"), r"a\u{a0}\u{9b}\u{202e}b");
        assert_eq!(inert("конь 馬 a\\b"), "конь 馬 a\\b");
        assert_eq!(inert_lines("a\r\n\x07b\n"), "a\n\\x07b");
    }
}
