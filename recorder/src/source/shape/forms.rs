//! The kinds of value that a key can take. Each has one schema, one reader and one writer.

use aggro_core::tree::Status;
use aggro_core::{
    Amount, Effect, Flow, Milli, Name, PickFrom, PickOrder, Position, Seconds, ThreatOverrides,
    ThreatSettings,
};

use super::{Kind, UNKNOWN};
use crate::source::document::Value;
use crate::source::limits::{MAX_AMOUNT, MAX_COUNT};
use crate::source::read::{Field, Fields, Reader};
use crate::source::write::{self, Table, list, name, number, text};

/// How a value of the core is spelled in a scenario.
pub(super) trait Form {
    type Value: PartialEq;

    const KIND: Kind;
    /// Whether the key is written even when it has its default.
    const IS_ALWAYS_WRITTEN: bool = false;

    /// Reads a value. It reports any fault itself.
    fn read(reader: &mut Reader, field: Field<'_>) -> Option<Self::Value>;

    fn write(value: &Self::Value) -> Value<'_>;

    /// Reads the value of `key`, if `fields` have it.
    fn read_key(reader: &mut Reader, fields: &Fields<'_>, key: &str) -> Option<Self::Value> {
        // For a blackboard `null` is a value. Anywhere else it leaves the key out.
        let field = if matches!(Self::KIND, Kind::Scalar) { fields.written(key) } else { fields.get(key) };
        Self::read(reader, field?)
    }

    /// Writes `key`, unless it has its default.
    fn write_key<'a>(
        table: &mut Table<'a>,
        key: &'a str,
        value: &'a Self::Value,
        default: Option<&Self::Value>,
    ) {
        if Self::IS_ALWAYS_WRITTEN || default != Some(value) {
            table.put(key, Self::write(value));
        }
    }
}

/// Defines each `Form(the value): its kind, its reader, its writer;`.
macro_rules! forms {
    ($(
        $form:ident$(<$inner:ident>)?($type:ty): $kind:expr, $(always = $always:literal,)?
        |$reader:ident, $field:ident| $read:expr, |$value:ident| $write:expr;
    )+) => {$(
        pub(super) struct $form$(<$inner>($inner))?;

        impl$(<$inner: Form>)? Form for $form$(<$inner>)? {
            type Value = $type;

            const KIND: Kind = $kind;
            $(const IS_ALWAYS_WRITTEN: bool = $always;)?

            fn read($reader: &mut Reader, $field: Field<'_>) -> Option<$type> {
                $read
            }

            fn write($value: &$type) -> Value<'_> {
                $write
            }
        }
    )+};
}

