//! Draws the real viewer as an SVG picture, on standard output.
//!
//! ```sh
//! cargo run -p aggro-tui --example screenshot > docs/viewer.svg
//! cargo run -p aggro-tui --example screenshot -- samples/boss.toml 80x24 "PgDn 4" light > boss.svg
//! ```
//!
//! The arguments are a recording, a trace or a TOML scenario, a size, keys to press, and `light` or `dark`.

use std::error::Error;
use std::fmt::{self, Write};

use aggro_recorder::source::Overrides;
use aggro_replayer::input::Opener;
use aggro_tui::{Headless, Viewer};
use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

const CELL: (usize, usize) = (9, 19);
const MARGIN: usize = 12;

struct Theme {
    ink: &'static str,
    paper: &'static str,
}

const DARK: Theme = Theme { ink: "#dde1e6", paper: "#14171c" };
const LIGHT: Theme = Theme { ink: "#1f2328", paper: "#ffffff" };

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    print!("{}", picture(&std::env::args().skip(1).collect::<Vec<_>>())?);
    Ok(())
}

fn picture(args: &[String]) -> Result<String, Box<dyn Error + Send + Sync>> {
    let arg = |place: usize, usual| args.get(place).map_or(usual, String::as_str);
    let file = arg(0, concat!(env!("CARGO_MANIFEST_DIR"), "/../samples/guard.toml"));
    let viewer = if file.ends_with(".toml") {
        Viewer::of_scenario(file, Overrides::default())?
    } else {
        Viewer::new(Opener::default().open(file.as_ref())?.timeline)
    };
    let (width, height) = arg(1, "120x36").split_once('x').ok_or("expected a size such as 120x36")?;
    let mut viewer = Headless::new(viewer, width.parse()?, height.parse()?);
    let theme = if arg(3, "dark") == "light" { LIGHT } else { DARK };
    Ok(svg(viewer.press(arg(2, "")).frame(), &theme)?)
}

fn svg(buffer: &Buffer, theme: &Theme) -> Result<String, fmt::Error> {
    let columns = usize::from(buffer.area.width);
    let (width, height) =
        (columns * CELL.0 + 2 * MARGIN, usize::from(buffer.area.height) * CELL.1 + 2 * MARGIN);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" font-size=\"15\" shape-rendering=\"crispEdges\">\n\
         <title>The aggro viewer</title>\n<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{}\"/>\n",
        theme.paper
    );
    for (row, cells) in buffer.content.chunks(columns).enumerate() {
        let (mut column, y) = (0, MARGIN + row * CELL.1);
        let mut front = String::new();
        for run in cells.chunk_by(belong_together) {
            let (x, width, first) = (MARGIN + column * CELL.0, run.len() * CELL.0, &run[0]);
            let mut ink = colour(first.fg, theme);
            if first.modifier.contains(Modifier::REVERSED) {
                writeln!(
                    svg,
                    r#"<rect x="{x}" y="{y}" width="{}" height="{}" fill="{ink}"/>"#,
                    width.max(first.symbol().width() * CELL.0),
                    CELL.1
                )?;
                ink = theme.paper.to_owned();
            }
            draw_run(&mut front, run, (x, y), &ink)?;
            column += run.len();
        }
        svg += &front;
    }
    Ok(svg + "</svg>\n")
}

/// A word in one style, or one glyph repeated along the row.
fn belong_together(left: &Cell, right: &Cell) -> bool {
    let is_letter = |cell: &Cell| cell.symbol().chars().all(|c| c.is_ascii_graphic());
    let repeats = left.symbol() == right.symbol() && " ─═█▓▒░".contains(left.symbol());
    left.style() == right.style() && (repeats || (is_letter(left) && is_letter(right)))
}

/// Lines and blocks are drawn as shapes, so that they join up in any font.
fn draw_run(svg: &mut String, run: &[Cell], (x, y): (usize, usize), ink: &str) -> fmt::Result {
    let (glyph, width, modifier) = (run[0].symbol(), run.len() * CELL.0, run[0].modifier);
    let opacity = if modifier.contains(Modifier::DIM) { 0.6 } else { 1.0 };
    let has = |glyphs: &str| glyphs.contains(glyph);
    if let Some(density) = [("█", 1.0), ("▓", 0.75), ("▒", 0.5), ("░", 0.25)]
        .into_iter()
        .find_map(|(block, density)| has(block).then_some(density))
    {
        let (top, height, opacity) = (y + 2, CELL.1 - 4, opacity * density);
        return writeln!(
            svg,
            r#"<rect x="{x}" y="{top}" width="{width}" height="{height}" fill="{ink}" opacity="{opacity}"/>"#
        );
    }
    let (middle_x, middle_y) = (x + CELL.0 / 2, y + CELL.1 / 2);
    let arms = [
        ("─┐┘┤┬┴┼═╗╝", x, middle_y),
        ("─┌└├┬┴┼═╔╚", x + width, middle_y),
        ("│└┘├┤┴┼║╚╝", middle_x, y),
        ("│┌┐├┤┬┼║╔╗", middle_x, y + CELL.1),
    ];
    let ends: Vec<_> =
        arms.into_iter().filter(|arm| has(arm.0)).map(|(_, x, y)| format!("{x} {y}")).collect();
    if !ends.is_empty() {
        let (path, weight) =
            (ends.join(&format!(" {middle_x} {middle_y} ")), if has("═║╔╗╚╝") { 3 } else { 1 });
        return writeln!(
            svg,
            r#"<path d="M{path}" fill="none" stroke="{ink}" stroke-width="{weight}" opacity="{opacity}"/>"#
        );
    }
    let text: String = run.iter().map(Cell::symbol).collect();
    if text.trim().is_empty() {
        return Ok(());
    }
    let (length, baseline) = (text.width() * CELL.0, y + CELL.1 - 5);
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let bold = if modifier.contains(Modifier::BOLD) { r#" font-weight="bold""# } else { "" };
    writeln!(
        svg,
        r#"<text x="{x}" y="{baseline}" textLength="{length}" fill="{ink}" opacity="{opacity}"{bold}>{text}</text>"#
    )
}

/// The viewer uses only the default colour and the 6×6×6 cube.
fn colour(colour: Color, theme: &Theme) -> String {
    let Color::Indexed(index @ 16..232) = colour else { return theme.ink.to_owned() };
    let [red, green, blue] =
        [36, 6, 1].map(|place| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / place % 6)]);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[test]
fn the_manual_has_this_picture() {
    let shown = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/viewer.svg")).unwrap();
    assert!(
        shown == picture(&[]).unwrap(),
        "the viewer has changed; run `cargo run -p aggro-tui --example screenshot > docs/viewer.svg`"
    );
}
