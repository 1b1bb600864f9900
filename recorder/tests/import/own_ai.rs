//! What a game says of its own AI: its rules, its words, its scores and its auras.

use aggro_core::event::{AuraEnd, Logged};
use aggro_core::{Event, Milli};
use aggro_recorder::import::Options;
use aggro_recorder::source::Overrides;

use crate::{Imported, imported, trace, try_import};

fn declared(fight: &Imported, actor: Option<&str>) -> String {
    let rules = fight.world.declared(actor.map(|name| fight.world.named(name).unwrap())).unwrap();
    rules.entries().iter().map(|(key, text)| format!("{key}={text}")).collect::<Vec<_>>().join(" ")
}

fn logged(fight: &Imported) -> Vec<Logged> {
    fight.pick(|_, event| if let Event::Logged(logged) = event { Some(logged.clone()) } else { None })
}

#[test]
fn only_what_is_named_is_declared() {
    assert_eq!(declared(&imported(trace("0 mark label=x")), None), "");
    let fight = imported(trace(
        "0 rules switch_threshold=25 ThinkInterval=0.4
         0 rules actor=7 selector=HighestScore forget_distance=null
         1 spawn actor=7 name=Sniper
         2 rules decay_per_second=0
         3 spawn actor=Sniper",
    ));
    assert_eq!(declared(&fight, None), "decay_per_second=0 switch_threshold=25 think_interval=0.4");
    assert_eq!(
        declared(&fight, Some("Sniper")),
        "decay_per_second=0 switch_threshold=25 forget_distance=1000000000 selector=highest_score think_interval=0.4"
    );
    assert_eq!(fight.world.named("Sniper").unwrap().settings().decay_per_second, Milli::ZERO);
}

#[test]
fn a_config_declares_what_it_names_and_wins_over_the_trace() {
    let mut options = Options::default();
    options.overrides = Overrides::default()
        .config_text("[threat]\nDecayPerSecond = 4\n[ai]\ninterval = 0.2\n[actors.Tank]\nthreat_factor = 3")
        .set("taunt_forces=false");
    let fight =
        try_import(trace("0 rules decay_per_second=1 heal_factor=2\n0 death actor=Tank"), &options).unwrap();
    let for_all = "heal_factor=2 decay_per_second=4 think_interval=0.2 taunt_forces=false";
    assert_eq!(declared(&fight, Some("Tank")), format!("{for_all} threat_factor=3"));
    assert_eq!(declared(&fight, None), for_all);
}

#[test]
fn a_line_that_does_not_fit_a_new_kind_is_kept_with_a_warning() {
    let fight = imported(trace("0 score player=1 points=20\n0 rules selector=best\n0 rules decay=1"));
    let [rule, misfit, score] = &fight.summary.warnings[..] else { panic!("{:?}", fight.summary.warnings) };
    assert!(rule.ends_with("did you mean `decay_per_second`?"), "{rule}");
    assert!(misfit.contains("`selector` is best; expected highest_threat"), "{misfit}");
    assert!(score.starts_with("a `score` line does not fit"), "{score}");
    assert_eq!(fight.summary.lines, 3);
}

#[test]
fn each_reason_has_a_column_of_its_own() {
    let fight = imported(trace(
        "0 threat owner=Mob source=A after=100 reason=damage
         1 threat owner=Mob source=A after=60 reason=decay
         2 threat owner=Mob source=A after=50 reason=struck
         3 threat owner=Mob source=A after=60
         4 threat owner=Mob source=A after=55 reason=expired
         5 threat owner=Mob source=A after=57 reason=near",
    ));
    let entry = fight.world.table(fight.world.named("Mob").unwrap()).entries().next().unwrap();
    let columns =
        [("damage", 100), ("logged", 10), ("expired", -5), ("near", 2), ("struck", -10), ("decay", -40)];
    assert_eq!(entry.gains_by_word(), columns.map(|(word, gain)| (word, Milli::whole(gain))));
    assert_eq!(entry.own_reason().unwrap(), "near");
}

#[test]
fn threat_that_outlives_a_death_is_no_gain() {
    let deltas = |last: &str| {
        let fight = imported(trace(&format!(
            "0 threat owner=Wolf source=Rogue after=1000\n1 death actor=Rogue\n{last}"
        )));
        fight.pick(
            |_, event| if let Event::Threat(change) = event { Some(change.ledger.delta()) } else { None },
        )[2]
    };
    assert_eq!(deltas("2 threat owner=Wolf source=Rogue after=996 reason=decay"), Milli::whole(-4));
    assert_eq!(deltas("2 threat owner=Wolf source=Rogue after=996"), Milli::whole(-4));
    assert_eq!(deltas("2 threat owner=Wolf source=Rogue after=20 reason=damage"), Milli::whole(20));
    assert_eq!(deltas("2 spawn actor=Rogue\n3 threat owner=Wolf source=Rogue after=20"), Milli::whole(20));
}

