//! Tells whether a growing file still has its writer.
//!
//! On Unix the writer holds an advisory lock. On Windows a lock would keep others from reading or writing,
//! and the system itself knows whether a file is open for writing.

pub use system::{claim, is_claimed};

#[cfg(unix)]
mod system {
    use std::fs::{File, TryLockError};
    use std::path::Path;

    /// Marks a file that is open for writing as having a writer, for as long as it is open. False if it has one already.
    pub fn claim(file: &File) -> bool {
        !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
    }

    /// Whether an open file, which is or was at `path`, has a writer.
    pub fn is_claimed(file: &File, _path: &Path) -> bool {
        matches!(file.try_lock_shared().map(|()| file.unlock()), Err(TryLockError::WouldBlock))
    }
}

#[cfg(windows)]
mod system {
    use std::fs::File;
    use std::os::windows::fs::OpenOptionsExt;
    use std::path::Path;

    use crate::files::is_named;

    pub fn claim(_file: &File) -> bool {
        true
    }

    pub fn is_claimed(file: &File, path: &Path) -> bool {
        const SHARE_READ_AND_DELETE: u32 = 1 | 4;
        const SHARING_VIOLATION: i32 = 32;
        let alone = || File::options().read(true).share_mode(SHARE_READ_AND_DELETE).open(path);
        is_named(file, path)
            && alone().is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
    }
}
