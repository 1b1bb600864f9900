//! A dragon whose breath never lands, and whelps that come late.

use crate::common::Folder;

const FIGHT: &str = r#"duration = 8
trees = ["dragon.xml"]
actors = [
  { name = "赤龙", team = "lair", hp = 9000, tree = "dragon", skills = ["breath"] },
  { name = "Nest", team = "lair", skills = ["hatch"] },
  { name = "Tank", team = "party", hp = 9000 },
]
commands = [
  { at = 0, every = 1, actor = "Tank", do = "damage", target = "赤龙", amount = 5 },
  { at = 2, actor = "Tank", do = "taunt", target = "赤龙" },
  { at = 6, actor = "Nest", do = "cast", skill = "hatch" },
]
expect = [{ actor = "赤龙", casts_landed = { breath = { min = 1 } } }]

[skills.breath]
cast_time = 2
effects = [{ do = "damage", amount = 50 }]

[skills.hatch]
effects = [{ do = "spawn", actor = "雏龙", times = 2, every = 0.5 }]
"#;

fn tree(branches: &str) -> String {
    format!(
        "<root><BehaviorTree ID='dragon'><ReactiveFallback>{branches}</ReactiveFallback></BehaviorTree></root>"
    )
}

fn lair() -> Folder {
    let folder = Folder::with("fight.toml", FIGHT);
    folder.write("dragon.xml", tree("<IsHit/><Cast skill='breath'/>"));
    folder
}

#[test]
fn a_failed_expectation_says_all_that_why_does() {
    let folder = lair();
    folder.expect(0, "record fight.toml -o fight.aggro");
    let why = folder.json("why fight.aggro --actor 赤龙");
    assert!(why["lost_cast"].is_object() && why["taunts"][0].is_object());
    assert_eq!(folder.expect(1, "test fight.toml --json").json()["failures"][0]["explanation"], why);
}

#[test]
fn an_edited_copy_of_a_tree_takes_the_place_of_the_listed_one() {
    let folder = lair();
    folder.write("steady.xml", tree("<Cast skill='breath'/>"));
    folder.expect(0, "test fight.toml --set actors.赤龙.tree=steady.xml");

    let both = "--set actors.赤龙.tree=steady.xml --set actors.Tank.tree=other.xml";
    folder.write("other.xml", tree("<Patrol/>"));
    folder.refuses(&format!("record fight.toml -o fight.aggro {both}"), "the other, on line 1 of steady.xml");
}

#[test]
fn one_who_has_yet_to_spawn_is_no_slip() {
    let folder = lair();
    folder.expect(0, "record fight.toml -o fight.aggro");
    for question in [
        "why fight.aggro --actor 雏龙",
        "why fight.aggro --actor 赤龙 --not 雏龙",
        "state fight.aggro --actor 雏龙",
    ] {
        folder.refuses(&format!("{question} --at 1"), "`雏龙` is not in the fight yet; it spawns at 6s");
    }
    folder.refuses("state fight.aggro --actor 青龙 --at 1", "did you mean `赤龙`?");
}

#[test]
fn a_summons_number_without_its_space_is_put_right() {
    let folder = lair();
    folder.refuses("record fight.toml -o fight.aggro --set expect.0.actor=雏龙2", "did you mean `雏龙 2`?");
}
