//! The names that C++ and Rust functions have in their source.

use std::fmt::{self, Write};

use cpp_demangle::{DemangleOptions, Symbol};

/// A mangled name can refer to its own parts, and so stand for one that is exponentially longer.
const LONGEST: usize = 1 << 16;

/// The qualified name of a function, without parameters, result or hash. A suffix that a compiler
/// has added, such as `.cold`, stays. `None` if it is not mangled for Rust or the Itanium ABI.
pub(super) fn demangle(symbol: &[u8]) -> Option<String> {
    let symbol = str::from_utf8(symbol).ok()?;
    let mut name = Bounded::default();
    // The crate would also take `RC4_init`, as Windows' tools drop the underscore.
    if symbol.starts_with('_')
        && let Ok(rust) = rustc_demangle::try_demangle(symbol)
    {
        write!(name, "{rust:#}").ok()?;
    } else if symbol.starts_with("_Z") {
        let (mangled, suffix) = symbol.split_at(symbol.find('.').unwrap_or(symbol.len()));
        let options = DemangleOptions::new().no_params().no_return_type();
        let parsed = Symbol::new(mangled).ok()?;
        parsed.structured_demangle(&mut name, &options).ok()?;
        name.write_str(suffix).ok()?;
    } else {
        return None;
    }
    Some(name.0)
}

#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        (self.0.len() <= LONGEST).then_some(()).ok_or(fmt::Error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_as_in_the_source() {
        for (symbol, name) in [
            ("_ZN4acme5Codec6decodeEPKhm", "acme::Codec::decode"),
            ("_ZNK4acme5Codec4sizeEv.cold", "acme::Codec::size.cold"),
            ("_ZN4acme3maxIiEET_S1_S1_", "acme::max<int>"),
            ("_ZL6helperi", "helper"),
            ("_ZN4acme6decode17h0123456789abcdefE", "acme::decode"),
            ("_RNvCs1234_4acme6decode", "acme::decode"),
        ] {
            assert_eq!(demangle(symbol.as_bytes()).as_deref(), Some(name));
        }
        for symbol in ["main", "RC4_init", "f", "", "_Z", "?f@@YAXXZ"] {
            assert_eq!(demangle(symbol.as_bytes()), None, "{symbol}");
        }
    }

    #[test]
    fn a_name_that_doubles_again_and_again_is_left_mangled() {
        let doubled = |times: u32| {
            let earlier = (1..=times).map(|it| char::from_digit(it, 36).unwrap());
            let pairs = earlier.map(|it| format!("S0_IS{0}_S{0}_E", it.to_ascii_uppercase()));
            demangle(format!("_Z1fI1pIiiE{}Evv", pairs.collect::<String>()).as_bytes())
        };
        assert_eq!(
            doubled(1).unwrap(),
            "f<p<int, int>, p<p<int, int>, p<int, int> > >"
        );
        assert_eq!(doubled(35), None);
    }
}
