//! The archive of an office file: its parts as trees, and the links between them.

use std::io::{Cursor, Read as _};

use extract_core::engine::source::SourceError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use crate::charset;
use crate::tree::{Builder, Element, MAX_DEPTH, Node};

/// The most XML that is inflated from one file.
const MAX_XML_MIB: u64 = 64;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// How many more bytes may be inflated.
    room: u64,
}

/// A link from one part to another.
pub(super) struct Link {
    pub(super) id: String,
    /// The last step of its type, such as `styles`.
    pub(super) kind: String,
    /// The other part's path in the archive.
    pub(super) target: String,
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Package<'a>, SourceError> {
        Ok(Package { archive: ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?, room: MAX_XML_MIB << 20 })
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.archive.index_for_name(path).is_some()
    }

    /// The root element of a part.
    pub(super) fn xml(&mut self, path: &str) -> Result<Element, SourceError> {
        let (part, mut bytes) = (self.archive.by_name(path).map_err(|_| damaged())?, Vec::new());
        let too_large =
            || SourceError::too_large(format!("the file inflates to more than {MAX_XML_MIB} MiB of XML: split it"));
        // The stated size may be a lie, so the reading is bounded too.
        if part.size() > self.room {
            return Err(too_large());
        }
        part.take(self.room + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
        self.room = self.room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        let xml = charset::decode(&bytes, None).ok().filter(|xml| xml.warnings.is_empty());
        xml.and_then(|xml| parse(&xml.text)).ok_or_else(damaged)
    }

    /// The root element of each part that one of `links` of this kind leads to.
    pub(super) fn linked(&mut self, links: &[Link], kind: &str) -> Result<Vec<Element>, SourceError> {
        links.iter().filter(|link| link.kind == kind).map(|link| self.xml(&link.target)).collect()
    }

    /// The links of a part to others in the archive. An empty path stands for the archive itself.
    pub(super) fn links(&mut self, path: &str) -> Result<Vec<Link>, SourceError> {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let list = format!("{folder}_rels/{name}.rels");
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        let link = |element: &Element| {
            Some(Link {
                id: element.attribute("Id")?.to_owned(),
                kind: element.attribute("Type")?.rsplit('/').next()?.to_owned(),
                target: resolved(folder, element.attribute("Target")?),
            })
        };
        let is_within = |element: &&Element| element.attribute("TargetMode") != Some("External");
        Ok(self.xml(&list)?.elements().filter(is_within).filter_map(link).collect())
    }
}

fn resolved(folder: &str, target: &str) -> String {
    let mut steps = Vec::new();
    for step in if target.starts_with('/') { "" } else { folder }.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => steps.truncate(steps.len().saturating_sub(1)),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

/// Entities that the file itself defines are not expanded: such a file counts as damaged.
fn parse(xml: &str) -> Option<Element> {
    let (mut reader, mut tree) = (Reader::from_str(xml), Builder::default());
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().ok()? {
            Event::Start(_) if tree.open().len() == MAX_DEPTH => return None,
            Event::Start(start) => tree.start(element(&start)?),
            Event::End(_) => tree.end(),
            Event::Text(text) => tree.text(&text),
            Event::CData(text) => tree.text(&text),
            Event::GeneralRef(name) => tree.text(&quick_xml::escape::unescape(&format!("&{};", &*name)).ok()?),
            Event::Eof if tree.open().is_empty() => break,
            Event::Eof => return None,
            _ => {}
        }
    }
    tree.finish().nodes.into_iter().find_map(|node| if let Node::Element(root) = node { Some(root) } else { None })
}

fn element(start: &BytesStart<'_>) -> Option<Element> {
    let local = |name: &str| name.rsplit(':').next().unwrap_or(name).to_owned();
    let mut element = Element { name: local(start.name().0), ..Element::default() };
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.ok()?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
        element.attributes.push((local(attribute.key.0), value.into_owned()));
    }
    Some(element)
}

pub(super) fn damaged() -> SourceError {
    SourceError::unreadable("the file is a damaged DOCX, XLSX or ZIP file, or has a password: get a whole copy")
}
