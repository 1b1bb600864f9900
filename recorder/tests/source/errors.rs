//! Each fault is named once, on its line, with the way out.

use aggro_recorder::source::Scenario;

use crate::{assert_refused, with_roster};

#[test]
fn all_of_a_files_errors_are_shown_together() {
    let text = r#"duraton = 30
actors = [{ name = "守卫", team = "keep", tree = "gaurd" }]
commands = [{ at = -1, actor = "守卫", do = "kill" }]
"#;
    insta::assert_snapshot!(Scenario::parse(text).unwrap_err(), @r#"
    unknown key `duraton`
     --> scenario:1:1
      |
    1 | duraton = 30
      | ^^^^^^^
      |
      = help: did you mean `duration`?

    error: unknown tree `gaurd`
     --> scenario:2:48
      |
    2 | actors = [{ name = "守卫", team = "keep", tree = "gaurd" }]
      |                                                  ^^^^^^^
      |
      = help: did you mean `guard`?

    error: `at` is -1, which is negative; expected seconds from 0 to the limit of 604800 (a week)
     --> scenario:3:20
      |
    3 | commands = [{ at = -1, actor = "守卫", do = "kill" }]
      |                    ^^
    "#);
}

#[test]
fn faults_of_a_command() {
    let cases = [
        ("do = 'dmage'", "did you mean `damage`?"),
        ("amount = 1", "needs `do`"),
        ("do = 'damage', target = 'Gaurd', amount = 1", "did you mean `Guard`?"),
        ("do = 'damage', target = 'guard', amount = 1", "did you mean `Guard`?"),
        ("do = 'damage', target = 'Guard', amout = 1", "did you mean `amount`?"),
        ("do = 'damage', target = 'Guard'", "needs `amount`"),
        ("do = 'damage', amount = 1", "needs `target`, `targets` or `radius`"),
        ("do = 'damage', target = 'Guard', radius = 2, amount = 1", "cannot go with `target`"),
        ("do = 'damage', target = 'Guard', amount = -1", "negative"),
        ("do = 'damage', target = 'Guard', amount = 1e30", "too large"),
        ("do = 'damage', target = 'Guard', amount = 1e999", "too large"),
        ("do = 'damage', target = 'Guard', amount = inf", "infinite"),
        ("do = 'damage', target = 'Guard', amount = nan", "not a number"),
        ("do = 'damage', target = 'Guard', amount = 1.5", "a whole number"),
        ("do = 'damage', target = 'Guard', amount = [9, 1]", "write [1, 9]"),
        ("do = 'transfer', target = 'Guard', share = 30", "from 0 to 1"),
        ("do = 'transfer', target = 'Guard', share = '0,3'", "a comma in a number is ambiguous"),
        ("do = 'transfer', target = 'Guard', share = 0,3", "a comma in a number is ambiguous"),
        ("do = 'kill', target = 'Guard'", "unknown key `target`"),
        ("do = 'kill', every = 0", "at least 0.001"),
        ("do = 'kill', until = 3", "no `every`"),
        ("do = 'kill', at = 5, every = 1, until = 3", "before `at`"),
        ("do = 'kill', at = 1, At = 2", "`at` is given twice"),
        ("do = 'kill'， at = 1", "U+FF0C"),
        ("do = 'cast', skill = 'firebal'", "did you mean `fireball`?"),
        ("do = 'move', position = [1]", "[x, y] or [x, y, height]"),
        ("do = 'move', position = [2e6, 0]", "from -1000000 to 1000000"),
        ("do = 'set', key = 'is_hit', value = true", "does not fill itself"),
        ("do = 'spawn', team = 'party', selector = 'neerest'", "did you mean `nearest`?"),
    ];
    for (fields, words) in cases {
        assert_refused(with_roster(&format!("commands = [{{ actor = 'Tank', {fields} }}]")), 3, words);
    }
}

#[test]
fn faults_of_an_expectation() {
    let cases = [
        ("at = 1", "checks nothing"),
        ("at = 1, threat = {}", "checks nothing"),
        ("target = 'Tank'", "needs a time"),
        ("at = 1, to = 2, hp = 1", "cannot go with"),
        ("from = 2, to = 1, hp = 1", "before `from`"),
        ("at = 1, hp = { min = 2, max = 1 }", "`min` above its `max`"),
        ("at = 1, hp = {}", "needs `min` or `max`"),
        ("at = 1, threat = { Tnak = 0 }", "did you mean `Tank`?"),
        ("at = 1, leaf = 'Atack'", "did you mean `Attack`?"),
        ("casts_landed = { firebal = 1 }", "did you mean `fireball`?"),
        ("switches = -1", "negative"),
        ("casts_landed = { attack = { max = 0.5 } }", "a whole number"),
        ("casts_landed = 1", "a table of names"),
        ("casts_landed = {}", "checks nothing"),
        ("casts = { attack = 1 }", "did you mean `casts_landed`?"),
        ("at = 1, switch = 'taunt'", "did you mean `taunted`?"),
    ];
    for (fields, words) in cases {
        assert_refused(with_roster(&format!("expect = [{{ actor = 'Guard', {fields} }}]")), 3, words);
    }
}

#[test]
fn faults_elsewhere() {
    let cases = [
        ("tick_rate = 0", 3, "from 1 to 1000"),
        ("authority = 'trace'", 3, "aggro, game"),
        ("[threat]\ndecay = 1", 4, "did you mean `decay_per_second`?"),
        ("[threat]\nswitch_threshold = -1", 4, "negative"),
        ("[threat]\nswitch_ratio = 1,5", 4, "a comma in a number is ambiguous"),
        ("[threat]\ncommands = []", 4, "above the first [header]"),
        ("[skills.a]\neffects = [{ do = 'kill', every = 1 }]", 4, "needs `times`"),
        ("trees = [\"C:\\Users\\tree.xml\"]", 3, "write a path with `/`"),
        ("[skills.a]\neffects = [{ do = 'spawn', actor = 'Imp', hp = '?' }]", 4, "must be known"),
        ("[skills.'']", 3, "is empty"),
        ("trees = ['<root><BehaviorTree id=\"a\"/></root>']", 3, "XML minds letter case"),
        ("trees = ['missing.xml']", 3, "cannot read missing.xml"),
    ];
    for (text, line, words) in cases {
        assert_refused(with_roster(text), line, words);
    }
    assert_refused(Scenario::parse(""), 1, "needs `duration`");
    assert_refused(
        Scenario::parse("duration = 1\nactors = [{ name = 'A', team = '?' }]"),
        2,
        "must be known",
    );
    assert_refused(Scenario::parse("<root/>"), 1, "this is XML");
    assert_refused(Scenario::parse("{\n\"duration\": 1,5\n}"), 2, "a comma in a number is ambiguous");
    assert_refused(Scenario::parse("{\"duration\": 1,\n\"duration\": 2}"), 2, "given twice");
    assert_refused(Scenario::parse("{\"duration\": 1,\n\"actors\": [\n"), 2, "the JSON ends here");
}

#[test]
fn names_that_could_be_confused_are_refused() {
    let pair = |other| {
        format!(
            "duration = 1\nactors = [{{ name = 'Big Tank', team = 1 }},\n{{ name = '{other}', team = 1 }}]"
        )
    };
    assert_refused(Scenario::parse(&pair("Big Tank")), 3, "duplicate actor name");
    for other in ["big tank", "BigTank", "Big Tank ", "Big\u{a0}Tank"] {
        assert_refused(Scenario::parse(&pair(other)), 3, "differ only in letter case or spaces");
    }
}

#[test]
fn names_that_differ_only_in_how_they_are_typed_are_warned_of() {
    for [one, other] in [["party", "ｐａｒｔｙ"], ["café", "cafe\u{301}"]] {
        let actors =
            format!("{{ name = '{one}', team = '{one}' }}, {{ name = '{other}', team = '{other}' }}");
        let scenario = Scenario::parse(&format!("duration = 1\nactors = [{actors}]")).unwrap();
        let helps: Vec<_> = scenario.warnings().iter().filter_map(|warning| warning.help()).collect();
        assert_eq!(helps, ["they are two actors", "they are two teams, and so are hostile"]);
    }
}

#[test]
fn a_choice_is_listed_once() {
    let actors = "{ name = 'A', team = 1, tree = 'guard' }, { name = 'B', team = 1, tree = 'boss' }";
    let error = Scenario::parse(&format!("duration = 1\nactors = [{actors}]")).unwrap_err();
    assert_eq!(error.problems()[0].help(), Some("expected one of: guard, mage"));
}

#[test]
fn a_likely_slip_that_can_still_run_is_a_warning() {
    let cases = [
        ("commands = [{ at = 11, actor = 'Tank', do = 'kill' }]", "after the fight's end at 10 s"),
        ("expect = [{ at = 11, actor = 'Tank', hp = 1 }]", "after the fight's end at 10 s"),
        ("commands = [{ actor = 'Guard', do = 'answer', leaf = 'roar', status = 'success' }]", "no tree has"),
        ("commands = [{ actor = 'Wolf', do = 'spawn', team = 'Keep' }]", "`keep` and `Keep` differ only"),
        ("commands = [{ actor = 'tank', do = 'spawn', team = 'keep' }]", "`Tank` and `tank` differ only"),
        ("commands = [{ actor = 'Tank', do = 'cast', skill = 'blink' }]", "does not list `blink`"),
    ];
    for (text, words) in cases {
        let scenario = with_roster(text).unwrap();
        assert!(matches!(scenario.warnings(), [only] if only.message().contains(words)), "{text}");
    }
}

/// Each warning about a scenario of a guard and a tank, with its line and its help.
fn warnings(text: &str) -> Vec<String> {
    let scenario = with_roster(text).unwrap_or_else(|error| panic!("{error}"));
    let line = |it: &aggro_recorder::source::Problem| {
        format!("{}: {} {}", it.line().unwrap(), it.message(), it.help().unwrap_or_default())
    };
    scenario.warnings().iter().map(line).collect()
}

#[test]
fn a_silent_mistake_gets_a_warning_that_points_and_suggests() {
    let spawn = |keys: &str| format!("commands = [{{ actor = 'Wolf', do = 'spawn', {keys} }}]");
    let set = |key: &str| format!("commands = [{{ actor = 'Guard', do = 'set', key = '{key}', value = 2 }}]");
    let tree = |nodes: &str| {
        format!(
            "trees = [\"<root><BehaviorTree ID='guard'><Sequence>{nodes}</Sequence></BehaviorTree></root>\"]"
        )
    };
    let knock = |by: &str| {
        format!(
            "skills.knock.effects = [{{ do = 'scale_threat', factor = 0.5{by} }}]\n{}",
            tree("<Cast skill='knock'/>")
        )
    };
    let reads_phase = tree("<KeyEquals key='phase' value='2'/>");
    let cases = [
        (spawn("team = 'kepe'"), Some("did you mean `keep`?")),
        (spawn("team = 'keep2'"), None),
        (spawn("team = 'deep'"), None),
        (spawn("team = '?'"), Some("write team = { name = \"?\" }")),
        (spawn("team = { name = '?' }"), None),
        (format!("{}\n{reads_phase}", set("phaes")), Some("a tree reads `phase`")),
        (format!("{}\n{reads_phase}", set("phase")), None),
        (set("mood"), None),
        (set("threat_factor"), Some("give the actor an aura")),
        (tree("<KeyEquals key='has_traget'/>"), Some("did you mean `has_target`?")),
        (tree("<SetKey key='enraged'/><Wait seconds='{enragd}'/>"), Some("a tree reads `enragd`")),
        ("threat.reach = 0".to_owned(), Some("for no limit, write \"none\"")),
        ("threat.reach = 0.5".to_owned(), None),
        (knock(""), Some("add by = \"target\"")),
        (knock(", by = 'target'"), None),
        (
            "commands = [{ actor = 'Guard', do = 'threat', target = 'Tank', amount = 1 }]".to_owned(),
            Some("no threat table"),
        ),
    ];
    for (text, words) in cases {
        let said = warnings(&text);
        assert_eq!(said.len(), words.iter().len(), "{text}: {said:?}");
        assert!(
            said.iter().zip(words).all(|(said, words)| said.starts_with("3: ") && said.contains(words)),
            "{said:?}"
        );
    }
}

#[test]
fn an_error_shows_little_of_a_long_line_and_no_control_characters() {
    let padding = r#"{"do": "mark", "label": "a"}, "#.repeat(1000);
    let text = format!("{{\"duration\": 1, \"commands\": [{padding}{{\"do\": \"\u{1b}[2J\"}}, {padding}]}}");
    let shown = Scenario::parse(&text).unwrap_err().to_string();
    assert!(shown.len() < 1000 && shown.contains("scenario:1:30037") && !shown.contains('\u{1b}'), "{shown}");
}
