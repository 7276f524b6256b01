//! Macros that declare ids and keyword enums.

/// Declares a 32-bit id whose `Option` is also 32 bits.
macro_rules! id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(std::num::NonZeroU32);

        impl $name {
            #[inline]
            pub(crate) const fn new(index: usize) -> Self {
                assert!(index < 1 << 28, "too many entities of one kind");
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            /// The position in its table: dense, and never reused.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "{}({})", stringify!($name), self.index())
            }
        }
    };
}

/// Declares an enum whose variants are keywords of the text format.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $(#[$doc])* $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The spelling in text IR.
            #[inline]
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The variant that is spelled `word`.
            #[inline]
            #[allow(non_upper_case_globals)]
            pub fn from_keyword(word: impl AsRef<[u8]>) -> Option<Self> {
                $(const $variant: &[u8] = $word.as_bytes();)*
                match word.as_ref() {
                    $($variant => Some(Self::$variant),)*
                    _ => Option::None,
                }
            }
        }
    };
}
