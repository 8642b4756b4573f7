//! What minifb does not tell or cannot bear: the screen's size, depth and density, the places of
//! letters, clicks shorter than one update, and input methods.
//!
//! On X11 a second connection asks the server. Elsewhere there is no answer, and no need of a density:
//! Windows and macOS enlarge the whole window by themselves.

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub use elsewhere::{Buttons, density, place_of, prepare, screen_size, unusable_depth};
#[cfg(all(unix, not(target_os = "macos")))]
pub use x11::{Buttons, density, place_of, prepare, screen_size, unusable_depth};

#[cfg(all(unix, not(target_os = "macos")))]
mod x11 {
    use glam::DVec2;
    use x11rb::connection::Connection;
    use x11rb::protocol::Event;
    use x11rb::protocol::xinput::{
        ButtonPressEvent, ConnectionExt, Device, EventMask, XIEventMask,
    };
    use x11rb::protocol::xproto::ConnectionExt as _;
    use x11rb::rust_connection::RustConnection;

    use crate::window::input::Input;

    /// Starts the program anew without an input method, if the desktop names one. minifb crashes
    /// when that is not running, and a running one would swallow the shortcuts. Dead keys still work.
    /// It must come before anything is read from standard input.
    pub fn prepare() {
        use std::os::unix::process::CommandExt;
        const NO_METHOD: &str = "@im=none";
        if std::env::var_os("XMODIFIERS")
            .is_some_and(|named| !named.is_empty() && named != NO_METHOD)
            && let Ok(program) = std::env::current_exe()
        {
            let mut again = std::process::Command::new(program);
            let _ = again.args(std::env::args_os().skip(1)).env("XMODIFIERS", NO_METHOD).exec();
        }
    }

    /// The screen's bits of colour, if its pixels are not the 32-bit words that minifb needs.
    pub fn unusable_depth() -> Option<u8> {
        let (connection, number) = x11rb::connect(None).ok()?;
        let depth = connection.setup().roots.get(number)?.root_depth;
        let format =
            connection.setup().pixmap_formats.iter().find(|format| format.depth == depth)?;
        (format.bits_per_pixel != 32).then_some(depth)
    }

    /// How many times as dense as 96 dots an inch the desktop says that the screen is.
    pub fn density() -> Option<f64> {
        let (connection, _) = x11rb::connect(None).ok()?;
        let resources = x11rb::resource_manager::new_from_resource_manager(&connection).ok()??;
        resources.get_value::<f64>("Xft.dpi", "").ok()?.map(|dots| dots / 96.0)
    }

    /// What a US keyboard has on the key that types a letter in any of the present layouts.
    pub fn place_of(letter: char) -> Option<char> {
        /// The key codes count up from 24, along the rows of letters.
        const KEYS: &str = "qwertyuiop[]  asdfghjkl     zxcvbnm,.";
        let (connection, _) = x11rb::connect(None).ok()?;
        let mapping = connection.get_keyboard_mapping(24, KEYS.len() as u8).ok()?.reply().ok()?;
        let types_it = |&symbol: &u32| xkeysym::Keysym::new(symbol).key_char() == Some(letter);
        let place =
            mapping.keysyms.iter().position(types_it)? / usize::from(mapping.keysyms_per_keycode);
        KEYS.chars().nth(place).filter(|&key| key != ' ')
    }

    pub fn screen_size() -> Option<DVec2> {
        let (connection, number) = x11rb::connect(None).ok()?;
        let screen = connection.setup().roots.get(number)?;
        Some(DVec2::new(screen.width_in_pixels.into(), screen.height_in_pixels.into()))
    }

    /// The window's button events, which from now on come here and not to minifb.
    pub struct Buttons(RustConnection);

    impl Buttons {
        pub fn listen(window: &minifb::Window) -> Option<Self> {
            let (connection, _) = x11rb::connect(None).ok()?;
            connection.xinput_xi_query_version(2, 0).ok()?.reply().ok()?;
            let mask = vec![XIEventMask::BUTTON_PRESS | XIEventMask::BUTTON_RELEASE];
            let masks = [EventMask { deviceid: Device::ALL_MASTER.into(), mask }];
            let id = window.get_window_handle().addr().try_into().ok()?;
            connection.xinput_xi_select_events(id, &masks).ok()?.check().ok()?;
            Some(Self(connection))
        }

        pub fn take(&self) -> Vec<Input> {
            let at = |event: ButtonPressEvent| {
                DVec2::new(event.event_x.into(), event.event_y.into()) / 65_536.0
            };
            let events = std::iter::from_fn(|| self.0.poll_for_event().ok()?);
            let input = |event| match event {
                Event::XinputButtonPress(event) => match event.detail {
                    1 => Some(Input::Press(at(event))),
                    4 => Some(Input::Wheel(at(event), 1.0)),
                    5 => Some(Input::Wheel(at(event), -1.0)),
                    _ => None,
                },
                Event::XinputButtonRelease(event) => {
                    (event.detail == 1).then(|| Input::Release(at(event)))
                }
                _ => None,
            };
            events.filter_map(input).collect()
        }
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
mod elsewhere {
    pub fn prepare() {}

    pub fn unusable_depth() -> Option<u8> {
        None
    }

    pub fn density() -> Option<f64> {
        None
    }

    pub fn place_of(_: char) -> Option<char> {
        None
    }

    pub fn screen_size() -> Option<glam::DVec2> {
        None
    }

    pub enum Buttons {}

    impl Buttons {
        pub fn listen(_: &minifb::Window) -> Option<Self> {
            None
        }

        pub fn take(&self) -> Vec<crate::window::input::Input> {
            match *self {}
        }
    }
}
