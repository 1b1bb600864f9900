//! What every function does at the boundary: pointers are checked, and failures become codes.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::LocalKey;

use aggro_recorder::game::GameError;

/// The result of a call. Later releases may add failures.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub enum AggroResult {
    /// The call succeeded.
    AggroOk = 0,
    /// The handle is 0, made up, or closed.
    AggroBadHandle = 1,
    /// A pointer is NULL, text is not UTF-8, a number is NaN, or something is past its limit.
    AggroBadArgument = 2,
    /// No actor has the id.
    AggroUnknownActor = 3,
    /// The config or a tree cannot be read, or lacks something that is named.
    AggroBadConfig = 4,
    /// The recording cannot be written. A running fight goes on unrecorded.
    AggroRecordingFailed = 5,
    /// What was compared differs.
    AggroDifferent = 6,
    /// A file is missing, cut or damaged, or cannot be re-executed.
    AggroCannotTell = 7,
    /// A bug in aggro. The handle can now only be closed.
    AggroInternalError = 8,
    /// The library is older than the header that the caller was built with.
    AggroBadVersion = 9,
    /// The bytes of a save are damaged, or need a newer aggro.
    AggroBadSave = 10,
}

#[derive(Debug)]
pub(crate) struct Failure {
    code: AggroResult,
    message: String,
}

impl AggroResult {
    pub(crate) fn because(self, message: impl Into<String>) -> Failure {
        Failure { code: self, message: message.into() }
    }
}

impl From<GameError> for Failure {
    fn from(error: GameError) -> Self {
        let code = match error {
            GameError::BadSave(_) => AggroResult::AggroBadSave,
            GameError::UnknownActor(_) => AggroResult::AggroUnknownActor,
            GameError::Recording { .. } | GameError::AlreadyRecording(_) => AggroResult::AggroRecordingFailed,
            GameError::Source(_)
            | GameError::Setup(_)
            | GameError::UnknownKind { .. }
            | GameError::Undefined { .. } => AggroResult::AggroBadConfig,
            _ => AggroResult::AggroBadArgument,
        };
        code.because(error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The message of this thread's latest failed call, valid until its next one. Never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn aggro_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) fn guard(call: impl FnOnce() -> Result<(), Failure>) -> AggroResult {
    // A handle that a panic left half changed is poisoned, and so is never used again.
    let failure = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => return AggroResult::AggroOk,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let told = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            AggroResult::AggroInternalError
                .because(format!("a bug in aggro: {}", told.unwrap_or("it panicked")))
        }
    };
    // A thread that is ending has nowhere to keep a message, and gets the code alone.
    _ = LAST_ERROR.try_with(|message| message.replace(c_string(&failure.message)));
    failure.code
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

fn null(parameter: &str) -> Failure {
    AggroResult::AggroBadArgument.because(format!("`{parameter}` is null"))
}

/// # Safety
/// `pointer` is null, or text that ends with a NUL and outlives `'a`.
pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    parameter: &str,
) -> Result<Option<&'a str>, Failure> {
    // SAFETY: the caller's promise, and it is not null.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| AggroResult::AggroBadArgument.because(format!("`{parameter}` is not UTF-8")))
}

/// # Safety
/// As for [`optional_text`].
pub(crate) unsafe fn text<'a>(pointer: *const c_char, parameter: &str) -> Result<&'a str, Failure> {
    // SAFETY: the caller's promise.
    unsafe { optional_text(pointer, parameter) }?.ok_or_else(|| null(parameter))
}

/// # Safety
/// `pointer` is null, or the start of `length` bytes that outlive `'a`.
pub(crate) unsafe fn bytes<'a>(pointer: *const u8, length: u32) -> Result<&'a [u8], Failure> {
    // SAFETY: the caller's promise, and it is not null.
    (!pointer.is_null())
        .then(|| unsafe { std::slice::from_raw_parts(pointer, length as usize) })
        .ok_or_else(|| null("save"))
}

/// A buffer that one function lends to its caller, until the same thread calls it again.
pub(crate) type Lent = LocalKey<RefCell<Vec<u8>>>;

/// Puts `texts` in the buffer, each with a NUL, and gives their places. A thread that is ending gets null.
pub(crate) fn lend<const N: usize>(buffer: &'static Lent, texts: [&str; N]) -> [*const c_char; N] {
    let fill = |buffer: &RefCell<Vec<u8>>| {
        let mut buffer = buffer.borrow_mut();
        buffer.clear();
        let starts = texts.map(|text| {
            let start = buffer.len();
            buffer.extend(text.bytes().map(|byte| if byte == 0 { b'?' } else { byte }).chain([0]));
            start
        });
        starts.map(|start| buffer[start..].as_ptr().cast())
    };
    buffer.try_with(fill).unwrap_or([std::ptr::null(); N])
}

/// Where a result goes. C may pass memory that it has not initialized.
pub(crate) fn out<'a, T>(
    place: Option<&'a mut MaybeUninit<T>>,
    parameter: &str,
) -> Result<&'a mut MaybeUninit<T>, Failure> {
    place.ok_or_else(|| null(parameter))
}

/// The value that C's constant `code` stands for.
pub(crate) fn constant<T: Copy>(code: u32, values: &[(u32, T)], parameter: &str) -> Result<T, Failure> {
    let unknown = || {
        AggroResult::AggroBadArgument
            .because(format!("`{parameter}` is {code}, which is none of its constants"))
    };
    values.iter().find(|(known, _)| *known == code).map(|&(_, value)| value).ok_or_else(unknown)
}
