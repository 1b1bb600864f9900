//! A file of `expect` entries, about a fight that has been played.

use std::path::Path;

use aggro_core::{Tick, TickRate};

use super::Reader;
use crate::source::report::{Report, Span};
use crate::source::shape::SCENARIO;
use crate::source::{Expectation, Overrides, Scenario, SourceError, document};

impl Scenario {
    /// Reads only the `expect` entries of a file, for a fight at `rate` that ends with `last_tick`.
    /// The names in them are not checked.
    #[doc(hidden)]
    pub fn load_expectations(
        path: &Path,
        rate: TickRate,
        last_tick: Tick,
    ) -> Result<Vec<Expectation>, SourceError> {
        let mut report = Report::default();
        let file = report.open(path, Span::default());
        let root = file.as_ref().and_then(|file| document::parse(file, &mut report));
        let mut reader = Reader::new(report, &Overrides::default());
        let entries =
            root.and_then(|root| {
                let fields = reader.fields(&root, "a file of expectations", &[SCENARIO])?;
                Some(reader.list(fields.get("expect"), |reader, item| {
                    reader.expectation(item.node, rate, last_tick)
                }))
            });
        Ok(reader.report.finish(entries)?.0)
    }
}
