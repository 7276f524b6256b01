//! Macros that declare rows.

/// Declares an enum with one variant for each row, and one method for each column. A row is
/// `Variant = "keyword", cells...;`, so one that lacks a cell does not compile.
macro_rules! rows {
    (
        $(#[$meta:meta])*
        $name:ident($($(#[$column_meta:meta])* $column:ident: $type:ty,)+) {
            $($(#[$doc:meta])* $variant:ident = $word:literal, $($cell:expr),+;)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $(#[$doc])* $variant,)+
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            const ROWS: &[(&str, $($type,)+)] = &[$(($word, $($cell,)+),)+];

            /// The spelling in text IR.
            #[inline]
            pub const fn keyword(self) -> &'static str {
                Self::ROWS[self as usize].0
            }

            /// The variant that is spelled `word`.
            #[inline]
            #[allow(non_upper_case_globals)]
            pub fn from_keyword(word: impl AsRef<[u8]>) -> Option<Self> {
                mod spelling {
                    $(pub(super) const $variant: &[u8] = $word.as_bytes();)+
                }
                match word.as_ref() {
                    $(spelling::$variant => Some(Self::$variant),)+
                    _ => Option::None,
                }
            }

            rows!(@columns [] $($(#[$column_meta])* $column: $type,)+);
        }
    };
    (@columns [$($before:tt)*]) => {};
    (@columns [$($before:tt)*] $(#[$meta:meta])* $column:ident: $type:ty, $($rest:tt)*) => {
        $(#[$meta])*
        #[inline]
        pub const fn $column(self) -> $type {
            let (_, $($before,)* cell, ..) = Self::ROWS[self as usize];
            cell
        }

        rows!(@columns [$($before)* _] $($rest)*);
    };
}

/// Gives enums that have the column `bitcode` its inverse.
macro_rules! from_bitcode {
    ($($name:ident),+) => {$(
        impl $name {
            /// The variant with this number in bitcode.
            #[inline]
            pub fn from_bitcode(number: u64) -> Option<Self> {
                static TABLE: [Option<$name>; 128] = {
                    let mut table = [Option::None; 128];
                    let mut index = 0;
                    while index < $name::ALL.len() {
                        let variant = $name::ALL[index];
                        assert!(table[variant.bitcode() as usize].is_none(), "a number is used twice");
                        table[variant.bitcode() as usize] = Some(variant);
                        index += 1;
                    }
                    table
                };
                *TABLE.get(usize::try_from(number).ok()?)?
            }
        }
    )+};
}
