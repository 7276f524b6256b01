//! The verifier, on text and on IR that was edited.

mod edits;
mod text;
