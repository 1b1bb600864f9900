//! The findings of many recordings, added up.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::cure::common_cure;
use super::{CheckReport, Code, Cure, Finding, Limits};
use crate::describe::{Figure, Plain, counted};
use crate::timeline::Timeline;

/// How many of a fault's files the text names.
const FILES_NAMED: usize = 3;

/// Which faults many recordings have. It displays as the text of `aggro check` for a folder, and
/// serializes as its `--totals --json`.
#[derive(Clone, Debug, Serialize)]
pub struct CheckTotals {
    /// How many recordings were checked.
    recordings: usize,
    /// The most widespread first.
    faults: Vec<Total>,
}

/// One fault, over all the recordings.
#[derive(Clone, Debug, Serialize)]
struct Total {
    code: Code,
    variety: &'static str,
    /// How many separate times it happened.
    times: u64,
    files: Vec<String>,
    /// The finding that lasts longest, and so is the easiest to see.
    example: Finding,
    example_file: String,
    /// For each setting that cures it somewhere, a value that does so in all of those files.
    cures: Vec<CommonCure>,
}

#[derive(Clone, Debug, Serialize)]
struct CommonCure {
    #[serde(flatten)]
    cure: Cure,
    files: usize,
}

impl CheckTotals {
    /// Adds up `reports`. To try one cure on them all, it opens files again with `open`.
    pub fn of(reports: &[CheckReport], open: impl Fn(&str) -> Option<(Timeline, Limits)>) -> Self {
        let mut by_fault = BTreeMap::<_, Vec<(&str, &Finding)>>::new();
        for report in reports {
            for finding in &report.findings {
                by_fault
                    .entry((finding.code, finding.variety))
                    .or_default()
                    .push((report.file.as_deref().unwrap_or_default(), finding));
            }
        }
        let mut faults: Vec<_> = by_fault.values().filter_map(|found| Total::of(found, &open)).collect();
        faults.sort_by_key(|fault| Reverse((fault.files.len(), fault.times)));
        Self { recordings: reports.len(), faults }
    }
}

impl Total {
    fn of(found: &[(&str, &Finding)], open: &impl Fn(&str) -> Option<(Timeline, Limits)>) -> Option<Self> {
        let &(example_file, example) = found.iter().rev().max_by_key(|(_, finding)| finding.longest)?;
        let mut files: Vec<_> = found.iter().map(|&(file, _)| file.to_owned()).collect();
        files.dedup();

        let mut by_setting = BTreeMap::<_, (&Cure, Vec<&str>)>::new();
        for (file, cure) in found.iter().filter_map(|&(file, finding)| Some((file, finding.cure.as_ref()?))) {
            let (highest, files) = by_setting.entry(&cure.setting).or_insert((cure, Vec::new()));
            *highest = std::cmp::max_by_key(*highest, cure, |cure| cure.value);
            files.extend((files.last() != Some(&file)).then_some(file));
        }
        let for_all = |(highest, files): (&Cure, Vec<&str>)| {
            let cure = common_cure(highest, || files.iter().map(|file| open(file)))?;
            Some(CommonCure { cure, files: files.len() })
        };
        Some(Self {
            code: example.code,
            variety: example.variety,
            times: found.iter().map(|(_, finding)| finding.times).sum(),
            files,
            example: example.clone(),
            example_file: example_file.to_owned(),
            cures: by_setting.into_values().filter_map(for_all).collect(),
        })
    }
}

impl fmt::Display for CheckTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Total { code, variety, times, files, example, example_file, cures } in &self.faults {
            let variety = if variety.is_empty() { String::new() } else { format!(" ({variety})") };
            let (some, all) = (Figure::count(files.len()), counted(self.recordings as u64, "recording"));
            writeln!(f, "\n{code}{variety}: {}, in {some} of {all}", counted(*times, "time"))?;
            let named: Vec<_> = files.iter().take(FILES_NAMED).map(|file| Plain(file).to_string()).collect();
            let more = files.len().checked_sub(FILES_NAMED).filter(|&more| more > 0);
            writeln!(
                f,
                "  in: {}{}",
                named.join(", "),
                more.map_or_else(String::new, |more| format!(" and {more} more"))
            )?;
            writeln!(f, "  best example: {}: {}", Plain(example_file), example.message)?;
            for CommonCure { cure: Cure { setting, value, smallest, .. }, files } in cures {
                let which = if *smallest { "the smallest value that cures" } else { "which cures" };
                writeln!(
                    f,
                    "  remedy: Set {} to {value}, {which} {} at once.",
                    Plain(setting),
                    counted(*files as u64, "recording")
                )?;
            }
            if cures.is_empty() {
                writeln!(f, "  remedy: {}", example.remedy)?;
            }
            example.view.iter().try_for_each(|view| writeln!(f, "  see: {view}"))?;
        }
        Ok(())
    }
}