forms! {
    Flag(bool): Kind::Flag, |reader, field| reader.sound(field.flag()), |it| Value::Bool(*it);
    Number(Milli): Kind::Number, |reader, field| reader.sound(field.number()), |it| number(it);
    Signed(Milli): Kind::SignedNumber, |reader, field| reader.sound(field.signed_number()), |it| number(it);
    Share(Milli): Kind::Share, |reader, field| reader.sound(field.share()), |it| number(it);
    Duration(Seconds): Kind::Seconds, |reader, field| reader.sound(field.seconds()), |it| number(it);
    Hp(i64): Kind::Whole, |reader, field| reader.sound(field.hit_points()), |it| number(it);
    FullHp(i64): Kind::Whole, |reader, field| reader.sound(field.whole_in(1..=MAX_AMOUNT)), |it| number(it);
    Id(u32): Kind::Whole,
        |reader, field| reader.sound(field.whole_in(0..=u32::MAX.into()).map(|id| id as u32)), |it| number(it);
    Count(u32): Kind::Whole,
        |reader, field| reader.sound(field.whole_in(0..=MAX_COUNT).map(|count| count as u32)), |it| number(it);
    AtLeastOne(u32): Kind::Whole,
        |reader, field| reader.sound(field.whole_in(1..=MAX_COUNT).map(|count| count as u32)), |it| number(it);
    Rolled(Amount): Kind::Rolled, |reader, field| reader.sound(field.amount()), |it| write::amount(*it);
    Point(Position): Kind::Position, |reader, field| reader.sound(field.position()), |it| write::position(*it);
    Scalar(Option<aggro_core::Value>): Kind::Scalar,
        |reader, field| reader.sound(field.scalar()), |it| it.as_ref().map_or(Value::Null, write::scalar);

    Text(Name): Kind::Text, |reader, field| reader.sound(field.text().map(Name::from)), |it| name(it);
    AnyName(Name): Kind::Text, |reader, field| reader.sound(field.name().map(Name::from)), |it| name(it);
    SkillName(Name): Kind::Text, |reader, field| reader.skill_name(field), |it| name(it);
    AuraName(Name): Kind::Text, |reader, field| reader.aura_name(field), |it| name(it);
    TeamName(Name): Kind::Text, |reader, field| reader.team_name(field), |it| name(it);
    MasterName(Name): Kind::Text, |reader, field| reader.master_name(field), |it| name(it);
    TreeName(Name): Kind::Text, |reader, field| reader.tree_name(field), |it| name(it);
    SelectorName(Name): Kind::Selector, |reader, field| reader.selector(field), |it| name(it);
    BlackboardKey(Name): Kind::Text, |reader, field| reader.blackboard_key(field), |it| name(it);
    StatusWord(Status): Kind::Status,
        |reader, field| reader.sound(field.word(Status::ALL, Status::as_str)), |it| text(it.as_str());
    FromWord(PickFrom): Kind::Words(PickFrom::WORDS),
        |reader, field| reader.sound(field.word(PickFrom::ALL, PickFrom::as_str)), |it| text(it.as_str());
    OrderWord(PickOrder): Kind::Words(PickOrder::WORDS),
        |reader, field| reader.sound(field.word(PickOrder::ALL, PickOrder::as_str)), |it| text(it.as_str());
    FlowWord(Flow): Kind::Flow,
        |reader, field| reader.sound(field.word(Flow::ALL, Flow::as_str)), |it| text(it.as_str());

    SetupTable(std::sync::Arc<aggro_core::Setup>): Kind::Setup,
        |reader, field| reader.tuning(field.node).map(Into::into), |it| write::tuning(it);
    EffectTable(Effect): Kind::Effect, |reader, field| reader.effect(field.node), |it| write::effect(it);
    ThreatTable(ThreatOverrides): Kind::Threat,
        |reader, field| {
            let mut own = ThreatOverrides::default();
            reader.settings(Some(field), ThreatSettings::KEYS, |key, text| own.set(key, text));
            Some(own)
        },
        |it| Value::Table(write::settings(it.entries(), &[]));

    Always<F>(F::Value): F::KIND, always = true, |reader, field| F::read(reader, field), |it| F::write(it);
    List<F>(Vec<F::Value>): Kind::ListOf(&F::KIND),
        |reader, field| Some(reader.list(Some(field), F::read)), |it| list(it.iter().map(F::write));
    Maybe<F>(Option<F::Value>): F::KIND,
        |reader, field| F::read(reader, field).map(Some), |it| it.as_ref().map_or(Value::Null, F::write);
    OrNone<F>(Option<F::Value>): F::KIND,
        |reader, field| unless::<F>("none", reader, field), |it| it.as_ref().map_or(text("none"), F::write);
    OrUnknown<F>(Option<F::Value>): F::KIND,
        |reader, field| unless::<F>(UNKNOWN, reader, field), |it| it.as_ref().map_or(text(UNKNOWN), F::write);
}

/// Reads `word` as no value, and anything else as an `F`.
fn unless<F: Form>(word: &str, reader: &mut Reader, field: Field<'_>) -> Option<Option<F::Value>> {
    if field.node.spelled() == Some(word) { Some(None) } else { F::read(reader, field).map(Some) }
}
