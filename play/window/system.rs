//! What minifb does not tell: the size of the screen, and clicks shorter than one update.
//!
//! On X11 a second connection asks the server. Elsewhere there is no answer.

#[cfg(not(all(unix, not(target_os = "macos"))))]
pub use elsewhere::{Buttons, screen_size};
#[cfg(all(unix, not(target_os = "macos")))]
pub use x11::{Buttons, screen_size};

#[cfg(all(unix, not(target_os = "macos")))]
mod x11 {
    use glam::DVec2;
    use x11rb::connection::Connection;
    use x11rb::protocol::Event;
    use x11rb::protocol::xinput::{
        ButtonPressEvent, ConnectionExt, Device, EventMask, XIEventMask,
    };
    use x11rb::rust_connection::RustConnection;

    use crate::window::input::Input;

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
