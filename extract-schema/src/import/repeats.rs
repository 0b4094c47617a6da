//! Gives one type to what a generator such as zod writes out again at each use.

use std::collections::HashMap;

use super::model::{Body, Item, Type, TypeId};
use crate::rust_source::words;

/// Points the uses of equal types at one of them. Their names must end alike, as `billingAddress` and
/// `shippingAddress` do, or they are equal only by chance. Definitions stay apart.
pub(super) fn share(items: &mut [Item]) {
    let mut merged: HashMap<TypeId, TypeId> = HashMap::new();
    let mut firsts = HashMap::new();
    let mut renamed = Vec::new();
    // What a type holds comes after it, but for definitions and cycles.
    for (id, item) in items.iter_mut().enumerate().rev() {
        redirect(item, &merged);
        let name = words::snake(&item.hint.words);
        if let Some(noun) = name.rsplit('_').next().filter(|_| item.hint.owner.is_some()) {
            let key = (noun.to_owned(), item.body.clone(), item.doc.clone(), item.lost.clone());
            let (kept, kept_name) = firsts.entry(key).or_insert((id, name.clone()));
            merged.insert(id, *kept);
            renamed.extend((*kept_name != name).then(|| (*kept, noun.to_owned())));
        }
    }
    items.iter_mut().for_each(|item| redirect(item, &merged));
    // A type that fields share by reference is named after the first of them.
    for item in &*items {
        let Body::Struct(fields) = &item.body else { continue };
        for (key, id) in fields.iter().filter_map(|field| Some((words::snake(&field.key), field.value.item()?))) {
            let name =
                items.get(id).filter(|held| held.hint.owner.is_some()).map(|held| words::snake(&held.hint.words));
            if let (Some(name), Some(noun)) = (name, key.rsplit('_').next())
                && name != key
                && name.ends_with(&format!("_{noun}"))
                && !name.ends_with(&key)
            {
                renamed.push((id, noun.to_owned()));
            }
        }
    }
    for (id, noun) in renamed {
        items.get_mut(id).into_iter().for_each(|item| item.hint.words.clone_from(&noun));
    }
}

fn redirect(item: &mut Item, merged: &HashMap<TypeId, TypeId>) {
    for value in item.body.values_mut() {
        if let Type::Named(id) | Type::Entries(id) = &mut value.innermost().ty {
            *id = merged.get(id).copied().unwrap_or(*id);
        }
    }
}
