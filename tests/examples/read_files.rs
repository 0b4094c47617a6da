//! Reads the files that it is given, and prints how many bytes of text they have. `benches/pdf_text.py` times it.

#[cfg(feature = "engine")]
fn main() -> Result<(), extract_core::engine::source::SourceError> {
    let inputs = std::env::args_os().skip(1).map(extract_core::engine::source::Input::read);
    println!("{}", inputs.map(|input| Ok(input?.source().text().len())).sum::<Result<usize, _>>()?);
    Ok(())
}

#[cfg(not(feature = "engine"))]
fn main() -> Result<(), &'static str> {
    Err("this program needs the feature `engine`")
}
