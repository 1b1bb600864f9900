use crate::Folder;

#[test]
fn the_exit_status_is_the_verdict() {
    let folder = Folder::new();
    folder.expect(0, "record fight.toml -o again.aggro --tag build=2");
    folder.expect(0, "record fight.toml -o louder.aggro --set actors.Tank.threat_factor=1.001");
    assert_eq!(folder.expect(0, "diff fight.aggro again.aggro --json").each("/verdict"), ["same"]);
    assert_eq!(folder.expect(1, "diff fight.aggro louder.aggro --json").each("/tick"), [20]);
    folder.expect(0, "diff fight.aggro louder.aggro --only switch,damage");
    folder.expect(0, "diff fight.aggro louder.aggro --only threat --actor Rogue");
    folder.expect(0, "diff fight.aggro louder.aggro --tolerance 0.5");
    assert_eq!(folder.expect(2, "diff fight.aggro fight.toml --json").each("/verdict"), ["unknown"]);
}

#[test]
fn bad_filters_are_errors() {
    let folder = Folder::new();
    for (flag, hint) in
        [("--only swich", "`switch`"), ("--actor Gaurd", "`Guard`"), ("--tolerance -1", "0 or more")]
    {
        assert!(folder.expect(2, &format!("diff fight.aggro fight.aggro {flag}")).err.contains(hint));
    }
}
