//! A process together with all that it starts, so that none is left behind.

use std::io;
use std::process::{Child, Command, ExitStatus};

pub(super) use self::system::stop_all_on_interrupt;
pub(crate) use self::system::{stop_all, stop_running};

/// Dropping it ends the process and its descendants.
pub(super) struct Group {
    child: Child,
    members: Option<system::Members>,
}

impl Group {
    pub(super) fn spawn(command: Command) -> io::Result<Self> {
        let (child, members) = system::Members::spawn(command)?;
        Ok(Self { child, members: Some(members) })
    }

    /// How the process itself ended, if it has.
    pub(super) fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.members = None;
        // These fail only if the process is gone already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// A process group. It is not the terminal's, so Ctrl+C does not reach it by itself.
#[cfg(unix)]
mod system {
    use std::collections::BTreeSet;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::{Mutex, MutexGuard, Once, PoisonError};
    use std::{io, mem, thread};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    static RUNNING: Mutex<BTreeSet<Pid>> = Mutex::new(BTreeSet::new());

    pub(super) struct Members(Pid);

    impl Members {
        pub(super) fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
            // It starts under the lock, so that an interrupt cannot come before it is listed.
            let mut running = running();
            let leader = command.process_group(0).spawn()?;
            let group = Pid::from_raw(leader.id().cast_signed());
            running.insert(group);
            Ok((leader, Self(group)))
        }
    }

    impl Drop for Members {
        fn drop(&mut self) {
            running().take(&self.0).into_iter().for_each(stop);
        }
    }

    /// Ends every harness that runs now. Each then looks as if it had crashed.
    pub(crate) fn stop_running() {
        running().iter().copied().for_each(stop);
    }

    /// Ends every harness that still runs. It is the last thing that this process does.
    pub(crate) fn stop_all() {
        let running = running();
        running.iter().copied().for_each(stop);
        // The lock is kept, so that no thread goes on to report a harness that was stopped as crashed.
        mem::forget(running);
    }

    pub(in crate::harness) fn stop_all_on_interrupt() {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            // Without the handler, a harness still ends when its input does.
            let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGHUP]) else { return };
            thread::spawn(move || {
                let signal = signals.forever().next()?;
                stop_all();
                emulate_default_handler(signal).ok()
            });
        });
    }

    fn running() -> MutexGuard<'static, BTreeSet<Pid>> {
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stop(group: Pid) {
        // It fails only if no member is left.
        let _ = killpg(group, Signal::SIGKILL);
    }
}

/// A job object. Windows ends its members when its handle closes, however this process ends.
#[cfg(windows)]
mod system {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    pub(super) struct Members {
        _job: Job,
    }

    impl Members {
        pub(super) fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
            let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let mut leader = command.spawn()?;
            // One that has ended already cannot join, and has no need to.
            if let Err(error) = job.assign_process(leader.as_raw_handle() as isize)
                && leader.try_wait()?.is_none()
            {
                leader.kill()?;
                return Err(error.into());
            }
            Ok((leader, Self { _job: job }))
        }
    }

    /// Ctrl+C reaches every process of a console.
    pub(crate) fn stop_running() {}

    pub(crate) fn stop_all() {}

    pub(in crate::harness) fn stop_all_on_interrupt() {}
}
