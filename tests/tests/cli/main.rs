//! The driver as its users meet it: command lines, files, messages and exit statuses.

mod batch;
mod bitcode;
mod configuration;
mod files;
mod help;
mod pipeline;
mod project;
mod report;
mod seeing;
mod selection;
