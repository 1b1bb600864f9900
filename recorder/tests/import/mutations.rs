//! No trace makes the importer panic, or write a recording that cannot be read whole.

use aggro_recorder::import::{OnBadLine, Options};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{trace, try_import};

const EVERY_KIND: &str = r#"0 tree name=t nodes=[{"name":"r","depth":0},{"name":"x","depth":1}]
    0 spawn actor=1 name=A team=red hp=50 position=[0,0] tree=t speed=2
    0 spawn actor=B team=blue selector=nearest
    1 damage source=B target=1 amount=5 hp=45 flinch=0.2 label=hit
    1 threat owner=A source=B after=5 reason=damage
    1 switch owner=A to=B from=null cause=acquired tipped_by={"tick":0,"actor":"B","what":"damage","amount":5}
    1 path actor=A path=["r","x"] results=rr
    2 path actor=B path=r/y status=failure
    2 heal source=null target=A amount=1
    2 taunt source=C target=A duration=1
    2 control source=C target=A duration=1
    2 transfer source=B target=C share=0.5
    2 switch owner=A to=C
    2 rules selector=other switch_threshold=0 forget_distance=null
    2 rules actor=A think_interval=0.4
    2 think dt=0.1
    2 score actor=A scores={"B":0.5,"C":1}
    2 path actor=A path=r/x nodes=[{"name":"r","depth":0,"status":"running"},{"name":"z","depth":1,"status":false}]
    2 state actor=A state=fleeing
    2 aura source=B target=A aura=burn duration=1 max_stacks=3 team=blue stun=true
    2 transfer source=B target=C duration=2
    2 threat owner=A source=B after=-1 reason=fear
    3 dispel source=C target=A aura=burn
    3 walk actor=A to=[5,5]
    3 cast actor=A skill=s target=B cast_time=1 cooldown=2
    3 hide actor=B target=A
    3 set actor=A key=k value=1
    3 rejected actor=B do=cast reason=range
    4 place actor=B position=[1,2,3]
    4 hp actor=B hp=9
    4 reset actor=A
    4 death actor=B
    4 revive actor=B
    4 despawn actor=C
    5 spawn actor=1 name=D
    5 flow state=result
    5 mark label=end"#;

fn value() -> impl Strategy<Value = Value> {
    let values = json!([
        null, true, 0, 1, 2, 3.5, -1, 9e15, -9e15, 1e300, 4e6, u64::MAX, "", "A", "B", "C", "1", "r", "r/x/r", "NaN", "spawn",
        "aura", "rules", "despawn", "switch", "path", "death", "2024-05-01T00:00:00Z", [], ["r"], [1e6, -1e6], [[]], {}, [{"name": "r", "depth": 7}]
    ]);
    select(values.as_array().unwrap().clone())
}

fn survives(bytes: &[u8]) -> Result<(), TestCaseError> {
    let mut options = Options::default();
    options.on_bad_line = OnBadLine::Skip;
    let lenient = try_import(bytes, &options).ok().map(|fight| (fight.summary.skipped_lines, fight.events));
    let strict = try_import(bytes, &Options::default()).ok().map(|fight| (0, fight.events));
    prop_assert_eq!(strict, lenient.filter(|&(skipped, _)| skipped == 0));
    Ok(())
}

#[test]
fn the_trace_that_is_mutated_is_sound() {
    assert_eq!(crate::imported(trace(EVERY_KIND)).summary.lines, 37);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn with_fields_changed(changes in vec((any::<Index>(), any::<Index>(), value()), 1..25)) {
        let mut lines: Vec<Value> = trace(EVERY_KIND).lines().map(|line| line.parse().unwrap()).collect();
        for (line, field, value) in changes {
            let fields = line.get_mut(&mut lines).as_object_mut().unwrap();
            let place = field.index(fields.len());
            *fields.values_mut().nth(place).unwrap() = value;
        }
        survives(lines.iter().map(|line| format!("{line}\n")).collect::<String>().as_bytes())?;
    }

    #[test]
    fn with_bytes_changed(changes in vec((any::<Index>(), 0..4_usize, vec(any::<u8>(), 0..3)), 1..6)) {
        let mut bytes = trace(EVERY_KIND).into_bytes();
        for (place, removed, inserted) in changes {
            let start = place.index(bytes.len() - removed);
            bytes.splice(start..start + removed, inserted);
        }
        survives(&bytes)?;
    }
}
