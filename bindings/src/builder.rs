//! What a game starts from.

use std::ffi::c_char;
use std::mem::{MaybeUninit, take};
use std::time::Duration;

use aggro_recorder::format::Options;
use aggro_recorder::game::Builder;

use crate::boundary::{AggroResult, Failure, bytes, guard, out, text};
use crate::handles::Handles;

/// The version of this interface. A release that adds to it raises the number.
pub const AGGRO_INTERFACE_VERSION: u32 = 2;

/// The handle of what a game will start from.
pub type AggroBuilder = u64;

#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) builder: Builder,
    pub(crate) options: Options,
}

pub(crate) static BUILDERS: Handles<Draft> = Handles::new("builder");

fn change(builder: AggroBuilder, call: impl FnOnce(&mut Draft) -> Result<(), Failure>) -> AggroResult {
    guard(|| BUILDERS.with(builder, call))
}

/// # Safety
/// As for [`text`].
unsafe fn add(
    builder: AggroBuilder,
    (pointer, parameter): (*const c_char, &str),
    step: impl FnOnce(Builder, String) -> Builder,
) -> AggroResult {
    change(builder, |draft| {
        let text = unsafe { text(pointer, parameter) }?;
        draft.builder = step(take(&mut draft.builder), text.to_owned());
        Ok(())
    })
}

/// Makes an empty builder. Nothing that it is given is read until `aggro_start`.
///
/// Pass `AGGRO_INTERFACE_VERSION`. An older library answers `AGGRO_BAD_VERSION`. A newer one keeps to that
/// version of each struct.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_builder_new(
    version: u32,
    builder: Option<&mut MaybeUninit<AggroBuilder>>,
) -> AggroResult {
    guard(|| {
        let builder = out(builder, "builder")?.write(0);
        if !(1..=AGGRO_INTERFACE_VERSION).contains(&version) {
            return Err(AggroResult::AggroBadVersion.because(format!(
                "the caller needs version {version} of the interface, and the native library of aggro {} has \
                 version {AGGRO_INTERFACE_VERSION}; use the library that came with the header or the package",
                env!("CARGO_PKG_VERSION"),
            )));
        }
        *builder = BUILDERS.open(Draft::default());
        Ok(())
    })
}

/// Closes a builder that is not going to be started.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_builder_discard(builder: AggroBuilder) -> AggroResult {
    guard(|| BUILDERS.close(builder).map(drop))
}

/// Adds a config in TOML or JSON. The first has the shape of a scenario, and its `actors` are the kinds
/// that can be spawned. Later ones are laid over it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_config_file(
    builder: AggroBuilder,
    path: *const c_char,
) -> AggroResult {
    unsafe { add(builder, (path, "path"), Builder::config_file) }
}

/// Adds the text of a config.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_config_text(
    builder: AggroBuilder,
    text: *const c_char,
) -> AggroResult {
    unsafe { add(builder, (text, "text"), Builder::config_text) }
}

/// Changes one value, as in `threat.switch_threshold=40`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_set(builder: AggroBuilder, assignment: *const c_char) -> AggroResult {
    unsafe { add(builder, (assignment, "assignment"), Builder::set) }
}

/// Adds the trees of an XML file. Each replaces any earlier tree of its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_tree_file(builder: AggroBuilder, path: *const c_char) -> AggroResult {
    unsafe { add(builder, (path, "path"), Builder::tree_file) }
}

/// Adds the trees of such a file's text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_tree_text(builder: AggroBuilder, xml: *const c_char) -> AggroResult {
    unsafe { add(builder, (xml, "xml"), Builder::tree_text) }
}

/// Records to a file, which is created or replaced. No other running game may have it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_record(builder: AggroBuilder, path: *const c_char) -> AggroResult {
    unsafe { add(builder, (path, "path"), Builder::record) }
}

/// Records to the first of `fight.aggro`, `fight-2.aggro` and so on that does not exist, so that several
/// clients on one machine can use one path. `aggro_recording_path` tells which was taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_record_numbered(
    builder: AggroBuilder,
    path: *const c_char,
) -> AggroResult {
    unsafe { add(builder, (path, "path"), Builder::record_numbered) }
}

/// Keeps the last seconds of the fight in memory, and touches no disk until `aggro_dump`.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_builder_record_last(builder: AggroBuilder, seconds: f64) -> AggroResult {
    change(builder, |draft| {
        let time = duration(seconds)?;
        draft.builder = take(&mut draft.builder).record_last(time);
        Ok(())
    })
}

/// Starts from the bytes of `aggro_save`, in place of an empty fight. They are copied. A save has its
/// own config; if the builder has one as well, the game is tuned to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_restore(
    builder: AggroBuilder,
    save: *const u8,
    length: u32,
) -> AggroResult {
    change(builder, |draft| {
        let save = unsafe { bytes(save, length) }?;
        draft.builder = take(&mut draft.builder).restore(save);
        Ok(())
    })
}

/// Puts a note in the recording's header, such as the level or the build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_builder_tag(
    builder: AggroBuilder,
    key: *const c_char,
    value: *const c_char,
) -> AggroResult {
    change(builder, |draft| {
        let (key, value) = unsafe { (text(key, "key")?, text(value, "value")?) };
        draft.options.tags.insert(key.to_owned(), value.to_owned());
        Ok(())
    })
}

/// Caps the recording's size. When it would pass that, its older half is dropped.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_builder_max_size(builder: AggroBuilder, bytes: u64) -> AggroResult {
    change(builder, |draft| {
        draft.options.max_size = Some(bytes);
        Ok(())
    })
}

/// The longest that a tick waits to be written, and so the most that a crash loses: by default 0.25 s.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_builder_flush_interval(builder: AggroBuilder, seconds: f64) -> AggroResult {
    change(builder, |draft| {
        draft.options.flush_interval = duration(seconds)?;
        Ok(())
    })
}

/// Has each flush wait for the disk, so that a power cut loses no more than a crash.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_builder_sync(builder: AggroBuilder) -> AggroResult {
    change(builder, |draft| {
        draft.options.sync = true;
        Ok(())
    })
}

/// The most time that one frame counts for: by default 0.25 s, and never less than a tick.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_builder_max_catch_up(builder: AggroBuilder, seconds: f64) -> AggroResult {
    change(builder, |draft| {
        let time = duration(seconds)?;
        draft.builder = take(&mut draft.builder).max_catch_up(time);
        Ok(())
    })
}

fn duration(seconds: f64) -> Result<Duration, Failure> {
    Duration::try_from_secs_f64(seconds).map_err(|_| {
        AggroResult::AggroBadArgument.because(format!("`seconds` is {seconds}; expected 0 or more"))
    })
}
