//! What kind of file it is, by its first bytes and then by its name.

use extract_core::engine::source::InputFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Pdf,
    /// PNG, JPEG, GIF or WebP.
    Photo,
    Tiff,
    Mail,
    /// A ZIP archive, which may be a DOCX or an XLSX file.
    Package,
    Html,
    /// Text that may be in another charset than UTF-8: CSV, XML or a mail's attachment.
    Text,
    /// A kind that is not read, with its name and what to do instead.
    Refused(&'static str, &'static str),
    /// Left to the engine, which reads it if it is UTF-8 text or a layout.
    Other,
}

impl Kind {
    pub(crate) fn of(file: &InputFile) -> Kind {
        Kind::by_content(file).unwrap_or_else(|| Kind::by_name(file))
    }

    pub(crate) fn has_pages(self) -> bool {
        matches!(self, Kind::Pdf | Kind::Photo | Kind::Tiff)
    }

    fn by_content(file: &InputFile) -> Option<Kind> {
        const AS_JPEG: &str = "save it as JPEG or PNG";
        const UNPACK: &str = "unpack it first";
        Some(match file.bytes() {
            [b'%', b'P', b'D', b'F', b'-', ..] => Kind::Pdf,
            [0x89, b'P', b'N', b'G', ..]
            | [0xFF, 0xD8, 0xFF, ..]
            | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..]
            | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Kind::Photo,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Kind::Tiff,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Kind::Package,
            [0, _, _, _, b'f', b't', b'y', b'p', brand @ ..] => match brand {
                [b'a', b'v', b'i', ..] => Kind::Refused("an AVIF image", AS_JPEG),
                [b'h', b'e', ..] | [b'm', b'i' | b's', b'f', ..] => Kind::Refused("a HEIC image", AS_JPEG),
                _ => Kind::Refused("a video or a sound recording", "give a document"),
            },
            [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => Kind::Refused("a BMP image", AS_JPEG),
            [0xFF, 0x0A, ..] | [0, 0, 0, 12, b'J', b'X', b'L', ..] => Kind::Refused("a JPEG XL image", AS_JPEG),
            [0, 0, 0, 12, b'j', b'P', ..] => Kind::Refused("a JPEG 2000 image", AS_JPEG),
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Kind::compound(file),
            [0x78, 0x9F, 0x3E, 0x22, ..] => {
                Kind::Refused("Outlook's winmail.dat", "have it sent again as an HTML mail")
            }
            [0x1F, 0x8B, ..] => Kind::Refused("a gzip archive", UNPACK),
            [b'7', b'z', 0xBC, 0xAF, ..] => Kind::Refused("a 7z archive", UNPACK),
            [b'R', b'a', b'r', b'!', 0x1A, ..] => Kind::Refused("a RAR archive", UNPACK),
            [b'{', b'\\', b'r', b't', b'f', ..] => Kind::Refused("an RTF document", "save it as DOCX or PDF"),
            _ => return None,
        })
    }

    /// The container of Office's older formats, and of its files that have a password.
    fn compound(file: &InputFile) -> Kind {
        if file.has_extension(&["msg"]) {
            Kind::Refused("an Outlook MSG mail", "save it as EML")
        } else if file.has_extension(&["xls"]) {
            Kind::Refused("an XLS workbook", "save it as XLSX")
        } else if file.has_extension(&["doc"]) {
            Kind::Refused("a DOC document", "save it as DOCX or PDF")
        } else {
            Kind::Refused("an older Office file, or one with a password", "save it as DOCX, XLSX or PDF, without one")
        }
    }

    fn by_name(file: &InputFile) -> Kind {
        let named: [(&[&str], Kind); 8] = [
            (&["pdf"], Kind::Pdf),
            (&["tif", "tiff"], Kind::Tiff),
            (&["eml"], Kind::Mail),
            (&["docx", "xlsx"], Kind::Package),
            (&["html", "htm", "xhtml"], Kind::Html),
            (&["csv", "tsv", "xml"], Kind::Text),
            (&["p7m", "pgp", "gpg"], Kind::Refused("encrypted or wrapped in a signature", "give what it holds")),
            (&["json", "png", "jpg", "jpeg", "gif", "webp"], Kind::Other),
        ];
        let unnamed = if file.charset().is_some() { Kind::Text } else { Kind::Other };
        named.into_iter().find(|(extensions, _)| file.has_extension(extensions)).map_or(unnamed, |(_, kind)| kind)
    }
}
