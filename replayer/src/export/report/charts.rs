//! One enemy's part of the report. Only the lines are SVG, so that the text keeps its size on a phone.

use super::link;
use crate::describe::{Figure, counted};
use crate::export::markup::Escaped;
use crate::export::plot::{Colours, Graph, Plot};

/// A list of more switches than these starts folded.
const FEW_SWITCHES: usize = 12;

/// `number` counts the charts of the whole page.
pub(super) fn chart(plot: &Plot, colours: &Colours, number: usize) -> String {
    let (main, health) = (plot.main_graph(), plot.health_graph());
    let graphs: String = [(&main, "main"), (&health, "health")]
        .into_iter()
        .filter_map(|(it, class)| Some(graph(plot, it.as_ref()?, colours, class)))
        .collect();
    let label = |(x, time)| format!("<span style=\"left:{:.2}%\">{time}</span>", x * 100.0);
    let axis: String = plot.time_labels(5).into_iter().map(label).collect();
    let note = main.as_ref().and_then(Graph::note).unwrap_or_default();
    format!(
        "<section class=\"chart\" id=\"chart-{number}\">\n<h2>{owner} <span class=\"faint\">{}</span></h2>\n\
         <div class=\"picture\"><p class=\"legend\">{}</p>\n<div class=\"plot\">\n{graphs}<h3>Target</h3><div class=\"band\">{}</div>\n\
         <div class=\"axis\">{axis}</div><div class=\"cursor\" hidden></div></div>\n\
         <input type=\"range\" aria-label=\"Time in the fight of {owner}\"><p class=\"faint\">Point at the chart to see any moment. {note}</p></div>\n\
         <div class=\"moment\" aria-live=\"polite\"></div>\n{}</section>\n",
        counted(plot.switch_count, "switch"),
        legend(plot, [&main, &health].into_iter().flatten(), colours),
        band(plot, colours),
        switches(plot, number),
        owner = Escaped(&plot.owner),
    )
}

fn legend<'g>(plot: &Plot, graphs: impl Iterator<Item = &'g Graph<'g>>, colours: &Colours) -> String {
    let mut names = Vec::new();
    for line in graphs.flat_map(|graph| graph.lines) {
        names.extend(Some(&line.name).filter(|name| !names.contains(name)));
    }
    let key =
        |name| format!("<span><i style=\"background:{}\"></i>{}</span> ", colours.get(name), Escaped(name));
    let others = (plot.other_sources > 0)
        .then(|| format!("<span class=\"faint\">{} not drawn</span>", Figure::count(plot.other_sources)));
    names.into_iter().map(key).chain(others).collect()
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
        shapes += &format!("<path stroke=\"{}\" d=\"{path}\"/>\n", colours.get(&line.name));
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
    let spells = plot.spells().into_iter().map(|spell| {
        let (left, width) = (spell.x.start * 100.0, (spell.x.end - spell.x.start) * 100.0);
        let (colour, name) =
            (colours.get(spell.target), Escaped(if width > 3.0 { spell.target } else { "" }));
        format!("<span style=\"left:{left:.2}%;width:{width:.2}%;background:{colour}\">{name}</span>")
    });
    spells.collect()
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
