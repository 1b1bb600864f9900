/// Defines an enum whose variants each have one stored code and one written word.
///
/// Both are spelled out at the definition, so that renaming a variant cannot change a file.
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = ($code:literal, $word:literal),)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant = $code,)+
        }

        impl $name {
            /// This lists every value.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word of every value.
            #[doc(hidden)]
            pub const WORDS: &[&str] = &[$($word),+];

            /// The word for it in scenarios and JSON.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }

            /// The value that [`as_str`](Self::as_str) spells as `word`.
            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)+
                    _ => None,
                }
            }

            /// The number for it in recordings.
            #[doc(hidden)]
            pub const fn code(self) -> u8 {
                self as u8
            }

            /// The value that [`code`](Self::code) stores as `code`.
            #[doc(hidden)]
            pub const fn from_code(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}
