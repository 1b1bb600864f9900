//! What `why` says that each node of a tree read.

use aggro_core::Tick;
use aggro_core::tree::NodeId;
use aggro_replayer::diagnose::node_note;

use crate::{fight, script};

const RULES: &str =
    "[auras.burn]\nmax_stacks = 5\n[picks.anyone]\norder = 'random'\n[picks.far]\nbeyond = 30";
const COMMANDS: &str = "0 Tank damage Guard amount=100; 0 Rogue damage Guard amount=50; 0 Guard aura Tank aura='burn'; \
    0 Guard set key='phase' value=2";

/// What the root of Guard's tree read at half a second.
fn read(root: &str) -> String {
    let tree = format!("trees = [\"<root><BehaviorTree ID='guard'>{root}</BehaviorTree></root>\"]\n");
    let mut timeline =
        fight(&format!("{tree}{}{RULES}", script(COMMANDS)), &["decay_per_second=0", "duration=1"]);
    let world = timeline.world_at(Tick(10)).unwrap();
    node_note(world, world.named("Guard").unwrap(), NodeId::ROOT).unwrap_or_default()
}

#[test]
fn each_node_says_what_it_read() {
    let cases = [
        ("<HasAura who='target' aura='burn' stacks='3'/>", "Tank has 1 stack of burn; it asks for 3"),
        (
            "<ThreatAbove who='Rogue' whom='self' percent='90'/>",
            "Rogue has 50 of the 125 threat that takes Guard's target, 40%; it asks for over 90%",
        ),
        ("<KeyAbove key='phase' value='2'/>", "phase is 2; it asks for more than 2"),
        ("<Within distance='{phase}'/>", "Tank is 1 m away; it asks for 2 m or less"),
        ("<Wait seconds='{pause}'/>", "`seconds` reads pause, which is not set"),
        ("<Cast skill='attack' who='@far'/>", "@far is nobody"),
        ("<Cooldown seconds='3'><AlwaysSuccess/></Cooldown>", "its cooldown of 3s ends at 3s"),
        ("<RunOnce><AlwaysSuccess/></RunOnce>", "its one run succeeded 0.5s ago"),
        ("<RunOnce><AlwaysFailure/></RunOnce>", "its one run failed 0.5s ago"),
        ("<Cast skill='attack'/>", "attack is ready at 1.5s"),
        (
            "<RandomBranch weights='0;4'><Die/><Flinch/></RandomBranch>",
            "it drew Flinch, which has a chance of 4 in 4",
        ),
        (
            "<Switch2 variable='{phase}' case_1='1' case_2='2'><Die/><Die/><Die/></Switch2>",
            "phase is 2, which matches case_2",
        ),
    ];
    for (root, expected) in cases {
        assert_eq!(read(root), expected);
    }
}

#[test]
fn a_roll_and_a_random_pick_are_told_as_they_fell() {
    let said = read("<Chance probability='0' retry_after='9'><Die/></Chance>");
    assert!(said.starts_with("it rolled 0.") && said.ends_with(" 0.5s ago; it asks for under 0"), "{said}");

    let tree = "trees = [\"<root><BehaviorTree ID='guard'><IsDead who='@anyone'/></BehaviorTree></root>\"]\n";
    let mut timeline = fight(&format!("{tree}{}{RULES}", script(COMMANDS)), &["duration=1"]);
    let told: std::collections::BTreeSet<_> = (0..=20)
        .map(|tick| timeline.world_at(Tick(tick)).unwrap().clone())
        .map(|world| node_note(&world, world.named("Guard").unwrap(), NodeId::ROOT).unwrap())
        .collect();
    assert!(told.iter().eq(["it picked Rogue; Rogue is alive", "it picked Tank; Tank is alive"]), "{told:?}");
}
