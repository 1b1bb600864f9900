//! One enemy's part of the report. Only the lines are SVG, so that the text keeps its size on a phone.

use aggro_core::{Name, Tick};

use super::{address, link};
use crate::describe::{Figure, counted};
use crate::diagnose::Summary;
use crate::export::markup::Escaped;
use crate::export::plot::{Colours, GREY, Graph, Line, Plot};

/// A list of more switches than these starts folded.
const FEW_SWITCHES: usize = 12;
/// How many marks of each kind a chart has.
const MARKS: usize = 50;
const KEY: &str = "Dotted lines are switches, ◆ is a phase or a mark, × a death, and ! a finding.";

/// `number` counts the charts of the whole page. The chart opens at `opening`, or else in its middle.
pub(super) fn chart(
    plot: &Plot,
    colours: &Colours,
    summary: &Summary,
    number: usize,
    opening: Option<Tick>,
) -> String {
    let (main, health) = (plot.main_graph(), plot.health_graph());
    let graphs: String = [(&main, "main"), (&health, "health")]
        .into_iter()
        .filter_map(|(it, class)| Some(graph(plot, it.as_ref()?, colours, class)))
        .collect();
    let label = |(x, time)| format!("<span style=\"left:{:.2}%\">{time}</span>", x * 100.0);
    let axis: String = plot.time_labels(9).into_iter().map(label).collect();
    let note = main.as_ref().and_then(Graph::note).unwrap_or_default();
    let last = plot.samples.len().saturating_sub(1);
    let place = opening.map_or(last / 2, |tick| plot.samples.partition_point(|sample| sample.tick < tick));
    format!(
        "<section class=\"chart\" id=\"chart-{number}\">\n<h2>{owner} <span class=\"faint\">{}</span></h2>\n\
         <div class=\"picture\"><p class=\"legend\">{}</p>\n<div class=\"plot\">\n{graphs}<h3>Target</h3><div class=\"band\">{}</div>\n\
         {}<div class=\"axis\">{axis}</div><div class=\"cursor\" hidden></div></div>\n\
         <input type=\"range\" max=\"{last}\" value=\"{place}\" aria-label=\"Time in the fight of {owner}\"></div>\n\
         <div class=\"moment\" aria-live=\"polite\"></div>\n\
         <p class=\"caption faint\">Point at the chart to see any moment. {KEY} {note}</p>\n{}</section>\n",
        counted(plot.switch_count, "switch"),
        legend(plot, [&main, &health].into_iter().flatten(), colours),
        band(plot, colours),
        marks(plot, summary, number),
        switches(plot, number),
        owner = Escaped(&plot.owner),
    )
}

fn legend<'g>(plot: &Plot, graphs: impl Iterator<Item = &'g Graph<'g>>, colours: &Colours) -> String {
    let mut lines: Vec<&Line> = Vec::new();
    for line in graphs.flat_map(|graph| graph.lines) {
        if lines.iter().all(|known| known.name != line.name) {
            lines.push(line);
        }
    }
    let key =
        |colour, name: &str| format!("<span><i style=\"background:{colour}\"></i>{}</span> ", Escaped(name));
    let others = (plot.other_sources > 0)
        .then(|| key(GREY, &format!("{} not drawn", Figure::count(plot.other_sources))));
    lines.into_iter().map(|line| key(colours.of_line(line), &line.name)).chain(others).collect()
}

