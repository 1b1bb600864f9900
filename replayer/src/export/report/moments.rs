//! What `aggro why` says at each sample of each chart, as the data of the page's script.
//!
//! Most sentences last for many samples, so each text is stored once and named by its place.
//! The types at the top of `report.js` describe the same data.

use aggro_core::Tick;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::describe::{Figure, Plain};
use crate::diagnose::Death;
use crate::export::plot::{Colours, Plot, Sample};

#[derive(Debug, Default, Serialize)]
pub(super) struct Moments {
    texts: Vec<String>,
    charts: Vec<Vec<Moment>>,
    #[serde(skip)]
    places: FxHashMap<String, usize>,
}

#[derive(Debug, Serialize)]
struct Moment {
    tick: Tick,
    at: f64,
    clock: String,
    /// Its place along the chart, from 0 to 1.
    x: f32,
    message: usize,
    reasons: Vec<usize>,
    /// Each source's colour, name, threat and standing.
    table: Vec<[usize; 4]>,
    path: usize,
    health: usize,
}

impl Moments {
    /// How many charts it has.
    pub(super) fn charts(&self) -> usize {
        self.charts.len()
    }

    pub(super) fn add(&mut self, plot: &Plot, colours: &Colours, deaths: &[Death]) {
        let deaths: Vec<_> = deaths.iter().filter(|death| death.actor == plot.owner).collect();
        let moments = plot.samples.iter().map(|sample| self.moment(plot, sample, colours, &deaths)).collect();
        self.charts.push(moments);
    }

    fn moment(&mut self, plot: &Plot, sample: &Sample, colours: &Colours, deaths: &[&Death]) -> Moment {
        let (why, absent) =
            (sample.explanation.as_ref(), format!("{} is not in the fight.", Plain(&plot.owner)));
        let death = deaths.iter().find(|death| Some(death.tick) == sample.died);
        let rows = why.iter().flat_map(|why| &why.contenders).map(|it| {
            let (name, threat) = (Plain(&it.source).to_string(), Figure(it.threat).to_string());
            [colours.get(&it.source), &name, &threat, &it.note].map(|text| self.place_of(text))
        });
        let table = rows.collect();
        let health = sample.health.map(|percent| format!("health {:.0}%", percent.to_f64().ceil()));
        let reasons =
            why.iter().flat_map(|why| why.reasons.iter().chain(why.scores.iter().map(|it| &it.message)));
        Moment {
            tick: sample.tick,
            at: plot.rate.time_of(sample.tick).nanos() as f64 / 1e9,
            clock: plot.clock(sample.tick).to_string(),
            x: (plot.x(sample.tick) * 10_000.0).round() as f32 / 10_000.0,
            message: self
                .place_of(death.map(|it| &it.message).or(why.map(|it| &it.message)).unwrap_or(&absent)),
            reasons: reasons.map(|reason| self.place_of(reason)).collect(),
            table,
            path: self.place_of(why.and_then(|why| why.tree.as_ref()).map_or("", |tree| &tree.message)),
            health: self.place_of(&health.unwrap_or_default()),
        }
    }

    fn place_of(&mut self, text: &str) -> usize {
        *self.places.entry(text.to_owned()).or_insert_with(|| {
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        })
    }

    /// It has no `<`, so no name can end the element that holds it.
    pub(super) fn to_json(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string(self)?.replace('<', "\\u003c"))
    }
}
