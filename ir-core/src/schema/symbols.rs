//! The keywords of symbols and comdats.

rows! {
    /// How a symbol is linked.
    Linkage(
        /// Its number in bitcode. LLVM also reads some retired ones.
        bitcode: u8,
    ) {
        External = "external", 0;
        Private = "private", 9;
        Internal = "internal", 3;
        AvailableExternally = "available_externally", 12;
        LinkOnce = "linkonce", 18;
        LinkOnceOdr = "linkonce_odr", 19;
        Weak = "weak", 16;
        WeakOdr = "weak_odr", 17;
        Common = "common", 8;
        Appending = "appending", 2;
        ExternWeak = "extern_weak", 7;
    }
}

impl Linkage {
    /// Whether other modules cannot name the symbol.
    pub const fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

rows! {
    /// A symbol's visibility.
    Visibility(
        /// Its number in bitcode.
        bitcode: u8,
    ) {
        Default = "default", 0;
        Hidden = "hidden", 1;
        Protected = "protected", 2;
    }
}

rows! {
    /// A symbol's DLL storage class.
    DllStorage(
        /// Its number in bitcode, where 0 is none.
        bitcode: u8,
    ) {
        Import = "dllimport", 1;
        Export = "dllexport", 2;
    }
}

rows! {
    /// Where a symbol's address does not matter.
    UnnamedAddr(
        /// Its number in bitcode, where 0 is nowhere.
        bitcode: u8,
    ) {
        Global = "unnamed_addr", 1;
        Local = "local_unnamed_addr", 2;
    }
}

rows! {
    /// The model of a thread-local symbol.
    TlsMode(
        /// Its number in bitcode, where 0 is not thread-local.
        bitcode: u8,
    ) {
        /// is written as a bare `thread_local`.
        GeneralDynamic = "generaldynamic", 1;
        LocalDynamic = "localdynamic", 2;
        InitialExec = "initialexec", 3;
        LocalExec = "localexec", 4;
    }
}

rows! {
    /// How the linker picks among comdats of one name.
    ComdatKind(
        /// Its number in bitcode.
        bitcode: u8,
    ) {
        Any = "any", 1;
        ExactMatch = "exactmatch", 2;
        Largest = "largest", 3;
        /// is `noduplicates` where [`Feature::NoDeduplicate`](super::Feature) is missing.
        NoDeduplicate = "nodeduplicate", 4;
        SameSize = "samesize", 5;
    }
}

from_bitcode!(
    Linkage,
    Visibility,
    DllStorage,
    UnnamedAddr,
    TlsMode,
    ComdatKind
);
