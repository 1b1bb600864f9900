//! The few SVG elements that a chart needs. Users' text enters only through [`Escaped`].

use std::fmt::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::describe::Plain;

/// Text that stays text in XML and HTML.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Plain(self.0).to_string().chars().try_for_each(|c| match c {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            c => f.write_char(c),
        })
    }
}

/// The body of a picture. Each `style` is a run of attributes.
#[derive(Default)]
pub(super) struct Markup(String);

impl Markup {
    pub(super) fn text(&mut self, (x, y): (f64, f64), style: &str, text: &str) {
        self.0 += &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {style}>{}</text>\n", Escaped(text));
    }

    pub(super) fn rect(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), style: &str) {
        self.0 += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" {style}/>\n"
        );
    }

    /// A line through `points`. A browser shows `title` under the pointer.
    pub(super) fn line(&mut self, points: &[(f64, f64)], style: &str, title: Option<&str>) {
        let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let title = title.map_or_else(String::new, |title| format!("<title>{}</title>", Escaped(title)));
        self.0 +=
            &format!("<polyline points=\"{}\" fill=\"none\" {style}>{title}</polyline>\n", points.join(" "));
    }

    pub(super) fn into_document(self, (width, height): (f64, f64), title: &str) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"Segoe UI, Helvetica, Arial, Microsoft YaHei, sans-serif\" font-size=\"12\" fill=\"#222\">\n\
             <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
            Escaped(title),
            self.0,
        )
    }
}

/// As much of `text` as fits in `pixels` at the usual size, going by an average letter.
pub(super) fn fit(text: &str, pixels: f64) -> String {
    let (text, cells) = (Plain(text).to_string(), (pixels / 6.4) as usize);
    if text.width() <= cells {
        return text;
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= cells
    };
    let kept: String = text.chars().take_while(fits).collect();
    if kept.is_empty() { kept } else { kept + "…" }
}
