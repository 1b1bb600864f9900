//! TOML, through the `toml` crate's own document.

use toml::Spanned;
use toml::de::{DeTable, DeValue, Error};

use super::{Entry, Node, Value, syntax_error, too_deep};
use crate::source::report::{Opened, Report, Span};

pub(super) fn parse<'a>(file: &'a Opened, report: &mut Report) -> Option<Node<'a>> {
    let (table, errors) = DeTable::parse_recoverable(file.text());
    let node = Node { value: table_value(table.into_inner(), file.span), span: file.span.part(0..0) };
    is_clean(file, errors, report).then_some(node)
}

/// Parses what could follow a key's `=`.
pub(in crate::source) fn parse_value<'a>(text: &'a Opened, report: &mut Report) -> Option<Node<'a>> {
    let (value, errors) = DeValue::parse_recoverable(text.text());
    is_clean(text, errors, report).then(|| node(value, text.span))
}

/// Reports each line's first error; the others follow from it.
fn is_clean(file: &Opened, mut errors: Vec<Error>, report: &mut Report) -> bool {
    errors.sort_by_key(|error| error.span().map(|span| span.start));
    let mut last_line = None;
    for error in &errors {
        let at = error.span().unwrap_or_default();
        let line = Some(report.line(file.span.part(at.clone())));
        if std::mem::replace(&mut last_line, line) != line && !report.is_full() {
            report.error(syntax_error(file, at, message(error)));
        }
    }
    errors.is_empty()
}

fn message(error: &Error) -> String {
    /// The parser's own limit, which its messages do not give.
    const MAX_NESTING: usize = 80;

    if error.message().contains("recursion") { too_deep(MAX_NESTING) } else { error.message().to_owned() }
}

fn node(value: Spanned<DeValue<'_>>, file: Span) -> Node<'_> {
    let span = file.part(value.span());
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(text),
        DeValue::Integer(integer) => {
            Value::Number(match i128::from_str_radix(integer.as_str(), integer.radix()) {
                Ok(number) if integer.radix() != 10 => number.to_string().into(),
                _ => integer.to_string().into(),
            })
        }
        DeValue::Float(float) => Value::Number(float.as_str().to_owned().into()),
        DeValue::Boolean(value) => Value::Bool(value),
        DeValue::Datetime(time) => Value::Text(time.to_string().into()),
        DeValue::Array(items) => Value::List(items.into_iter().map(|item| node(item, file)).collect()),
        DeValue::Table(table) => table_value(table, file),
    };
    Node { value, span }
}

fn table_value(table: DeTable<'_>, file: Span) -> Value<'_> {
    let entries = table.into_iter().map(|(key, value)| Entry {
        key_span: file.part(key.span()),
        key: key.into_inner(),
        node: node(value, file),
    });
    Value::Table(entries.collect())
}
