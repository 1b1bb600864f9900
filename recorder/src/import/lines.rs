//! From bytes to lines that have a time and a kind.

use std::borrow::Cow;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use aggro_core::Tick;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::fields;
use super::fold::Kind;
use super::page::{self, Extent, Object, Page};
use super::units::Units;
use super::{BadLine, Mapping, Options, TraceTime, mapping};
use crate::source::limits::MAX_LINE_BYTES;
use crate::source::text::{TextReader, UNDECODABLE, line_too_long, unpadded};

/// A batch is full at this many bytes of text.
const BATCH_BYTES: usize = 1 << 16;

/// Lines that go to the importer together.
#[derive(Default)]
pub(super) struct Batch {
    page: Page,
    lines: Vec<Result<Line<Extent>, BadLine>>,
}

pub(super) struct Line<O = Object> {
    pub(super) number: u64,
    pub(super) time: TraceTime,
    pub(super) kind: Kind,
    /// With aggro's keys.
    pub(super) object: O,
}

impl Batch {
    pub(super) fn into_lines(self) -> impl Iterator<Item = Result<Line, BadLine>> {
        let page = Arc::new(self.page);
        self.lines.into_iter().map(move |line| {
            let Line { number, time, kind, object: extent } = line?;
            Ok(Line { number, time, kind, object: Object { page: Arc::clone(&page), extent } })
        })
    }
}

impl Line {
    /// The game's own `tick`, if it logs one.
    pub(super) fn tick(&self) -> Option<Tick> {
        self.object.fields(&Units::default()).peek("tick")?.as_u64()?.try_into().ok().map(Tick)
    }
}

pub(super) struct Lines<R> {
    input: TextReader<R>,
    buffer: Vec<u8>,
    number: u64,
    /// Whether `buffer` holds a line that is yet to be parsed.
    is_ahead: bool,
    /// A line that stops short. It is forgiven if no other follows.
    cut: Option<u64>,
    prefix: Option<String>,
    mappings: Vec<Mapping>,
    units: Units,
    /// The lines in which the mappings found no kind: a logger's other messages.
    kindless: u64,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(input: R, options: &Options) -> Self {
        Self {
            input: TextReader::new(input, options.overrides.encoding),
            buffer: Vec::new(),
            number: 0,
            is_ahead: false,
            cut: None,
            prefix: options.prefix.clone(),
            mappings: options.mappings.clone(),
            units: options.units(),
            kindless: 0,
        }
    }

    /// The next line that is meant for aggro, as soon as it has come.
    pub(super) fn next_alone(&mut self) -> io::Result<Option<Batch>> {
        let mut page = Page::default();
        Ok(self.next(&mut page)?.map(|line| Batch { page, lines: vec![line] }))
    }

    fn next(&mut self, page: &mut Page) -> io::Result<Option<Result<Line<Extent>, BadLine>>> {
        while std::mem::take(&mut self.is_ahead) || self.read_line()? {
            let Some(text) = json_in(unpadded(&self.buffer).trim_ascii(), self.prefix.as_deref()) else {
                continue;
            };
            if let Some(line) = self.cut.take() {
                self.is_ahead = true;
                let message = "the JSON stops short; put each whole object on one line".to_owned();
                return Ok(Some(Err(BadLine { line, message })));
            }
            let is_too_long = self.buffer.len() > MAX_LINE_BYTES;
            match if is_too_long { Err(line_too_long()) } else { self.parse(text, page) } {
                Ok(Some(line)) => return Ok(Some(Ok(line))),
                Ok(None) => self.kindless += 1,
                Err(_) if !is_too_long && stops_short(text) => self.cut = Some(self.number),
                Err(message) => return Ok(Some(Err(BadLine { line: self.number, message }))),
            }
        }
        Ok(None)
    }

    /// Sends all lines to another thread, or stops early when that no longer listens.
    #[expect(clippy::needless_pass_by_value, reason = "dropping the sender ends the other thread's loop")]
    pub(super) fn send_batches(&mut self, sender: SyncSender<Batch>) -> io::Result<()> {
        let mut batch = Batch::default();
        while let Some(line) = self.next(&mut batch.page)? {
            // A bad line goes at once, because it may end the import.
            let is_bad = line.is_err();
            batch.lines.push(line);
            if is_bad || batch.page.len() >= BATCH_BYTES {
                let next = Batch { page: batch.page.another(), lines: Vec::with_capacity(batch.lines.len()) };
                if sender.send(std::mem::replace(&mut batch, next)).is_err() {
                    break;
                }
            }
        }
        // If nobody listens, the importer has an error of its own.
        let _ = sender.send(batch);
        Ok(())
    }

    /// What the user should hear of, once all is read.
    pub(super) fn warnings(&self) -> Vec<String> {
        let cut = self.cut.map(|line| format!("line {line}, the last, is cut short and was left out"));
        let gbk = "the trace is not UTF-8, and was read as GBK; if names look wrong, name its encoding with --encoding";
        let kindless =
            format!("--map found no `kind` in {} of the lines, which were left out", self.kindless);
        let gbk = self.input.guessed_gbk().then(|| gbk.to_owned());
        [cut, gbk, (self.kindless > 0).then_some(kindless)].into_iter().flatten().collect()
    }

    fn read_line(&mut self) -> io::Result<bool> {
        self.number += 1;
        self.input.read_limited_line(&mut self.buffer)
    }

    fn parse(&self, bytes: &[u8], page: &mut Page) -> fields::Read<Option<Line<Extent>>> {
        let mut text = Cow::from(std::str::from_utf8(bytes).map_err(|_| UNDECODABLE)?);
        if !text.starts_with(['{', '/']) {
            // Loggers' own lines often start with a bracket too.
            let is_array = text.starts_with('[') && (text == "[" || text.starts_with("[{") || is_json(&text));
            let found = if is_array { "a JSON array" } else { "not a JSON object" };
            return Err(format!(
                "this is {found}; a trace has one object a line, as in {{\"time\": 0, \"kind\": ...}}; in a \
                 log with other lines, --prefix picks the trace's"
            ));
        }
        if !self.mappings.is_empty() {
            let Some(mapped) = mapping::apply(&self.mappings, &page::strict(&text)?)? else {
                return Ok(None);
            };
            text = mapped.into();
        }
        let object = page.add(&text)?;
        let fields = page.fields(&object, &self.units);
        let (time, kind) = (fields.need("time")?, fields.need("kind")?);
        Ok(Some(Line { number: self.number, time, kind, object }))
    }
}

/// The part of a line that should be JSON, unless the line is to be passed over.
fn json_in<'a>(line: &'a [u8], prefix: Option<&str>) -> Option<&'a [u8]> {
    let object_in = |text: &'a [u8]| {
        let opens_object = |&brace: &usize| text[brace + 1..].trim_ascii_start().starts_with(b"\"");
        memchr::memchr_iter(b'{', text).find(opens_object).map(|brace| &text[brace..])
    };
    match (prefix, line) {
        (Some(prefix), _) => object_in(&line[memchr::memmem::find(line, prefix.as_bytes())?..]),
        (None, [] | [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..]) => None,
        (None, [b'{' | b'/', ..]) => Some(line),
        // A logger's prefix needs no flag where a whole object ends the line.
        (None, _) => {
            let is_whole = |object: &&[u8]| std::str::from_utf8(object).is_ok_and(is_json);
            object_in(line).filter(is_whole).or(Some(line))
        }
    }
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Whether it is the start of an object, cut anywhere: within a character too.
fn stops_short(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.starts_with('{') && serde_json::from_str::<Value>(&text).is_err_and(|error| error.is_eof())
}
