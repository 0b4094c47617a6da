//! The drawing instructions of a page, checked for the damage that the interpreter passes over in silence.

use std::collections::{HashMap, HashSet};

use hayro_interpret::hayro_syntax::content::TypedIter;
use hayro_interpret::hayro_syntax::content::ops::TypedInstruction;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::{Page, Resources};

use super::streams::{self, Decoded};
use super::{Budget, Flaw, SourceError};

const MAX_CONTENT_MIB: usize = 256;
/// The interpreter draws no form that lies deeper.
const MAX_DEPTH: usize = 50;
/// Instructions that draw nothing, put after the last. A parser that does not reach them has stopped early.
const END: &[u8] = b"\nn /EndOfContent MP";

/// The checks on one file. A form is a piece of content that pages draw by name, and each is checked once.
pub(super) struct Contents<'a> {
    budget: &'a Budget,
    forms: HashMap<ObjectIdentifier, Vec<Flaw>>,
}

impl<'a> Contents<'a> {
    pub(super) fn new(budget: &'a Budget) -> Contents<'a> {
        Contents { budget, forms: HashMap::new() }
    }

    /// The page's instructions, or `None` if it has some and none can be decoded.
    pub(super) fn of(&mut self, page: &Page<'_>, flaws: &mut Vec<Flaw>) -> Result<Option<Vec<u8>>, SourceError> {
        let parts: Vec<Option<Object<'_>>> = match page.raw().get("Contents") {
            Some(Object::Array(parts)) => super::document::items(&parts, page.xref()).collect(),
            None if page.raw().get_ref("Contents").is_none() => Vec::new(),
            part => vec![part],
        };
        let (mut content, mut undecodable) = (Vec::new(), false);
        for part in parts {
            match part {
                Some(Object::Stream(stream)) => undecodable |= !append(&stream, &mut content)?,
                Some(Object::Null(_)) => {}
                _ => flaws.push(Flaw::DamagedPart),
            }
        }
        if undecodable && content.trim_ascii().is_empty() {
            return Ok(None);
        }
        flaws.extend(undecodable.then_some(Flaw::DamagedPart));
        self.check(&mut content, page.resources(), 0, flaws)?;
        for annotation in super::annotations::shown(page) {
            let appearance = annotation.get::<Dict<'_>>("AP").and_then(|states| states.get::<Stream<'_>>("N"));
            if let Some(appearance) = appearance.filter(|stream| !stream.raw_data().is_empty()) {
                // A field's fonts are often named in the form alone, and then its text is drawn in a standard font.
                let found = self.check_form(&appearance, page.resources(), 0)?;
                flaws.extend(found.into_iter().filter(|flaw| *flaw != Flaw::UnreadFont));
            }
        }
        Ok(Some(content))
    }

    fn check(
        &mut self,
        content: &mut Vec<u8>,
        resources: &Resources<'_>,
        depth: usize,
        flaws: &mut Vec<Flaw>,
    ) -> Result<(), SourceError> {
        content.extend(END);
        let (mut instructions, mut drawn) = (TypedIter::new(content), HashSet::new());
        let (mut ended, mut has_font, mut lost_text) = (false, true, false);
        while let Some(instruction) = instructions.next() {
            ended = matches!(instruction, TypedInstruction::MarkedContentPoint(_));
            match instruction {
                // Without its font, ASCII is drawn in a standard one, and other text is dropped.
                TypedInstruction::TextFont(font) => has_font = resources.fonts.contains_key(font.0),
                TypedInstruction::ShowText(text) if !has_font => lost_text |= !text.0.as_bytes().is_ascii(),
                TypedInstruction::ShowTexts(texts) if !has_font => lost_text |= !is_ascii(texts.0),
                TypedInstruction::XObject(name) if drawn.insert(name.0.to_vec()) => {
                    let object = resources.get_x_object(name.0);
                    let kind = object.as_ref().and_then(|object| object.dict().get::<Name<'_>>("Subtype"));
                    match (object, kind.as_deref()) {
                        (Some(form), Some(b"Form")) => flaws.extend(self.check_form(&form, resources, depth + 1)?),
                        (Some(_), Some(_)) => {}
                        _ => flaws.push(Flaw::DamagedPart),
                    }
                }
                _ => {}
            }
        }
        flaws.extend((!ended).then_some(Flaw::DamagedPart));
        flaws.extend(lost_text.then_some(Flaw::UnreadFont));
        Ok(())
    }

    fn check_form(&mut self, form: &Stream<'_>, outer: &Resources<'_>, depth: usize) -> Result<Vec<Flaw>, SourceError> {
        self.budget.check();
        if let Some(flaws) = self.forms.get(&form.obj_id()) {
            return Ok(flaws.clone());
        }
        // A form that draws itself meets this entry.
        self.forms.insert(form.obj_id(), vec![Flaw::DamagedPart]);
        let (mut content, mut flaws) = (Vec::new(), Vec::new());
        if append(form, &mut content)? && form.dict().get::<[f32; 4]>("BBox").is_some() && depth <= MAX_DEPTH {
            let own = form.dict().get("Resources").map(Resources::new);
            self.check(&mut content, own.as_ref().unwrap_or(outer), depth, &mut flaws)?;
        } else {
            flaws.push(Flaw::DamagedPart);
        }
        flaws.sort_unstable();
        flaws.dedup();
        self.forms.insert(form.obj_id(), flaws.clone());
        Ok(flaws)
    }
}

/// Appends what can be decoded, and returns whether that is all of it.
fn append(stream: &Stream<'_>, content: &mut Vec<u8>) -> Result<bool, SourceError> {
    let (data, is_whole) = match streams::decode(stream, (MAX_CONTENT_MIB << 20).saturating_sub(content.len())) {
        Decoded::Whole(data) => (data, true),
        Decoded::Damaged(data) => (data, false),
        Decoded::TooLarge => {
            return Err(SourceError::too_large(format!("a page of the PDF inflates to over {MAX_CONTENT_MIB} MiB")));
        }
    };
    if content.is_empty() {
        *content = data;
    } else {
        content.push(b'\n');
        content.extend(data);
    }
    Ok(is_whole)
}

fn is_ascii(texts: &Array<'_>) -> bool {
    texts.iter::<Object<'_>>().filter_map(Object::into_string).all(|text| text.as_bytes().is_ascii())
}
