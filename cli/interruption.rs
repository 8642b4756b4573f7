//! Ctrl-C as a request to stop in good order.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether the next Ctrl-C is taken as a request. If not, it ends the program at once.
static IS_AWAITED: AtomicBool = AtomicBool::new(false);

/// While it lives, the first Ctrl-C is only noted.
pub struct Interruption(());

impl Interruption {
    pub fn watch() -> Self {
        static HANDLER: Once = Once::new();
        IS_AWAITED.store(true, Ordering::Relaxed);
        // Without a handler Ctrl-C still ends the program, as any kill may.
        HANDLER.call_once(|| {
            let _ = ctrlc::set_handler(|| {
                if !IS_AWAITED.swap(false, Ordering::Relaxed) {
                    std::process::exit(2);
                }
            });
        });
        Self(())
    }

    pub fn has_come(&self) -> bool {
        !IS_AWAITED.load(Ordering::Relaxed)
    }
}

impl Drop for Interruption {
    fn drop(&mut self) {
        IS_AWAITED.store(false, Ordering::Relaxed);
    }
}
