//! Text as people save it.
//!
//! UTF-8 and UTF-16, with or without a byte-order mark, and GBK all come out as UTF-8 with `\n`
//! line ends. Nothing is ever replaced: bytes that cannot be decoded come out as invalid UTF-8, so
//! that whoever reads the line refuses it.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};

use super::limits::MAX_LINE_BYTES;

/// What to say of a line that comes out as invalid UTF-8.
pub(crate) const UNDECODABLE: &str = "this is not UTF-8, UTF-16 or GBK text; save the file as UTF-8";

/// Never part of valid UTF-8.
const INVALID: u8 = 0xFF;
/// How much of an unfinished line is enough to tell its encoding.
const SAMPLE_BYTES: usize = 64 << 10;

/// What to say of a line that was cut at the limit.
pub(crate) fn line_too_long() -> String {
    format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)
}

/// Old editors end a file with Ctrl-Z, and a crash can pad one with zeros.
pub(crate) fn unpadded(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|byte| !matches!(byte, 0 | 0x1A)).map_or(0, |last| last + 1)]
}

/// Decodes a stream as it comes, never waiting for more than the end of a line.
pub(crate) struct TextReader<R> {
    input: R,
    state: State,
    undecoded: Vec<u8>,
    decoded: Vec<u8>,
    consumed: usize,
    after_carriage_return: bool,
}

enum State {
    Start,
    /// Nothing so far tells UTF-8 from GBK.
    Undecided,
    Utf8,
    Other(Decoder),
    Ended(&'static Encoding),
}

impl<R: BufRead> TextReader<R> {
    pub(crate) fn new(input: R) -> Self {
        let (undecoded, decoded) = (Vec::new(), Vec::new());
        Self { input, state: State::Start, undecoded, decoded, consumed: 0, after_carriage_return: false }
    }

    /// Whether the text so far was read as GBK. That is a guess, which the user should hear of.
    pub(crate) fn guessed_gbk(&self) -> bool {
        self.encoding() == GBK
    }

    /// Puts the next line in `line`, without its end, and cut one byte past the limit. False at the end.
    pub(crate) fn read_limited_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        if self.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)? == 0 {
            return Ok(false);
        }
        if line.pop_if(|last| *last == b'\n').is_none() && line.len() > MAX_LINE_BYTES {
            self.skip_until(b'\n')?;
        }
        Ok(true)
    }

    fn encoding(&self) -> &'static Encoding {
        match &self.state {
            State::Other(decoder) => decoder.encoding(),
            State::Ended(encoding) => encoding,
            State::Start | State::Undecided | State::Utf8 => UTF_8,
        }
    }

    fn decode_more(&mut self) -> io::Result<()> {
        let chunk = self.input.fill_buf()?;
        let length = chunk.len();
        let at_end = length == 0;
        self.undecoded.extend_from_slice(chunk);
        self.input.consume(length);

        if matches!(self.state, State::Start) && (at_end || self.undecoded.len() >= 4) {
            let (state, mark_length) = State::at_start_of(&self.undecoded);
            self.state = state;
            self.undecoded.drain(..mark_length);
        }
        if matches!(self.state, State::Undecided) {
            let whole_lines = match memchr::memrchr2(b'\n', b'\r', &self.undecoded) {
                _ if at_end => self.undecoded.len(),
                Some(last) => last + 1,
                None if self.undecoded.len() < SAMPLE_BYTES => 0,
                None => {
                    self.undecoded.iter().rposition(|&byte| byte < b'0').map_or(SAMPLE_BYTES, |at| at + 1)
                }
            };
            self.state = State::judging_by(&self.undecoded[..whole_lines]);
            if matches!(self.state, State::Undecided) {
                self.decoded.extend(self.undecoded.drain(..whole_lines));
            }
        }
        match &mut self.state {
            State::Utf8 => std::mem::swap(&mut self.decoded, &mut self.undecoded),
            State::Other(decoder) => {
                let mut rest = &self.undecoded[..];
                let mut buffer = [0; 4096];
                loop {
                    let (result, read, written) =
                        decoder.decode_to_utf8_without_replacement(rest, &mut buffer, at_end);
                    rest = &rest[read..];
                    self.decoded.extend_from_slice(&buffer[..written]);
                    match result {
                        DecoderResult::InputEmpty => break,
                        DecoderResult::OutputFull => {}
                        DecoderResult::Malformed(..) => self.decoded.push(INVALID),
                    }
                }
                self.undecoded.clear();
            }
            State::Start | State::Undecided | State::Ended(_) => {}
        }
        if at_end {
            self.state = State::Ended(self.encoding());
        }
        self.unify_line_ends();
        Ok(())
    }

    fn unify_line_ends(&mut self) {
        if self.after_carriage_return || memchr::memchr(b'\r', &self.decoded).is_some() {
            self.decoded.retain_mut(|byte| {
                let is_second_half = self.after_carriage_return && *byte == b'\n';
                self.after_carriage_return = *byte == b'\r';
                if self.after_carriage_return {
                    *byte = b'\n';
                }
                !is_second_half
            });
        }
    }
}

impl State {
    /// The state that a stream's first bytes call for, and the length of its byte-order mark.
    fn at_start_of(bytes: &[u8]) -> (Self, usize) {
        match (Encoding::for_bom(bytes), bytes) {
            (Some((encoding, length)), _) => (Self::of(encoding), length),
            (None, [1..=0x7F, 0, ..]) => (Self::of(UTF_16LE), 0),
            (None, [0, 1..=0x7F, ..]) => (Self::of(UTF_16BE), 0),
            (None, _) => (Self::Undecided, 0),
        }
    }

    fn judging_by(lines: &[u8]) -> Self {
        match std::str::from_utf8(lines) {
            Ok(text) if text.is_ascii() => Self::Undecided,
            Ok(text) if is_gibberish(text) && is_likely_gbk(lines) => Self::of(GBK),
            Ok(_) => Self::Utf8,
            Err(_) if !is_damaged_utf8(lines) && is_likely_gbk(lines) => Self::of(GBK),
            Err(_) => Self::Undecided,
        }
    }

    fn of(encoding: &'static Encoding) -> Self {
        if encoding == UTF_8 { Self::Utf8 } else { Self::Other(encoding.new_decoder_without_bom_handling()) }
    }
}

/// Most pairs of high bytes are some character in GBK, so this asks for mostly common ones: those
/// of GB 2312, which the accented letters of Western code pages seldom make.
fn is_likely_gbk(bytes: &[u8]) -> bool {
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

fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| c.len_utf8() > 2).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    valid > invalid
}

/// Some short GBK words are also valid UTF-8, in which they jump between alphabets letter by letter.
fn is_gibberish(text: &str) -> bool {
    const ALPHABET_STARTS: [char; 8] =
        ['\u{c0}', '\u{250}', '\u{370}', '\u{400}', '\u{530}', '\u{590}', '\u{600}', '\u{700}'];
    let alphabet = |c: char| ALPHABET_STARTS.iter().rposition(|&start| start <= c);
    let mut neighbours = text.chars().map(alphabet).zip(text.chars().skip(1).map(alphabet));
    text.chars().all(|c| c.len_utf8() <= 2)
        && neighbours.any(|pair| matches!(pair, (Some(one), Some(other)) if one != other))
}

impl<R: BufRead> BufRead for TextReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.decoded.len() && !matches!(self.state, State::Ended(_)) {
            self.decoded.clear();
            self.consumed = 0;
            self.decode_more()?;
        }
        Ok(&self.decoded[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl<R: BufRead> Read for TextReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
