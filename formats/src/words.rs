//! Names as users spell them, and enums that are written as a word.

/// Defines an enum whose variants are spelled as words. The first spelling is the one written,
/// and the first variant is the default.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$variant_doc:meta])* $variant:ident = $word:literal $(| $synonym:literal)*,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)+
        }

        impl $crate::words::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];
            const SPELLINGS: $crate::words::Spellings = &[$(&[$word $(, $synonym)*]),+];
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::words::Word>::ALL[0]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(<Self as $crate::words::Word>::SPELLINGS[*self as usize][0])
            }
        }
    };
}

/// For each variant of an enum, its word and then its synonyms.
pub(crate) type Spellings = &'static [&'static [&'static str]];

/// An enum made by `words!`.
pub(crate) trait Word: Copy + 'static {
    const ALL: &[Self];
    const SPELLINGS: Spellings;
}

/// A name without what does not count in it: case, word separators and British spelling.
pub fn fold(name: &str) -> String {
    let joined: String = name.chars().filter(|c| !matches!(c, ' ' | '-' | '_')).collect();
    let lower = joined.to_lowercase();
    if lower.len() < "colour".len() {
        return lower;
    }
    lower.replace("colour", "color").replace("centre", "center")
}

/// The known name of which `name` is probably a misspelling.
pub(crate) fn closest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = fold(name);
    let slips = match name.chars().count() {
        3..=5 => 1,
        6..=40 => 2,
        _ => return None,
    };
    known
        .map(|word| (strsim::damerau_levenshtein(&name, &fold(word)), word))
        .filter(|&(distance, word)| distance <= slips && 2 * distance <= word.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, word)| word)
}

/// "`a`, `b` or `c`"
pub(crate) fn one_of<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut quoted: Vec<String> = words.map(|word| format!("`{word}`")).collect();
    match quoted.pop() {
        Some(last) if !quoted.is_empty() => format!("{} or {last}", quoted.join(", ")),
        last => last.unwrap_or_default(),
    }
}
