//! From inputs to outputs: the checked plan, and the jobs that carry it out.

mod actor;
#[cfg(feature = "cli")]
pub(crate) mod batch;
mod check;
mod choice;
mod decode;
mod encode;
mod job;
mod link;
pub(crate) mod meaning;
mod plan;
mod read;
mod runner;
mod selection;
mod stop;
mod threads;
mod translation;
mod trials;
#[cfg(feature = "cli")]
pub(crate) mod worker;

pub(crate) use actor::Actor;
pub(crate) use choice::{Choice, Prepared};
pub(crate) use encode::to_bytes;
pub(crate) use job::{Format, Job, Mill};
pub(crate) use link::Linking;
pub(crate) use plan::{Plan, find_pass};
pub(crate) use read::Reading;
pub(crate) use stop::{Stop, StopArgs};
pub(crate) use threads::{PARALLEL_FROM, STACK_SIZE, Threads};
pub(crate) use trials::{Ran, Trial, Trials};
