//! The frozen binary interface between passmill and its plugins.
