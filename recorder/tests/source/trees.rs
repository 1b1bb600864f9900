//! BehaviorTree.CPP's XML.

use aggro_core::tree::{CATALOG, Category, Tree};
use aggro_recorder::source::{Overrides, Reuse, Scenario, TreeFile, builtin, editor_model, tree_to_xml};

use crate::{assert_refused, sample, with_roster};

/// A file whose one tree's nodes are on line 2.
fn file(nodes: &str) -> String {
    format!("<root BTCPP_format='4'><BehaviorTree ID='t'>\n{nodes}\n</BehaviorTree></root>")
}

fn names(tree: &Tree) -> Vec<&str> {
    tree.nodes().iter().map(|node| node.name().as_str()).collect()
}

#[test]
fn a_file_as_groot2_saves_it() {
    let xml = r#"<?xml version="1.0" encoding="UTF-8"?>
        <root BTCPP_format="4"
              main_tree_to_execute="Main">
          <BehaviorTree ID="Part" _description="Called twice">
            <Action ID="Roar" name="" volume="{loudness}"/>
          </BehaviorTree>
          <BehaviorTree ID="Main">
            <Control ID="Sequence" name="root" _description="A note">
              <Condition ID="Enraged"/>
              <HpBelow who="" percent="50" _skipIf=""/>
              <SubTree ID="Part" _autoremap="true"/>
              <SubTree ID="Part" name="again"/>
            </Control>
          </BehaviorTree>
          <!-- The editor's models -->
          <TreeNodesModel>
            <Action ID="Roar" editable="true"><input_port name="volume"/></Action>
            <Condition ID="Enraged" editable="true"/>
            <Condition ID="HpBelow"/>
            <SubTree ID="Part"/>
          </TreeNodesModel>
        </root>"#;
    let file = TreeFile::parse(xml).unwrap();
    let main = file.main().unwrap();
    assert_eq!(names(main), ["root", "Enraged", "HpBelow", "SubTree", "Roar", "again", "Roar"]);
    assert_eq!(main.nodes()[4].spec().declared, Some(Category::Action));
    assert_eq!(TreeFile::parse(&tree_to_xml(main, &[])).unwrap().main(), Some(main));
}

#[test]
fn faults_have_their_lines() {
    let cases = [
        ("<Atack/>", "did you mean `Attack`?"),
        ("<Action ID='Atack'/>", "did you mean `Attack`?"),
        ("<Action/>", "needs the attribute `ID`"),
        ("<Script code='a := 1'/>", "unsupported node `Script`"),
        ("<Attack _skipIf='a'/>", "unsupported attribute `_skipIf`"),
        ("<Inverter/>", "exactly one child"),
        ("<Wait secnods='1'/>", "did you mean `seconds`?"),
        ("<Wait seconds='{pause}'/>", "cannot read the blackboard"),
        ("<Wait seconds='1,5'/>", "a comma in a number is ambiguous"),
        ("<Die/><Die/>", "one root"),
        ("<SubTree ID='t'/>", "subtree cycle: t -> t"),
        ("<SubTree ID='gaurd'/>", "did you mean `guard`?"),
        ("<Sequence>attack<Die/></Sequence>", "not text"),
        ("<Sequence><Die></Sequence>", "cannot read this XML"),
    ];
    for (nodes, words) in cases {
        assert_refused(TreeFile::parse(&file(nodes)), 2, words);
    }
    assert_refused(TreeFile::parse("duration = 1"), 1, "not XML");
}

#[test]
fn a_tree_in_a_scenario_has_the_scenarios_lines_and_names() {
    let cases = [
        ("<Atack/>", "did you mean `Attack`?"),
        ("<Cast skill='firebal'/>", "did you mean `fireball`?"),
        ("<Chase who='Tnak.target'/>", "did you mean `Tank`?"),
        ("<Chase who='weakest_aly'/>", "did you mean `weakest_ally`?"),
    ];
    for (nodes, words) in cases {
        let spawn = "commands = [{ actor = 'Wolf', do = 'spawn', team = 'keep', tree = 't' }]";
        assert_refused(with_roster(&format!("trees = ['''{}''']\n{spawn}", file(nodes))), 4, words);
    }
}

#[test]
fn a_file_that_is_included_twice_is_read_once() {
    let scenario = Scenario::load(sample("boss.toml"), &Overrides::default()).unwrap();
    let files: Vec<_> = scenario.files().iter().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(files, ["boss.toml", "boss.xml", "common.xml", "party.xml"]);
}

#[test]
fn death_and_hits_come_first_in_every_tree_that_is_run() {
    let mut trees = builtin::trees().to_vec();
    for name in ["boss.toml", "siege.toml"] {
        let setup = Scenario::load(sample(name), &Overrides::default()).unwrap().setup().clone();
        let run: Vec<_> =
            setup.actors.iter().flat_map(|actor| actor.tree.iter().chain(&actor.off_screen_tree)).collect();
        trees.extend(setup.trees.iter().filter(|tree| run.contains(&tree.name())).cloned());
    }
    for tree in trees {
        let leaves = tree.iter().filter(|(id, _)| tree.children(*id).next().is_none());
        let first: Vec<_> = leaves.take(4).map(|(_, node)| node.name().as_str()).collect();
        assert_eq!(first, ["IsDead", "Die", "IsHit", "Flinch"], "{}", tree.name());
        assert_eq!(tree.nodes()[0].spec().tag, "ReactiveFallback");
    }
}

#[test]
fn reuse_ignores_names_and_defaults_but_not_attributes() {
    let [first, second] = [
        "<Selector><Sequence name='a'><IsDead/><Die/></Sequence><Wait seconds='1'/></Selector>",
        "<ReactiveFallback><Sequence name='b'><IsDead who='self'/><Die/></Sequence><Wait seconds='2'/><Die/></ReactiveFallback>",
    ]
    .map(|nodes| TreeFile::parse(&file(nodes)).unwrap().trees()[0].clone());
    let reuse = Reuse::of(&first, &second);
    assert_eq!((reuse.count(), reuse.rate()), (4, 4.0 / 6.0));
    assert_eq!(reuse.only_in_second.keys().collect::<Vec<_>>(), ["Die", "Wait seconds=2"]);
    assert_eq!(reuse.branches.iter().map(|&id| second.node(id).name()).collect::<Vec<_>>(), [&"b"]);
}

#[test]
fn the_shipped_model_is_the_catalogs() {
    let shipped = std::fs::read_to_string(sample("trees/aggro-nodes.xml")).unwrap().replace("\r\n", "\n");
    assert_eq!(shipped, editor_model(), "run: aggro tree --model > samples/trees/aggro-nodes.xml");
    assert!(TreeFile::parse(&shipped).unwrap().trees().is_empty());
}

#[test]
fn the_manual_lists_every_node() {
    let manual = std::fs::read_to_string(sample("../docs/trees.md")).unwrap();
    for model in CATALOG {
        assert!(manual.contains(&format!("`{}`", model.tag)), "{}", model.tag);
    }
}
