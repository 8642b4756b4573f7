//! From what minifb reports of the keyboard to inputs that mean the same on every system and layout.
//!
//! A key that types something goes by what it types, since minifb names keys by their place on Windows and
//! macOS, and by the first layout alone on X11. Only a letter that is not Latin goes by its place.

use flipbook_viewer::Key;
use minifb::Key as Reported;

use super::input::Input;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    X11,
    Windows,
    MacOs,
}

impl System {
    pub const OWN: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::X11
    };
}

/// One call of minifb's. A key's `Down` comes before its `Char`.
#[derive(Clone, Copy, Debug)]
pub enum Stroke {
    Down(Reported),
    Up(Reported),
    /// A code point on X11, and a unit of UTF-16 elsewhere.
    Char(u32),
}

const CONTROLS: [Reported; 4] =
    [Reported::LeftCtrl, Reported::RightCtrl, Reported::LeftSuper, Reported::RightSuper];
const SHIFTS: [Reported; 2] = [Reported::LeftShift, Reported::RightShift];

pub struct Keyboard {
    system: System,
    /// The modifiers that are down. macOS reports them all at each change of one.
    held: Vec<Reported>,
    /// The key that the next `Char` is of.
    latest: Option<Reported>,
    high_surrogate: Option<u16>,
}

impl Keyboard {
    pub fn new(system: System) -> Self {
        Self { system, held: Vec::new(), latest: None, high_surrogate: None }
    }

    /// A key that goes up in another window is never reported.
    pub fn release_all(&mut self) {
        self.held.clear();
    }

    /// `place_of` gives what a US keyboard has on the key that types a letter, where minifb reports no key.
    pub fn take(&mut self, stroke: Stroke, place_of: impl Fn(char) -> Option<char>) -> Vec<Input> {
        let [has_control, has_shift] =
            [&CONTROLS[..], &SHIFTS].map(|keys| keys.iter().any(|key| self.held.contains(key)));
        match stroke {
            Stroke::Down(key) | Stroke::Up(key)
                if CONTROLS.contains(&key) || SHIFTS.contains(&key) =>
            {
                self.held.retain(|&held| held != key);
                self.held.extend(matches!(stroke, Stroke::Down(_)).then_some(key));
                Vec::new()
            }
            Stroke::Up(key) => {
                self.latest.take_if(|latest| *latest == key);
                Vec::new()
            }
            Stroke::Down(key) => {
                self.latest = Some(key);
                let input = |key| match (has_control, has_shift) {
                    (true, _) => Input::Shortcut(key, has_shift),
                    (false, true) => Input::Shifted(key),
                    (false, false) => Input::Key(key),
                };
                named(key).map(input).into_iter().collect()
            }
            Stroke::Char(code) => {
                let Some(typed) = self.decode(code) else { return Vec::new() };
                let key = self.latest.take();
                // Enter, Tab and the like type control codes, and on macOS the arrows type private ones.
                if key.and_then(named).is_some() || ('\u{f700}'..='\u{f8ff}').contains(&typed) {
                    return Vec::new();
                }
                // Windows reports AltGr as Ctrl, but with Ctrl itself it types control codes alone.
                let is_shortcut =
                    has_control && (self.system != System::Windows || typed.is_control());
                let latin = match typed {
                    '\u{1}'..='\u{1a}' if is_shortcut => Some((b'a' + typed as u8 - 1).into()),
                    ' '..='~' => Some(typed.to_ascii_lowercase()),
                    '\u{370}'.. if typed.is_alphabetic() => {
                        key.and_then(place).or_else(|| place_of(typed))
                    }
                    _ => None,
                };
                let letter = (!is_shortcut && !typed.is_control()).then_some(Input::Letter(typed));
                let input = |key| {
                    if is_shortcut { Input::Shortcut(key, has_shift) } else { Input::Key(key) }
                };
                letter.into_iter().chain(latin.map(Key::Char).map(input)).collect()
            }
        }
    }

    fn decode(&mut self, code: u32) -> Option<char> {
        match (self.high_surrogate.take(), code) {
            (_, 0xd800..0xdc00) => {
                self.high_surrogate = Some(code as u16);
                None
            }
            (Some(high), 0xdc00..0xe000) => char::decode_utf16([high, code as u16]).next()?.ok(),
            _ => char::from_u32(code),
        }
    }
}

/// A key that is the same in every layout.
fn named(key: Reported) -> Option<Key> {
    Some(match key {
        Reported::Left => Key::Left,
        Reported::Right => Key::Right,
        Reported::Up => Key::Up,
        Reported::Down => Key::Down,
        Reported::PageUp => Key::PageUp,
        Reported::PageDown => Key::PageDown,
        Reported::Home => Key::Home,
        Reported::End => Key::End,
        Reported::Enter | Reported::NumPadEnter => Key::Enter,
        Reported::Tab => Key::Tab,
        Reported::Backspace => Key::Backspace,
        Reported::Delete => Key::Delete,
        Reported::Escape => Key::Escape,
        Reported::F1 => Key::F1,
        _ => return None,
    })
}

/// What a US keyboard has on a key that other scripts have a letter on.
fn place(key: Reported) -> Option<char> {
    match key {
        Reported::LeftBracket => Some('['),
        Reported::RightBracket => Some(']'),
        Reported::Comma => Some(','),
        Reported::Period => Some('.'),
        _ => (Reported::A..=Reported::Z)
            .contains(&key)
            .then(|| (b'a' + key as u8 - Reported::A as u8).into()),
    }
}

