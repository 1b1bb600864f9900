//! From a path, as someone wrote it, to the text of its file.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::limits::MAX_FILE_BYTES;
use super::report::{Fault, Opened, Report, Source, Span};
use super::text::{TextReader, UNDECODABLE, unpadded};

/// The way out of a Windows path in double quotes.
pub(super) const BACKSLASH: &str =
    "in double quotes `\\` starts an escape: write a path with `/`, or with `\\\\`";

impl Report {
    /// The path that is written at `span`, from the folder of that file. One written on Windows works anywhere.
    pub(super) fn path_at(&self, path: &str, span: Span) -> PathBuf {
        let folder = self.at(span).map(|holder| holder.source().folder.clone()).unwrap_or_default();
        let as_written = folder.join(path);
        if cfg!(windows) || as_written.exists() { as_written } else { folder.join(path.replace('\\', "/")) }
    }

    /// Reads and decodes the file that is named at `named_at`.
    pub(super) fn open(&mut self, path: &Path, named_at: Span) -> Option<Opened> {
        self.files.push(path.to_owned());
        match read_limited(path) {
            Ok(bytes) => {
                let folder = path.parent().unwrap_or(path);
                self.decode(Source::new(path.display().to_string(), "").in_folder(folder), &bytes)
            }
            Err(error) => self.fail(unreadable(path, named_at, &error)),
        }
    }

    /// Adds `source`, with the text that `bytes` hold.
    pub(super) fn decode(&mut self, source: Source, bytes: &[u8]) -> Option<Opened> {
        if bytes.starts_with(crate::format::MARKER) {
            let fault =
                Fault::new(Span::default(), format!("{} is a recording, not a text file", source.name));
            return self.fail(
                fault.help(
                    "`aggro view` opens it, and `aggro export --format scenario` makes a scenario of it",
                ),
            );
        }
        // The buffer holds the whole file, so that all of it has a say in its encoding.
        let mut reader = TextReader::looking_ahead(bytes.len().max(64), bytes, self.encoding);
        let (mut decoded, mut line) = (Vec::with_capacity(bytes.len()), Vec::new());
        while reader.read_line(&mut line, 2 * bytes.len()).expect("memory can be read") {
            decoded.append(&mut line);
            decoded.push(b'\n');
        }
        decoded.pop();
        decoded.truncate(unpadded(&decoded).len());
        if decoded.contains(&0) {
            let fault = Fault::new(Span::default(), format!("{} is not a text file", source.name));
            return self.fail(fault.help("scenarios, configs and trees are text"));
        }
        match String::from_utf8(decoded) {
            Ok(text) => {
                let opened = self.add(source.with_text(unfenced(&text)));
                if let Some(at) =
                    reader.guessed_gbk().then(|| opened.text().find(|c: char| !c.is_ascii())).flatten()
                {
                    let fault = Fault::new(
                        opened.span.part(at..at + 1),
                        "the file is not UTF-8, and was read as GBK",
                    );
                    self.warn(fault.help("if this line looks wrong, save the file as UTF-8, or name its encoding with --encoding"));
                }
                Some(opened)
            }
            Err(error) => {
                let at = error.utf8_error().valid_up_to();
                let opened = self.add(source.with_text(String::from_utf8_lossy(error.as_bytes()).into()));
                self.fail(Fault::new(opened.span.part(at..at + 1), UNDECODABLE))
            }
        }
    }
}

/// In TOML, JSON and C#, `"trees\new.xml"` is sound text with a line break in it.
fn unreadable(path: &Path, named_at: Span, error: &io::Error) -> Fault {
    let path = path.display().to_string();
    let Some(letter) = path.chars().find_map(escape_letter) else {
        return Fault::new(named_at, format!("cannot read {path}: {error}"));
    };
    let typed = |c: char| escape_letter(c).map_or_else(|| c.to_string(), |letter| format!("\\{letter}"));
    let typed: String = path.chars().map(typed).collect();
    let message = format!("cannot read {typed}: its `\\{letter}` has become a control character");
    Fault::new(named_at, message).help(BACKSLASH)
}

/// The letter that makes `c` when it follows a `\`.
pub(super) fn escape_letter(c: char) -> Option<char> {
    Some(match c {
        '\x07' => 'a',
        '\x08' => 'b',
        '\t' => 't',
        '\n' => 'n',
        '\x0B' => 'v',
        '\x0C' => 'f',
        '\r' => 'r',
        '\x1B' => 'e',
        _ => return None,
    })
}

/// Text without the Markdown fence that it was pasted in, if any. Its lines keep their numbers.
fn unfenced(text: &str) -> String {
    let fenced = || {
        let (before, rest) = text.trim_end().strip_suffix("```")?.split_once("```")?;
        before.trim().is_empty().then_some(format!("{before}{}", &rest[rest.find('\n')?..]))
    };
    fenced().unwrap_or_else(|| text.to_owned())
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    if path.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe or a device does not know its length.
    let mut bytes = Vec::with_capacity(length as usize + 1);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}
