//! JSON as people write it: with comments and trailing commas.
//!
//! `serde_json` takes neither, keeps no places, and reads numbers as floats. `jsonc-parser` refuses `True`,
//! which C# writes, and `#` comments.

use std::borrow::Cow;
use std::ops::Range;

use super::{Entry, Node, Value, syntax_error, too_deep};
use crate::source::Problem;
use crate::source::limits::MAX_NESTING;
use crate::source::report::{Fault, Opened, Report, Source};

pub(in crate::source) fn parse<'a>(file: &'a Opened, report: &mut Report) -> Option<Node<'a>> {
    Parser { file, text: file.text(), at: 0 }.document().map_err(|fault| report.error(fault)).ok()
}

/// Such JSON as strict JSON, with every key in its place. What is spelled as no JSON number is quoted.
pub(crate) fn plain_json(loose: &str) -> Result<String, Problem> {
    let mut report = Report::default();
    let text = report.add(Source::new("", loose));
    let plain = parse(&text, &mut report).map(|node| strict(node.value));
    report.finish(plain).map(|(plain, _)| plain).map_err(|mut error| error.problems.swap_remove(0))
}

fn strict(value: Value<'_>) -> String {
    let member =
        |entry: Entry<'_>| format!("{}:{}", strict(Value::Text(entry.key)), strict(entry.node.value));
    match value {
        Value::Number(text) if text.parse::<serde_json::Number>().is_ok() => text.into(),
        Value::List(items) => {
            format!("[{}]", items.into_iter().map(|item| strict(item.value)).collect::<Vec<_>>().join(","))
        }
        Value::Table(entries) => {
            format!("{{{}}}", entries.into_iter().map(member).collect::<Vec<_>>().join(","))
        }
        scalar => serde_json::Value::from(scalar).to_string(),
    }
}

struct Parser<'a> {
    file: &'a Opened,
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Result<Node<'a>, Fault> {
        let node = self.node(0)?;
        self.eat(b',')?;
        match self.peek()? {
            None => Ok(node),
            Some(b'{') => Err(self
                .expected("nothing more")
                .help("if this is a trace, with an object on each line, use `aggro import`")),
            Some(_) => Err(self.expected("nothing more")),
        }
    }

    fn node(&mut self, depth: usize) -> Result<Node<'a>, Fault> {
        let first = self.peek()?;
        let start = self.at;
        let value = match first {
            Some(b'{' | b'[') if depth == MAX_NESTING => {
                return Err(self.fault(start..start + 1, too_deep(MAX_NESTING)));
            }
            Some(b'{') => Value::Table(self.items(b'}', |parser| parser.entry(depth + 1))?),
            Some(b'[') => Value::List(self.items(b']', |parser| parser.node(depth + 1))?),
            Some(b'"') => Value::Text(self.string()?),
            _ => self.word()?,
        };
        Ok(Node { value, span: self.file.span.part(start..self.at) })
    }

    fn items<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let mut items = Vec::new();
        self.at += 1;
        while !self.eat(close)? {
            items.push(item(self)?);
            if !self.eat(b',')? && self.peek()? != Some(close) {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
        }
        Ok(items)
    }

    fn entry(&mut self, depth: usize) -> Result<Entry<'a>, Fault> {
        if self.peek()? != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let start = self.at;
        let key = self.string()?;
        let key_span = self.file.span.part(start..self.at);
        if !self.eat(b':')? {
            return Err(self.expected("`:`"));
        }
        Ok(Entry { key, key_span, node: self.node(depth)? })
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let mut has_escapes = false;
        self.at += 1;
        loop {
            match bytes.get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => (has_escapes, self.at) = (true, self.at + 2),
                Some(b'\n') | None => {
                    return Err(self.fault(start..start + 1, "this string is never closed".into()));
                }
                Some(_) => self.at += 1,
            }
        }
        self.at += 1;
        if !has_escapes {
            return Ok(self.text[start + 1..self.at - 1].into());
        }
        serde_json::from_str(&self.text[start..self.at]).map(Cow::Owned).map_err(|error| {
            let at = start + error.column().saturating_sub(1);
            self.fault(at..at + 1, "this is not one of JSON's escapes".into())
        })
    }

    fn word(&mut self) -> Result<Value<'a>, Fault> {
        let rest = &self.text[self.at..];
        let length =
            rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let value = match &rest[..length] {
            "null" => Value::Null,
            "true" | "True" => Value::Bool(true),
            "false" | "False" => Value::Bool(false),
            word @ ("NaN" | "Infinity") => Value::Number(word.into()),
            word if word.starts_with(|c: char| !c.is_ascii_alphabetic()) => Value::Number(word.into()),
            _ => return Err(self.expected("a value, such as a number or text in double quotes")),
        };
        self.at += length;
        Ok(value)
    }

    /// The next byte that is not space or comment.
    fn peek(&mut self) -> Result<Option<u8>, Fault> {
        loop {
            self.at += match &self.text.as_bytes()[self.at..] {
                [b' ' | b'\t' | b'\n', ..] => 1,
                rest @ ([b'/', b'/', ..] | [b'#', ..]) => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', rest @ ..] => match memchr::memmem::find(rest, b"*/") {
                    Some(length) => length + 4,
                    None => {
                        return Err(self.fault(self.at..self.at + 2, "this comment is never closed".into()));
                    }
                },
                rest => return Ok(rest.first().copied()),
            };
        }
    }

    fn eat(&mut self, byte: u8) -> Result<bool, Fault> {
        let is_next = self.peek()? == Some(byte);
        self.at += usize::from(is_next);
        Ok(is_next)
    }

    fn expected(&self, what: &str) -> Fault {
        match self.text[self.at..].chars().next() {
            Some(found) => {
                self.fault(self.at..self.at + found.len_utf8(), format!("expected {what}, found `{found}`"))
            }
            None => self.fault(self.at..self.at, format!("expected {what}, but the JSON ends here")),
        }
    }

    fn fault(&self, at: Range<usize>, message: String) -> Fault {
        syntax_error(self.file, at, message)
    }
}

#[cfg(test)]
mod tests {
    use super::plain_json;

    #[test]
    fn loose_json_is_made_strict_without_losing_anything() {
        let loose = r#"{"a": [1.10, NaN, True,], /* b */ "a": "\"",} // c"#;
        assert_eq!(plain_json(loose).unwrap(), r#"{"a":[1.10,"NaN",true],"a":"\""}"#);
        assert_eq!(
            plain_json("{").unwrap_err().message(),
            "expected a key in double quotes, but the JSON ends here"
        );
    }
}