fn graph(plot: &Plot, graph: &Graph<'_>, colours: &Colours, class: &str) -> String {
    let mut shapes = String::new();
    for spell in plot.forced_spells() {
        let (x, width, colour) =
            (spell.x.start * 1000.0, (spell.x.end - spell.x.start) * 1000.0, colours.get(spell.target));
        shapes += &format!("<rect x=\"{x:.0}\" width=\"{width:.0}\" height=\"1000\" fill=\"{colour}\"/>");
    }
    let marks: String =
        plot.switches.iter().map(|switch| format!("M{:.0} 0v1000", plot.x(switch.tick) * 1000.0)).collect();
    shapes += &format!("<path class=\"switches\" d=\"{marks}\"/>\n");
    for line in graph.lines.iter().rev() {
        let run = |run: Vec<(f64, f64)>| {
            let points: String =
                run.iter().map(|(x, y)| format!(" {:.0} {:.0}", x * 1000.0, y * 1000.0)).collect();
            format!("M{points}")
        };
        let path: String = graph.runs(line).into_iter().map(run).collect();
        shapes += &format!("<path stroke=\"{}\" d=\"{path}\"/>\n", colours.of_line(line));
    }
    let grid: String = graph
        .grid()
        .map(|(y, label)| format!("<div style=\"top:{:.2}%\"><span>{label}</span></div>", y * 100.0))
        .collect();
    format!(
        "<h3>{title}</h3><div class=\"graph {class}\">{grid}\n\
         <svg viewBox=\"0 0 1000 1000\" preserveAspectRatio=\"none\" role=\"img\" aria-label=\"{title}\">{shapes}</svg></div>\n",
        title = graph.title
    )
}

fn band(plot: &Plot, colours: &Colours) -> String {
    let spells = plot.spells();
    if spells.is_empty() {
        return "none recorded".to_owned();
    }
    let spells = spells.into_iter().map(|spell| {
        let (left, width) = (spell.x.start * 100.0, (spell.x.end - spell.x.start) * 100.0);
        let (colour, name) =
            (colours.get(spell.target), Escaped(if width > 3.0 { spell.target } else { "" }));
        format!("<span style=\"left:{left:.2}%;width:{width:.2}%;background:{colour}\">{name}</span>")
    });
    spells.collect()
}

/// The phases, deaths and findings of those whom the plot shows, each as a link to its moment.
fn marks(plot: &Plot, summary: &Summary, number: usize) -> String {
    let milestones = summary.phases.iter().chain(&summary.marks);
    let milestones = milestones.map(|it| (it.tick, it.actor.as_ref(), it.label.as_str()));
    let deaths = summary.deaths.iter().map(|it| (it.tick, Some(&it.actor), it.message.as_str()));
    let findings = summary.findings.iter();
    let findings =
        findings.map(|it| (plot.rate.tick_at(it.worst_time), Some(&it.actor), it.message.as_str()));
    let lane = mark_links(plot, number, ("◆", "faint"), milestones)
        + &mark_links(plot, number, ("×", "damage"), deaths)
        + &mark_links(plot, number, ("!", "damage"), findings);
    if lane.is_empty() { lane } else { format!("<div class=\"marks\">{lane}</div>\n") }
}

/// Each of `marks` is a tick, whom it is about, and its text.
fn mark_links<'a>(
    plot: &Plot,
    number: usize,
    (sign, class): (&str, &str),
    marks: impl Iterator<Item = (Tick, Option<&'a Name>, &'a str)>,
) -> String {
    let shown =
        marks.filter(|(tick, actor, _)| plot.ticks.contains(tick) && actor.is_none_or(|it| plot.shows(it)));
    let links = shown.take(MARKS).map(|(tick, _, text)| {
        let (address, left, text) = (address(number, plot, tick), plot.x(tick) * 100.0, Escaped(text));
        format!(
            "<a href=\"{address}\" class=\"{class}\" style=\"left:{left:.2}%\" title=\"{text}\">{sign}</a>"
        )
    });
    links.collect()
}

fn switches(plot: &Plot, number: usize) -> String {
    if plot.switches.is_empty() {
        return String::new();
    }
    let rows = plot.switches.iter().map(|switch| {
        let time = link(number, plot, switch.tick, &plot.clock(switch.tick).to_string());
        format!("<tr><td class=\"number\">{time}</td><td>{}</td></tr>\n", Escaped(&switch.sentence))
    });
    let listed = plot.switches.len();
    let title = if listed as u64 == plot.switch_count {
        "Every switch".to_owned()
    } else {
        format!("The first {}", counted(listed as u64, "switch"))
    };
    format!(
        "<details class=\"switch-list\"{}><summary>{title}</summary><div class=\"rows\"><table>\n{}</table></div></details>\n",
        if listed <= FEW_SWITCHES { " open" } else { "" },
        rows.collect::<String>()
    )
}
