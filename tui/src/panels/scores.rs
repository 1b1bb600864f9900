//! A utility AI's scores, as bars. They stand in for threat in a game that logs none.

use aggro_core::{Milli, Name};
use aggro_replayer::describe::{Clock, Figure};
use aggro_replayer::diagnose::{Explanation, ScoreExplanation};

use super::List;
use crate::focus::{Panel, Pick};
use crate::paint::theme::{FAINT, PLAIN, STRONG};
use crate::paint::{Sheet, share, widest};
use crate::view::View;

/// Each choice's heading, followed by its options from the highest down.
fn rows(explanation: &Explanation) -> Vec<(&ScoreExplanation, Option<&(Name, Milli)>)> {
    let rows = explanation.scores.iter().flat_map(|choice| {
        std::iter::once(None).chain(choice.scores.iter().map(Some)).map(move |option| (choice, option))
    });
    rows.collect()
}

pub(super) fn list(view: &View, explanation: &Explanation) -> List {
    List::new(view, (0..rows(explanation).len()).map(Pick::Line).collect(), 0)
}

pub(super) fn draw(view: &View, explanation: &Explanation, sheet: &mut Sheet) {
    let rows = rows(explanation);
    let options = || rows.iter().filter_map(|&(_, option)| option);
    let names = widest(options().map(|(name, _)| name.as_str())).min(sheet.width() / 3);
    let end = 3 + names + widest(options().map(|&(_, score)| Figure(score).to_string()));
    list(view, explanation).draw(view, Some(Panel::Threat), sheet, 1, |index, row| {
        let (choice, Some((name, score))) = rows[index] else {
            let (choice, _) = rows[index];
            row.put(0, 0, &format!("{}, scored at {}", choice.of, Clock(choice.time)), FAINT);
            return;
        };
        let highest = choice.scores[0].1;
        let is_target = choice.is_of_target() && explanation.target.as_ref() == Some(name);
        let (colour, weight) = (view.colour_of(name), if is_target { STRONG } else { PLAIN });
        row.put(0, 0, if is_target { "►" } else { "" }, STRONG);
        row.cut(2, names).name(0, 0, name, colour.patch(weight));
        row.put_before(end, 0, &Figure(*score).to_string(), weight);
        let room = row.width().saturating_sub(end + 10);
        row.run(end + 1, 0, share(score.to_f64(), highest.to_f64(), room), "█", colour);
        let status = if is_target {
            "TARGET"
        } else if *score == highest {
            "highest"
        } else {
            ""
        };
        row.put(end + room + 2, 0, status, weight);
    });
}
