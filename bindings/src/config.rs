//! What a game starts from.

use std::ffi::c_char;
use std::mem::{MaybeUninit, take};
use std::time::Duration;

use aggro_recorder::format::Options;
use aggro_recorder::game::Builder;

use crate::boundary::{AggroResult, Failure, guard, out, text};
use crate::handles::Handles;

/// The handle of a config that is being put together.
pub type AggroConfig = u64;

#[derive(Default)]
pub(crate) struct Config {
    pub(crate) builder: Builder,
    pub(crate) options: Options,
}

pub(crate) static CONFIGS: Handles<Config> = Handles::new("config");

fn change(config: AggroConfig, call: impl FnOnce(&mut Config) -> Result<(), Failure>) -> AggroResult {
    guard(|| CONFIGS.with(config, call))
}

/// # Safety
/// As for [`text`].
unsafe fn add(
    config: AggroConfig,
    (pointer, parameter): (*const c_char, &str),
    step: impl FnOnce(Builder, String) -> Builder,
) -> AggroResult {
    change(config, |config| {
        let text = unsafe { text(pointer, parameter) }?;
        config.builder = step(take(&mut config.builder), text.to_owned());
        Ok(())
    })
}

/// Makes an empty config. Nothing in it is read until `aggro_start`.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_config_new(config: Option<&mut MaybeUninit<AggroConfig>>) -> AggroResult {
    guard(|| {
        out(config, "config")?.write(CONFIGS.open(Config::default()));
        Ok(())
    })
}

/// Closes a config that is not going to be started.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_config_discard(config: AggroConfig) -> AggroResult {
    guard(|| CONFIGS.close(config).map(drop))
}

/// Adds a TOML or JSON file. The first has the shape of a scenario, and its `actors` are the kinds
/// that can be spawned. Later ones are laid over it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_config_file(config: AggroConfig, path: *const c_char) -> AggroResult {
    unsafe { add(config, (path, "path"), Builder::config_file) }
}

/// Adds the text of such a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_config_text(config: AggroConfig, text: *const c_char) -> AggroResult {
    unsafe { add(config, (text, "text"), Builder::config_text) }
}

/// Changes one value, as in `threat.switch_threshold=40`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_config_set(config: AggroConfig, assignment: *const c_char) -> AggroResult {
    unsafe { add(config, (assignment, "assignment"), Builder::set) }
}

/// Adds the trees of an XML file. Each replaces any earlier tree of its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_config_tree_file(config: AggroConfig, path: *const c_char) -> AggroResult {
    unsafe { add(config, (path, "path"), Builder::tree_file) }
}

/// Adds the trees of such a file's text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_config_tree_text(config: AggroConfig, xml: *const c_char) -> AggroResult {
    unsafe { add(config, (xml, "xml"), Builder::tree_text) }
}

/// Records to a file, which is created or replaced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_config_record(config: AggroConfig, path: *const c_char) -> AggroResult {
    unsafe { add(config, (path, "path"), Builder::record) }
}

/// Puts a note in the recording's header, such as the level or the build.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_config_tag(
    config: AggroConfig,
    key: *const c_char,
    value: *const c_char,
) -> AggroResult {
    change(config, |config| {
        let (key, value) = unsafe { (text(key, "key")?, text(value, "value")?) };
        config.options.tags.insert(key.to_owned(), value.to_owned());
        Ok(())
    })
}

/// Caps the recording's size. When it would pass that, its older half is dropped.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_config_max_size(config: AggroConfig, bytes: u64) -> AggroResult {
    change(config, |config| {
        config.options.max_size = Some(bytes);
        Ok(())
    })
}

/// The most time that one frame counts for: by default 0.25 s, and never less than a tick.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_config_max_catch_up(config: AggroConfig, seconds: f64) -> AggroResult {
    change(config, |config| {
        let time = Duration::try_from_secs_f64(seconds).map_err(|_| {
            AggroResult::AggroBadArgument.because(format!("`seconds` is {seconds}; expected 0 or more"))
        })?;
        config.builder = take(&mut config.builder).max_catch_up(time);
        Ok(())
    })
}
