// The xtask's private modules, for `include!` at a target's root.

#[path = "../../xtask/src/schema_file/mod.rs"]
mod schema_file;
#[path = "../../xtask/src/text.rs"]
mod text;
#[path = "../../xtask/src/verdict.rs"]
mod verdict;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    extract_fuzz::mutate(data, size, max_size, seed, include_str!("../donors/schemas.json"))
});
