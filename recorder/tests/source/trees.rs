//! BehaviorTree.CPP's XML.

use aggro_core::tree::{CATALOG, Category, NodeKind, Task, Tree};
use aggro_recorder::source::{
    Overrides, Reuse, Scenario, TreeFile, builtin, editor_model, portable_xml, tree_to_xml,
};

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

fn with_model(nodes: &str, model: &str) -> TreeFile {
    let xml = file(nodes).replace("</root>", &format!("<TreeNodesModel>{model}</TreeNodesModel></root>"));
    TreeFile::parse(&xml).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn a_leaf_with_one_of_our_tags_is_the_games_only_if_its_model_says_so() {
    let ours = editor_model().split("TreeNodesModel>").nth(1).unwrap().trim_end_matches("</").to_owned();
    let key_above = "<KeyAbove key='rage' value='3'/>";
    let cases = [
        // The node, its model, whether it is the game's, and whether that is doubtful.
        ("<Attack/>", "<Action ID='Attack'/>", false, false),
        ("<Attack/>", "<Action ID='Attack' editable='true'/>", false, true),
        ("<Attack/>", "<Action ID='Attack'><input_port name='clip'/></Action>", false, true),
        ("<Attack/>", "<Action ID='Attack' editable='true' owner='aggro'/>", false, false),
        ("<Attack/>", "<Action ID='Attack' owner='game'/>", true, false),
        ("<Wait time='2'/>", "<Action ID='Wait'><input_port name='time'/></Action>", true, false),
        ("<Cooldown/>", "<Action ID='Cooldown'/>", true, false),
        (
            key_above,
            "<Condition ID='KeyAbove'><input_port name='key'/><input_port name='value'/></Condition>",
            true,
            false,
        ),
        (key_above, &ours, false, false),
        (key_above, &ours.replace(" owner=\"aggro\"", ""), false, false),
        ("<Action ID='Roar'/>", "", true, false),
        ("<Action ID='Atack'/>", "", true, true),
        ("<TryCatch/>", "<Action ID='TryCatch'/>", true, false),
    ];
    for (node, model, is_games, is_doubtful) in cases {
        let file = with_model(node, model);
        let tree = file.main().unwrap();
        assert_eq!(
            (tree.nodes()[0].spec().model().is_none(), file.warnings().len()),
            (is_games, is_doubtful.into()),
            "{node} {model}"
        );
        for xml in [portable_xml(tree), tree_to_xml(tree, &[])] {
            assert_eq!(TreeFile::parse(&xml).unwrap().main(), Some(tree), "{xml}");
        }
    }
}

#[test]
fn a_built_in_subtree_keeps_our_leaves_beside_a_games_own() {
    let file = with_model(
        "<Sequence><Attack/><SubTree ID='guard'/></Sequence>",
        "<Action ID='Attack' owner='game'/>",
    );
    let tree = file.main().unwrap();
    let attacks: Vec<_> =
        tree.nodes().iter().filter(|node| node.name() == "Attack").map(|node| node.kind().clone()).collect();
    assert_eq!(attacks, [Task::Host("Attack".into()), Task::Attack].map(NodeKind::Task));
    assert_eq!(TreeFile::parse(&portable_xml(tree)).unwrap().main(), Some(tree));
}

#[test]
fn a_games_leaf_has_the_defaults_of_its_model() {
    let model = "<Action ID='Roar'><input_port name='volume' default='7'/></Action>";
    for (node, volume) in [("<Roar/>", "7"), ("<Roar volume='3'/>", "3")] {
        assert_eq!(
            with_model(node, model).trees()[0].nodes()[0].spec().ports,
            [("volume".into(), volume.into())]
        );
    }
}

#[test]
fn a_tree_needs_no_id() {
    let file = TreeFile::parse(
        "<root><BehaviorTree><Die/></BehaviorTree><BehaviorTree><Die/></BehaviorTree></root>",
    )
    .unwrap();
    assert_eq!(
        file.trees().iter().map(|tree| tree.name().as_str()).collect::<Vec<_>>(),
        ["BehaviorTree_0", "BehaviorTree_1"]
    );
}

#[test]
fn a_doubtful_node_gets_a_warning() {
    let cases = [
        ("<HpBelow percent='0.6'/>", Some("for 60% write 60")),
        ("<HpBelow percent='1'/>", None),
        ("<Chase who='nearest_enemey'/>", Some("did you mean `nearest_enemy`?")),
        ("<Chase who='Enemy'/>", None),
        ("<Ammo below='5'/><Ammo below='20'/>", Some("give each a `name`")),
        ("<Ammo below='5'/><Ammo below='5'/><Ammo name='low' below='20'/>", None),
    ];
    for (nodes, words) in cases {
        let file = with_model(&format!("<Sequence>{nodes}</Sequence>"), "<Condition ID='Ammo'/>");
        let shown: Vec<_> = file.warnings().iter().map(ToString::to_string).collect();
        assert_eq!(shown.len(), words.iter().len(), "{nodes}: {shown:?}");
        assert!(shown.iter().zip(words).all(|(shown, words)| shown.contains(words)), "{shown:?}");
    }
}

#[test]
fn faults_have_their_lines() {
    let cases = [
        ("<Atack/>", "did you mean `Attack`?"),
        ("<Action/>", "needs the attribute `ID`"),
        ("<Script code='a := 1'/>", "unsupported node `Script`"),
        ("<Attack _skipIf='a'/>", "unsupported attribute `_skipIf`"),
        ("<Inverter/>", "exactly one child"),
        ("<Wait secnods='1'/>", "did you mean `seconds`?"),
        ("<Wait seconds='{}'/>", "needs a key"),
        ("<HpBelow who='{boss}' percent='200'/>", "from 0 to 100"),
        ("<TryCatch><Die/><Die/></TryCatch>", "unsupported node `TryCatch`"),
        ("<SequenceStar><Die/></SequenceStar>", "write `SequenceWithMemory`"),
        ("<IfThenElse><Die/></IfThenElse>", "2 or 3 children"),
        ("<Switch2 variable='{a}'><Die/><Die/></Switch2>", "exactly 3 children"),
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
        ("<Chase who='@nobody'/>", "unknown pick"),
        ("<Chase who='master'/>", "unknown actor `master`"),
        ("<HasAura aura='burn'/>", "unknown aura"),
        ("<RandomBranch weights='1;2;3'><Die/><Die/></RandomBranch>", "2 whole numbers"),
        ("<Chance probability='30'><Die/></Chance>", "from 0 to 1"),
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
