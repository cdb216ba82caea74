//! Reads text files as editors on any system save them. It never writes to the original.

use super::shown;
use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

const BLOCK: usize = 64 << 10;
const SNIFFED: usize = 256;

enum Encoding {
    Plain,
    Utf8WithMark,
    /// Holds the byte order mark that the file lacks, if it does.
    Utf16(&'static [u8]),
}

fn sniff(head: &[u8]) -> Encoding {
    let head = &head[..head.len().min(SNIFFED)];
    let is_wide_ascii = |low: usize| {
        let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let is_unit = |pair: &[u8]| pair.len() == 2 && is_text(pair[low]) && pair[1 - low] == 0;
        !head.is_empty() && head.chunks(2).all(is_unit)
    };
    match head {
        [0xef, 0xbb, 0xbf, ..] => Encoding::Utf8WithMark,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Encoding::Utf16(&[]),
        _ if is_wide_ascii(0) => Encoding::Utf16(&[0xff, 0xfe]),
        _ if is_wide_ascii(1) => Encoding::Utf16(&[0xfe, 0xff]),
        _ => Encoding::Plain,
    }
}

/// The file's text in UTF-8, without a byte order mark. Other bytes pass through.
pub fn decoded(mut file: File) -> io::Result<Box<dyn Read>> {
    let mut head = [0; SNIFFED];
    let length = file.read_at(&mut head, 0)?;
    Ok(match sniff(&head[..length]) {
        Encoding::Plain => Box::new(file),
        Encoding::Utf8WithMark => {
            file.seek(SeekFrom::Start(3))?;
            Box::new(file)
        }
        Encoding::Utf16(mark) => {
            Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(mark.chain(file)))
        }
    })
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", shown(path)))
}

/// A settings file or a template, whole.
pub fn read_to_string(path: &Path) -> Result<String> {
    ensure!(path.is_file(), "cannot read {}: it is missing or not a file", shown(path));
    let mut bytes = Vec::new();
    decoded(open(path)?)
        .and_then(|mut text| text.read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", shown(path)))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether a program can read the file as it is: binary data, or text as a judge stores it.
pub fn is_clean(file: &File) -> io::Result<bool> {
    let mut block = vec![0; 4 << 10];
    let (mut offset, mut last) = (0, b'\n');
    loop {
        let length = file.read_at(&mut block, offset)?;
        let bytes = &block[..length];
        if offset == 0 && !matches!(sniff(bytes), Encoding::Plain) {
            return Ok(false);
        }
        if offset == 0 && bytes.contains(&0) {
            return Ok(true);
        }
        if memchr::memchr(b'\r', bytes).is_some() {
            return Ok(false);
        }
        match bytes.last() {
            Some(&byte) => last = byte,
            None => return Ok(last == b'\n'),
        }
        offset += length as u64;
        if length == block.len() {
            block.resize(BLOCK, 0);
        }
    }
}

/// Copies the file's text as UTF-8 with every line, the last too, ended by a line feed.
pub fn write_clean(file: File, copy: impl Write) -> io::Result<()> {
    let mut text = BufReader::with_capacity(BLOCK, decoded(file)?);
    let mut copy = BufWriter::with_capacity(BLOCK, copy);
    // Carriage returns wait here until the next byte tells whether they end a line.
    let (mut returns, mut line_is_open) = (0, false);
    loop {
        let block = text.fill_buf()?;
        if block.is_empty() {
            break;
        }
        for (index, piece) in block.split(|&byte| byte == b'\r').enumerate() {
            returns += usize::from(index > 0);
            let Some(&last) = piece.last() else { continue };
            if piece[0] != b'\n' {
                copy.write_all(&b"\r".repeat(returns))?;
            }
            copy.write_all(piece)?;
            (returns, line_is_open) = (0, last != b'\n');
        }
        let length = block.len();
        text.consume(length);
    }
    if line_is_open || returns > 0 {
        copy.write_all(b"\n")?;
    }
    copy.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_of(bytes: &[u8]) -> File {
        let file = tempfile::tempfile().unwrap();
        file.write_all_at(bytes, 0).unwrap();
        file
    }

    #[test]
    fn a_line_end_split_across_blocks_is_still_one() {
        let line = vec![b'x'; BLOCK - 1];
        let file = file_of(&[&line[..], b"\r\na\rb\r\r\nc"].concat());
        assert!(!is_clean(&file).unwrap());
        let mut copy = Vec::new();
        write_clean(file, &mut copy).unwrap();
        assert_eq!(copy, [&line[..], b"\na\rb\nc\n"].concat());
    }

    #[test]
    fn empty_files_and_binary_data_are_left_alone() {
        assert!(is_clean(&file_of(b"")).unwrap());
        assert!(is_clean(&file_of(b"\x01\0\0\r\n\x02")).unwrap());
    }
}