/// The sequences follow from minifb's source and from what each system documents of its events.
#[cfg(test)]
mod tests {
    use Reported::{
        Backspace, Enter, Key5, Key8, Left, LeftAlt, LeftCtrl, LeftShift, LeftSuper, Q, RightAlt,
        RightCtrl, RightShift, RightSuper, S, T, Tab, Y, Z,
    };
    use Stroke::{Char, Down, Up};

    use super::{Input, Key, Keyboard, Reported, Stroke, System};

    fn inputs(system: System, strokes: &[Stroke]) -> Vec<Input> {
        let mut keyboard = Keyboard::new(system);
        let place_of = |letter| {
            ["ыσ", "еτ"]
                .into_iter()
                .zip(['s', 't'])
                .find(|(own, _)| own.contains(letter))
                .map(|own| own.1)
        };
        strokes.iter().flat_map(|&stroke| keyboard.take(stroke, place_of)).collect()
    }

    fn typing(letter: char) -> Stroke {
        Char(letter.into())
    }

    fn typed(letter: char, key: char) -> Vec<Input> {
        vec![Input::Letter(letter), Input::Key(Key::Char(key))]
    }

    fn shortcut(key: char, has_shift: bool) -> Vec<Input> {
        vec![Input::Shortcut(Key::Char(key), has_shift)]
    }

    /// What macOS reports as any modifier changes, when these are down.
    fn flags(down: &[Reported]) -> Vec<Stroke> {
        let all =
            [LeftCtrl, RightCtrl, LeftShift, RightShift, LeftAlt, RightAlt, LeftSuper, RightSuper];
        all.map(|key| if down.contains(&key) { Down(key) } else { Up(key) }).to_vec()
    }

    #[test]
    fn on_macos_either_command_key_makes_a_shortcut_of_what_is_typed() {
        let press = |down: &[Reported], key, letter| {
            inputs(System::MacOs, &[flags(down), vec![Down(key), typing(letter)]].concat())
        };
        assert_eq!(press(&[LeftSuper], S, 's'), shortcut('s', false));
        assert_eq!(press(&[RightSuper], S, 's'), shortcut('s', false));
        assert_eq!(press(&[LeftSuper, LeftShift], Y, 'z'), shortcut('z', true), "German");
        assert_eq!(press(&[LeftSuper], S, 'ы'), shortcut('s', false), "Russian");
        assert_eq!(press(&[], Q, 'a'), typed('a', 'a'), "French");
        assert_eq!(press(&[LeftAlt], Key5, '['), typed('[', '['), "German");
        assert_eq!(press(&[LeftShift], Left, '\u{f702}'), [Input::Shifted(Key::Left)]);
        let after = [flags(&[LeftSuper]), flags(&[]), vec![Down(S), typing('s')]].concat();
        assert_eq!(inputs(System::MacOs, &after), typed('s', 's'));
    }

    #[test]
    fn on_windows_a_shortcut_goes_by_its_control_code_and_altgr_types() {
        let press = |strokes: &[Stroke]| inputs(System::Windows, strokes);
        assert_eq!(
            press(&[Down(LeftCtrl), Down(Y), Char(0x1a), Up(Y)]),
            shortcut('z', false),
            "German"
        );
        assert_eq!(press(&[Down(RightCtrl), Down(S), Char(0x13)]), shortcut('s', false), "Russian");
        assert_eq!(press(&[Down(Q), typing('a'), Up(Q)]), typed('a', 'a'), "French");
        assert_eq!(press(&[Down(T), typing('е')]), typed('е', 't'), "Russian");
        assert_eq!(
            press(&[Down(LeftCtrl), Down(Key8), typing('['), Up(Key8), Up(LeftCtrl)]),
            typed('[', '['),
            "German"
        );
        assert_eq!(press(&[Down(LeftCtrl), Down(S), typing('ś')]), [Input::Letter('ś')], "Polish");
        assert_eq!(
            press(&[Down(LeftCtrl), Down(Enter), Char(10)]),
            [Input::Shortcut(Key::Enter, false)]
        );
        assert_eq!(press(&[Down(Backspace), Char(8)]), [Input::Key(Key::Backspace)]);
        assert_eq!(press(&[Char(0xd835), Char(0xdc65)]), [Input::Letter('𝑥')]);
    }

    #[test]
    fn on_x11_a_letter_with_no_key_is_looked_up() {
        let press = |strokes: &[Stroke]| inputs(System::X11, strokes);
        assert_eq!(press(&[typing('τ')]), typed('τ', 't'), "Greek");
        assert_eq!(press(&[Down(LeftCtrl), typing('ы')]), shortcut('s', false), "Russian alone");
        assert_eq!(press(&[Down(LeftCtrl), Char(0x13)]), shortcut('s', false), "Russian before US");
        assert_eq!(
            press(&[Down(LeftCtrl), Down(RightCtrl), Up(RightCtrl), Down(Z), Char(0x1a)]),
            shortcut('z', false)
        );
        assert_eq!(press(&[Down(LeftShift), Down(T), typing('T')]), typed('T', 't'));
        assert_eq!(
            press(&[Down(Tab), Char(9), Up(Tab), typing('ü')]),
            [Input::Key(Key::Tab), Input::Letter('ü')]
        );
    }
}
