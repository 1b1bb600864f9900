//! The sections of a summary, as tables.

use std::fmt::Display;

use aggro_core::Name;

use super::{ROWS, link};
use crate::describe::Figure;
use crate::diagnose::{Death, Entry, Section, Summary};
use crate::export::markup::Escaped;
use crate::export::plot::Plot;

/// How many rows of a section show until the reader asks for all.
const NOTABLE_ROWS: usize = 12;

/// `plots` are the recording's charts, which the page numbers from `first_chart`.
pub(super) fn section(
    section: &Section<'_>,
    summary: &Summary,
    plots: &[Plot],
    first_chart: usize,
) -> String {
    let (entries, total) = (section.most_notable(ROWS), Figure::count(section.entries.len()));
    let count =
        if entries.len() < section.entries.len() { format!("{ROWS} of {total}") } else { total.to_string() };
    let notable = section.most_notable(NOTABLE_ROWS);
    let choice = (notable.len() < entries.len()).then(|| {
        format!("<label class=\"faint\"><input type=\"checkbox\"> Show more than the {NOTABLE_ROWS} most important</label>\n")
    });
    let row = |entry: &Entry<'_>| {
        let mut cells: Vec<_> = entry.cells.iter().map(|cell| Escaped(cell).to_string()).collect();
        if let Some(place) = chart_of(entry, plots) {
            cells[0] = link(first_chart + place, &plots[place], entry.tick, &entry.cells[0]);
        }
        if let Some(last) = cells.last_mut() {
            *last = entry
                .death
                .map_or_else(|| format!("{last}{}", details(entry, summary)), |death| recap(last, death));
        }
        let is_minor = !notable.iter().any(|it| std::ptr::eq(*it, entry));
        let classes = [entry.is_alarming.then_some("alarming"), is_minor.then_some("minor")];
        let classes: Vec<_> = classes.into_iter().flatten().collect();
        format!("<tr class=\"{}\">{}</tr>\n", classes.join(" "), aligned("td", &cells, section.layout))
    };
    let rows: String = entries.into_iter().map(row).collect();
    format!(
        "<section>\n<h2>{} <span class=\"faint\">{count}</span></h2>\n{}\
         <div class=\"rows\"><table>\n<thead><tr>{}</tr></thead>\n{rows}</table></div>\n</section>\n",
        section.title,
        choice.unwrap_or_default(),
        aligned("th", section.columns, section.layout),
    )
}

/// `cells` are HTML.
fn aligned(tag: &str, cells: &[impl Display], layout: &str) -> String {
    let classes = layout.chars().map(|side| if side == '>' { " class=\"number\"" } else { "" });
    cells.iter().zip(classes).map(|(cell, class)| format!("<{tag}{class}>{cell}</{tag}>")).collect()
}

/// The chart that shows an entry's moment best: its killer's or its own actor's. A mark may take any.
fn chart_of(entry: &Entry<'_>, plots: &[Plot]) -> Option<usize> {
    let of = |actor: Option<&Name>| {
        plots.iter().position(|plot| {
            actor.is_none_or(|actor| plot.owner == *actor) && plot.ticks.contains(&entry.tick)
        })
    };
    entry.death.and_then(|death| of(Some(death.killer.as_ref()?))).or_else(|| of(entry.actor))
}

/// A finding's message and its remedy.
fn details(entry: &Entry<'_>, summary: &Summary) -> String {
    let finding = summary.findings.iter().find(|finding| Some(finding.message.as_str()) == entry.detail);
    let remedy =
        finding.map(|finding| format!("<p class=\"faint\">Remedy: {}</p>", Escaped(&finding.remedy)));
    entry.detail.map(|detail| format!("<p>{}</p>", Escaped(detail))).into_iter().chain(remedy).collect()
}

/// `heading` is HTML. A click on it unfolds the recap.
fn recap(heading: &str, death: &Death) -> String {
    let reason = death.reason.iter().map(|reason| format!("<p>{}</p>", Escaped(reason)));
    let rows = death.recap.iter().map(|blow| {
        let [time, amount, what, hp] = blow.cells().map(|cell| Escaped(&cell).to_string());
        format!("<tr><td class=\"number\">{time}<td class=\"number {}\">{amount}<td>{what}<td class=\"number\">{hp}", blow.kind)
    });
    let (reason, rows): (String, String) = (reason.collect(), rows.collect());
    if rows.is_empty() {
        return heading.to_owned();
    }
    format!("<details><summary>{heading}</summary>{reason}<table class=\"recap\">{rows}</table></details>")
}
