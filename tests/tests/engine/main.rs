//! The engine as a library and as commands, and its store.
#![cfg(feature = "engine")]

mod acts;
mod automatic;
mod batch;
mod commands;
mod desk;
mod documents;
mod duplicates;
mod examples;
mod extraction;
mod files;
mod format1;
mod learn;
mod leases;
mod manual;
mod newer;
mod openings;
mod privacy;
mod random;
mod review;
mod run;
mod size;
mod store;
mod versions;
mod vouching;
mod workers;
