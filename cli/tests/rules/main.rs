//! The rules of combat by worked example: each scenario here says what it expects.

use std::process::Command;

#[test]
fn every_worked_example_holds() {
    let mut aggro = Command::new(env!("CARGO_BIN_EXE_aggro"));
    let output = aggro.args(["test", "tests/rules/scenarios"]).output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&printed));
}
