//! Emits the build-time comparison of a `locked` type with its exported files.
//!
//! The files are hashed here, as constant evaluation is too slow for them. The shape is compared in constant code,
//! which alone sees nested types.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

/// The xtask's alias sets it, so that the xtask builds while the files are stale.
const UPDATE: &str = "EXTRACT_UPDATE";

const FORMAT: u32 = 1;

/// Items that fail the build at `span` when the files of the document `name` are stale. `root` is a constant
/// `&'static Root`, `providers` are the dialects' names, and `private` is the path of `extract_core::__private`.
pub(crate) fn check(
    root: &TokenStream,
    name: &str,
    providers: &[&str],
    span: Span,
    private: &TokenStream,
) -> TokenStream {
    // This makes Cargo expand the derive again when the variable changes.
    let watch_variable = quote!(
        const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!(#UPDATE);
    );
    let (None, Some(package)) = (std::env::var_os(UPDATE), std::env::var_os("CARGO_MANIFEST_DIR")) else {
        return watch_variable;
    };
    let package = PathBuf::from(package);
    let alias = alias(&package);
    let advice = format!("Run `cargo {alias} check` to see what that breaks, and `cargo {alias} export` to accept it");
    let mut files = Files { folder: package.join("schemas"), read: Vec::new() };
    let (parts, fault) = match files.verify(name, providers) {
        Ok(parts) => (parts, String::new()),
        Err(Fault::Stale(fault)) => (Vec::new(), format!("{fault}. Run `cargo {alias} export`")),
        Err(Fault::Other(fault)) => (Vec::new(), fault),
    };
    let watched = files.read;
    let room = parts.len() + 1;
    let parts = parts.iter().map(|(fingerprint, label)| quote!((#fingerprint, #label)));
    let failure = if is_surely_local() { panic_on_drift(span) } else { lint_on_drift(name, &advice, span) };
    let drift = quote_spanned!(span=> __EXTRACT_DRIFT);
    quote! {
        #watch_variable
        const _: () = {
            #(const _: &[::core::primitive::u8] =
                ::core::include_bytes!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/schemas/", #watched));)*
            #[allow(long_running_const_eval)]
            const #drift: &::core::option::Option<#private::ConstText> = &#private::lock::drift::<#room>(
                #root,
                #private::lock::Locked { parts: &[#(#parts),*], fault: #fault, advice: #advice },
            );
            #failure
        };
    }
}

/// The alias that runs the commands. It is not `xtask` in a project that had one of its own.
fn alias(package: &Path) -> String {
    let in_folder = |folder: &Path| {
        let config = std::fs::read_to_string(folder.join(".cargo/config.toml")).ok()?;
        let settings = config.lines().filter_map(|line| line.split_once('=')).map(|(key, value)| (key.trim(), value));
        let mut aliases = settings.filter(|(key, value)| value.contains(UPDATE) && !key.contains(['#', '"', ' ']));
        aliases.next().map(|(key, _)| key.trim_start_matches("alias.").to_owned())
    };
    package.ancestors().find_map(in_folder).unwrap_or_else(|| "xtask".to_owned())
}

/// Cargo caps the lints of a crate that came from git or a registry, and of no other. Some hosts hide the compiler's
/// arguments from a macro, and a long command line comes in a file.
fn is_surely_local() -> bool {
    let arguments: Vec<_> = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let has = |start: &str| arguments.iter().any(|argument| argument.starts_with(start));
    has("--crate-name") && !has("--cap-lints") && !has("@")
}

/// A panic can name the field, and would fire in a dependency too.
fn panic_on_drift(span: Span) -> TokenStream {
    let panic = quote_spanned!(span=> ::core::panic!("{}", __extract_message.as_str()));
    let message = quote_spanned!(span=> __extract_message);
    let drift = quote_spanned!(span=> __EXTRACT_DRIFT);
    quote!(if let ::core::option::Option::Some(#message) = #drift { #panic })
}

/// A lint has a fixed text, and is silent where lints are capped.
fn lint_on_drift(name: &str, advice: &str, span: Span) -> TokenStream {
    let note = format!("the document `{name}` no longer matches its files in schemas/. {advice}");
    quote_spanned! {span=>
        struct __Schemas<const STALE: ::core::primitive::bool>;
        #[allow(dead_code)]
        impl __Schemas<false> {
            const fn locked() {}
        }
        #[allow(dead_code)]
        impl __Schemas<true> {
            #[deprecated(note = #note)]
            const fn locked() {}
        }
        #[deny(deprecated)]
        const _: () = __Schemas::<{ __EXTRACT_DRIFT.is_some() }>::locked();
    }
}

struct Files {
    folder: PathBuf,
    /// Those that Cargo is to watch.
    read: Vec<String>,
}

impl Files {
    /// The fingerprints and labels in the lock, if it and the files beside it are as they were exported.
    fn verify(&mut self, name: &str, providers: &[&str]) -> Result<Vec<(u64, String)>, Fault> {
        let lock_name = format!("{name}.lock");
        let lock = Lock::parse(&lock_name, &self.text(&lock_name)?)?;
        let expected: Vec<_> = ["schema"].iter().chain(providers).map(|kind| format!("{name}.{kind}.json")).collect();
        if let Some((_, file)) = lock.files.iter().find(|(_, file)| !expected.contains(file)) {
            return Err(Fault::Stale(format!("schemas/{file} is no longer one of its files")));
        }
        for file in &expected {
            let hash = digest(significant(&self.text(file)?));
            if !lock.files.iter().any(|(locked, listed)| *locked == hash && listed == file) {
                return Err(Fault::Stale(format!("schemas/{file} is not as it was exported")));
            }
        }
        Ok(lock.parts)
    }

    fn text(&mut self, file: &str) -> Result<String, Fault> {
        let bytes = std::fs::read(self.folder.join(file)).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Fault::Stale(format!("schemas/{file} is missing")),
            _ => Fault::Other(format!("schemas/{file} cannot be read: {error}")),
        })?;
        self.read.push(file.to_owned());
        Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
    }
}

enum Fault {
    /// `export` mends it.
    Stale(String),
    Other(String),
}

/// The lines of a lock that a build needs: hashes, each with what it is the hash of.
struct Lock {
    files: Vec<(u64, String)>,
    parts: Vec<(u64, String)>,
}

impl Lock {
    fn parse(file: &str, text: &str) -> Result<Lock, Fault> {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let lines: Vec<&str> = lines.collect();
        let formats = lines.iter().filter_map(|line| line.strip_prefix("format ")?.parse::<u32>().ok());
        if let Some(format) = formats.max().filter(|format| *format > FORMAT) {
            let fault = format!("schemas/{file} has format {format}, which is newer than this release reads");
            return Err(Fault::Other(fault + ". Upgrade extract-core"));
        }
        if lines.iter().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
            return Err(Fault::Stale(format!("schemas/{file} has merge markers")));
        }
        let sealed =
            |(last, body): &(&&str, &[&str])| **last == format!("sum {:016x}", digest(body.join("\n").bytes()));
        let (_, body) = lines
            .split_last()
            .filter(sealed)
            .ok_or_else(|| Fault::Stale(format!("schemas/{file} is not as it was exported")))?;
        let hashed = |keyword: &str| {
            let entry = |line: &&str| {
                let (hash, what) = line.strip_prefix(keyword)?.split_once(' ')?;
                Some((u64::from_str_radix(hash, 16).ok()?, what.to_owned()))
            };
            body.iter().filter_map(entry).collect()
        };
        Ok(Lock { files: hashed("file "), parts: hashed("part ") })
    }
}

/// The bytes of a JSON text, without the white space between its tokens.
fn significant(json: &str) -> impl Iterator<Item = u8> {
    let (mut quoted, mut escaped) = (false, false);
    json.bytes().filter(move |&byte| {
        quoted ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        quoted || !byte.is_ascii_whitespace()
    })
}

/// 64-bit FNV-1a, as `lock::digest` in `extract-core`, which this crate cannot call.
fn digest(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
