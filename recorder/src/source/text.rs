//! Text as people save it.
//!
//! A byte-order mark or valid UTF-8 always wins. Other text is in the [`Encoding`] that the user
//! names, or else in GBK if it looks like GBK. A line that cannot be decoded comes out as it is,
//! which is invalid UTF-8, so that whoever reads it refuses it.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::str::FromStr;

use encoding_rs::{GBK, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::limits::MAX_LINE_BYTES;

/// What to say of a line that comes out as invalid UTF-8.
pub(crate) const UNDECODABLE: &str =
    "this text cannot be decoded; save the file as UTF-8, or name its encoding with --encoding";

const MARK: &[u8] = "\u{feff}".as_bytes();

/// The encoding of text that is neither UTF-8 nor UTF-16. It is parsed from a name such as `gbk`,
/// `big5`, `shift_jis`, `euc-kr` or `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// A name that is no [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected an encoding such as gbk, big5, shift_jis, euc-kr, windows-1251 or windows-1252")]
#[non_exhaustive]
pub struct UnknownEncoding;

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let named = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        // UTF-16 shows by itself, and has become UTF-8 by the time that this applies.
        let named = named.map(encoding_rs::Encoding::output_encoding);
        named.filter(|named| named.is_ascii_compatible()).map(Self).ok_or(UnknownEncoding)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// What to say of a line that was cut at the limit.
pub(crate) fn line_too_long() -> String {
    format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)
}

/// Old editors end a file with Ctrl-Z, and a crash can pad one with zeros.
pub(crate) fn unpadded(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|byte| !matches!(byte, 0 | 0x1A)).map_or(0, |last| last + 1)]
}

/// Decodes a stream line by line, and never waits for more than the end of a line.
pub(crate) struct TextReader<R> {
    input: BufReader<DecodeReaderBytes<Marked<R>, Vec<u8>>>,
    named: Option<Encoding>,
    /// It is chosen at the first line that is not ASCII.
    chosen: Option<&'static encoding_rs::Encoding>,
    after_carriage_return: bool,
}

impl<R: Read> TextReader<R> {
    pub(crate) fn new(input: R, named: Option<Encoding>) -> Self {
        Self::looking_ahead(64 << 10, input, named)
    }

    /// A reader that chooses the encoding by up to this many bytes.
    pub(super) fn looking_ahead(bytes: usize, input: R, named: Option<Encoding>) -> Self {
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(Marked { start: None, input });
        Self {
            input: BufReader::with_capacity(bytes, input),
            named,
            chosen: None,
            after_carriage_return: false,
        }
    }

    /// Whether the text so far was read as GBK by a guess, which the user should hear of.
    pub(crate) fn guessed_gbk(&self) -> bool {
        self.named.is_none() && self.chosen == Some(GBK)
    }

    /// Puts the next line in `line`, without its end, and cut one byte past the limit. False at the end.
    pub(crate) fn read_limited_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        self.read_line(line, MAX_LINE_BYTES)
    }

    pub(super) fn read_line(&mut self, line: &mut Vec<u8>, limit: usize) -> io::Result<bool> {
        if !self.read_bytes(line, limit + 1)? {
            return Ok(false);
        }
        if line.len() <= limit && !line.is_ascii() {
            let sample = || [line, &b"\n"[..], self.input.buffer()].concat();
            let encoding = *self.chosen.get_or_insert_with(|| choose(sample().trim_ascii_end(), self.named));
            if line.starts_with(MARK) {
                // Files that were joined have marks inside too.
                line.drain(..MARK.len());
            } else if encoding != UTF_8
                && let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(line)
            {
                *line = text.into_owned().into_bytes();
            }
        }
        Ok(true)
    }

    /// Reads past the next `\n`, `\r\n` or `\r`, and keeps the first `kept` bytes before it.
    fn read_bytes(&mut self, line: &mut Vec<u8>, kept: usize) -> io::Result<bool> {
        line.clear();
        loop {
            let chunk = match self.input.fill_buf() {
                Ok([]) => return Ok(!line.is_empty()),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                chunk => chunk?,
            };
            let is_second_half = self.after_carriage_return && chunk[0] == b'\n';
            let length = memchr::memchr2(b'\n', b'\r', chunk).unwrap_or(chunk.len());
            let end = chunk.get(length).copied();
            line.extend_from_slice(&chunk[..length.min(kept - line.len())]);
            self.after_carriage_return = end == Some(b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() && !is_second_half {
                return Ok(true);
            }
        }
    }
}

/// The encoding of a text that has this sample, which may stop within a character.
fn choose(sample: &[u8], named: Option<Encoding>) -> &'static encoding_rs::Encoding {
    match str::from_utf8(sample) {
        Err(error) if error.error_len().is_some() && !sample.starts_with(MARK) => {
            named.map_or(if looks_like_gbk(sample) { GBK } else { UTF_8 }, |named| named.0)
        }
        _ => UTF_8,
    }
}

/// Most pairs of high bytes are some character in GBK, so this asks for mostly common ones: those
/// of GB 2312, which other code pages and damaged UTF-8 seldom make.
fn looks_like_gbk(bytes: &[u8]) -> bool {
    let (mut common, mut rare) = (0_usize, 0_usize);
    let mut bytes = bytes.iter();
    while let Some(&lead) = bytes.find(|byte| !byte.is_ascii()) {
        match (lead, bytes.next()) {
            (0xA1..=0xA9 | 0xB0..=0xF7, Some(0xA1..=0xFE)) => common += 1,
            (0x81..=0xFE, Some(0x40..=0x7E | 0x80..=0xFE)) => rare += 1,
            (_, None) => {}
            _ => return false,
        }
    }
    common > 0 && common >= 3 * rare
}

/// Puts a byte-order mark before UTF-16 that has none. Our files start with ASCII, so a zero byte shows it.
struct Marked<R> {
    start: Option<VecDeque<u8>>,
    input: R,
}

impl<R: Read> Read for Marked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.start.is_none() {
            let mut start = Vec::new();
            self.input.by_ref().take(2).read_to_end(&mut start)?;
            self.start = Some(match start[..] {
                [letter @ 1..=0x7F, 0] => [0xFF, 0xFE, letter, 0].into(),
                [0, letter @ 1..=0x7F] => [0xFE, 0xFF, 0, letter].into(),
                _ => start.into(),
            });
        }
        self.start.get_or_insert_default().chain(&mut self.input).read(buffer)
    }
}