#[test]
fn a_threat_that_no_table_can_hold_is_kept_for_check() {
    for value in ["-40", "18446744073709551615", "NaN"] {
        let fight = imported(trace(&format!("0 threat owner=Ogre source=Rogue after={value}")));
        assert!(
            matches!(&logged(&fight)[..], [Logged::OutOfRange { value: kept, .. }] if kept == value),
            "{value}"
        );
    }
}

#[test]
fn scores_states_and_thinking_stay_in_the_world() {
    let fight = imported(trace(
        r#"0 spawn actor=1 name=Tank
           1 think dt=0.0166667
           1 score actor=Bot scores={"1":0.5,"Rogue":0.25,"Ghost":null}
           1 score actor=Bot of=goal scores={"Flee":1}
           2 score actor=Bot of=goal scores={"GetWeapon":0.29,"Attack":0.27}
           2 state actor=Bot state=looting
           2 state actor=Tank state=looting
           3 state actor=Tank state=chase"#,
    ));
    let bot = fight.world.named("Bot").unwrap();
    let scores: Vec<_> =
        bot.scores().iter().map(|it| format!("{} {} {:?}", it.tick, it.of, it.scores)).collect();
    let expected = [
        r#"1000 target [("Tank", 0.5), ("Rogue", 0.25)]"#,
        r#"2000 goal [("GetWeapon", 0.29), ("Attack", 0.27)]"#,
    ];
    assert_eq!(scores, expected);
    assert_eq!(
        (bot.own_state().unwrap().as_str(), fight.world.named("Tank").unwrap().own_state()),
        ("looting", None)
    );
    assert_eq!(fight.world.last_think().unwrap().0, 1000);
}

#[test]
fn the_further_fields_are_read() {
    let fight = imported(trace(
        "0 spawn actor=1 name=Hunter
         0 spawn actor=Lion master=1 leash=60
         1 damage source=Lion target=Ogre amount=1 periodic=true
         1 heal source=Lion target=Lion amount=1 periodic=false
         1 cast actor=Lion skill=Roar",
    ));
    let lion = fight.world.named("Lion").unwrap().spec();
    assert_eq!((lion.master.as_deref(), lion.leash), (Some("Hunter"), Some(Milli::whole(60))));
    assert_eq!(logged(&fight), [Logged::Periodic]);
    assert!(matches!(fight.events.last(), Some((_, Event::Cast { target: None, .. }))));
}

#[test]
fn auras_stack_and_end_with_their_time_a_dispel_or_a_death() {
    let fight = imported(trace(
        "0 aura source=Mage target=Ogre aura=burn duration=2 max_stacks=3 damage_taken=1.1
         1 aura source=Mage target=Ogre aura=burn duration=2
         1 transfer source=Hunter target=Tank duration=9
         4 aura source=Tank aura=stance threat_factor=2
         5 death actor=Hunter
         6 dispel source=Ogre target=Tank aura=stance",
    ));
    let story = fight.pick(|tick, event| match event {
        Event::Aura { aura, stacks, .. } => {
            Some(format!("{tick} {} {stacks} {} {}", aura.name, aura.damage_taken, aura.redirect))
        }
        Event::AuraEnded { aura, reason, .. } => Some(format!("{tick} {aura} {reason}")),
        _ => None,
    });
    let (expired, gone, dispelled) = (AuraEnd::Expired, AuraEnd::CasterGone, AuraEnd::Dispelled);
    assert_eq!(
        story.join(", "),
        format!(
            "0 burn 1 1.1 0, 1000 burn 2 1.1 0, 1000 redirect 1 1 1, 3000 burn {expired}, 4000 stance 1 1 0, \
             5000 redirect {gone}, 6000 stance {dispelled}"
        )
    );
}

#[test]
fn an_id_that_gets_its_name_later_is_one_actor() {
    let fight = imported(trace(
        "0 damage source=1 target=7 amount=5\n1 spawn actor=7 name=Wolf\n2 switch owner=7 to=1",
    ));
    assert_eq!(
        (fight.summary.actors, fight.names(), fight.target("Wolf")),
        (2, vec!["1", "Wolf"], Some("1"))
    );
}

#[test]
fn a_blow_long_after_a_death_is_warned_of() {
    let warnings = |blow: &str| {
        imported(trace(&format!("3 death actor=A\n{blow} source=A target=B amount=5"))).summary.warnings
    };
    assert!(warnings("30 damage")[0].starts_with("`A` deals damage or heals long after its death at 3s"));
    assert!(warnings("9 damage").is_empty() && warnings("30 damage periodic=true").is_empty());
}
