//! Past a limit there is a clear refusal, before anything large is built.

use aggro_recorder::source::limits::{MAX_FILE_BYTES, MAX_PROBLEMS};
use aggro_recorder::source::{Overrides, Scenario, TreeFile};

use crate::{assert_refused, with_roster};

#[test]
fn of_a_scenario() {
    assert_refused(Scenario::parse("duration = 604800.001"), 1, "the limit of 604800");
    let busy = "duration = 604800\ncommands = [{ every = 0.001, do = 'mark', label = 'a' }]";
    assert_refused(Scenario::parse(busy), 2, "the limit of 100000000 commands");
    assert_refused(with_roster("skills.a.effects = [{ do = 'kill', times = 1e9 }]"), 3, "from 1 to 100000");
}

#[test]
fn of_a_name() {
    let (long, words) = ("a".repeat(1025), "the limit of 1024 bytes");
    assert_refused(with_roster(&format!("name = '{long}'")), 3, words);
    assert_refused(with_roster(&format!("[skills.{long}]")), 3, words);
    for (id, name) in [(&*long, "a"), ("a", &*long)] {
        let xml = format!("<root><BehaviorTree ID='{id}'><Die name='{name}'/></BehaviorTree></root>");
        assert_refused(TreeFile::parse(&xml), 1, words);
    }
}

#[test]
fn of_nesting() {
    assert_refused(Scenario::parse(&format!("{{\"a\": {}", "[".repeat(100_000))), 1, "nest deeper");
    let nested = |depth| Scenario::parse(&format!("a = {}{}", "[".repeat(depth), "]".repeat(depth)));
    assert_refused(nested(80), 1, "unknown key `a`");
    assert_refused(nested(81), 1, "nest deeper than the limit of 80");
    assert!(Scenario::parse(&format!("a = {}", "[".repeat(100_000))).is_err());
    assert!(Scenario::parse(&format!("{}a = 1", "a.".repeat(20_000))).is_err());
    assert!(Scenario::parse(&format!("[{}a]", "a.".repeat(20_000))).is_err());
    let deep = format!(
        "<root><BehaviorTree ID='t'>{}<Die/>{}</BehaviorTree></root>",
        "<Inverter>".repeat(20_000),
        "</Inverter>".repeat(20_000)
    );
    assert_refused(TreeFile::parse(&deep), 1, "deeper than the limit of 100");
}

#[test]
fn of_subtrees_that_multiply() {
    let doubling = (0..30).map(|level| {
        format!("<BehaviorTree ID='t{level}'><Sequence><SubTree ID='t{0}'/><SubTree ID='t{0}'/></Sequence></BehaviorTree>", level + 1)
    });
    let xml =
        format!("<root>{}<BehaviorTree ID='t30'><Die/></BehaviorTree></root>", doubling.collect::<String>());
    assert!(TreeFile::parse(&xml).unwrap_err().to_string().contains("`t0` passes the limit of 10000 nodes"));
}

#[test]
fn of_attributes() {
    let attributes: String = (0..1001).map(|number| format!(" a{number}='1'")).collect();
    assert_refused(TreeFile::parse(&format!("<root>\n<Die{attributes}/></root>")), 2, "1000 attributes");
}

#[test]
fn of_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    let error = Scenario::load(file.path(), &Overrides::default()).unwrap_err();
    assert!(error.to_string().contains("larger than the limit of 128 MiB"), "{error}");
}

#[test]
fn of_the_errors_shown() {
    let error = with_roster(&format!("commands = [{}]", "1, ".repeat(5000))).unwrap_err();
    assert_eq!(error.problems().len(), MAX_PROBLEMS);
    assert!(error.to_string().ends_with("only the first 50 errors are shown"));
}
