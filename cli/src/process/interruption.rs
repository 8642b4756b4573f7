//! Ctrl-C and SIGTERM as a request to stop in good order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

struct Flags {
    /// Whether nobody is watching, so that a signal ends the program at once.
    is_unwatched: Arc<AtomicBool>,
    has_come: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { is_unwatched: Arc::default(), has_come: Arc::default() };
    // Without a handler a signal still ends the program, as any kill may. A second SIGTERM is no
    // sign of impatience: `timeout` and Slurm send it to a process and again to its group.
    let _ = flag::register_conditional_shutdown(SIGINT, 2, flags.has_come.clone());
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_shutdown(signal, 2, flags.is_unwatched.clone());
        let _ = flag::register(signal, flags.has_come.clone());
    }
    flags
});

/// While it lives, the first Ctrl-C and any SIGTERM are only noted.
pub struct Interruption(());

impl Interruption {
    pub fn watch() -> Self {
        FLAGS.is_unwatched.store(false, Ordering::Relaxed);
        Self(())
    }

    pub fn has_come(&self) -> bool {
        FLAGS.has_come.load(Ordering::Relaxed)
    }
}

impl Drop for Interruption {
    fn drop(&mut self) {
        FLAGS.is_unwatched.store(true, Ordering::Relaxed);
    }
}
