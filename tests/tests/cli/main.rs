//! The driver as its users meet it: command lines, files, messages and exit statuses.

mod batch;
mod bisect;
mod bitcode;
mod bitcode_input;
mod configuration;
mod faults;
mod files;
mod folders;
mod help;
mod meaning;
mod opt;
mod paths;
mod pipeline;
mod project;
mod reduce;
mod replacing;
mod report;
mod seeing;
mod selection;
mod translate;
