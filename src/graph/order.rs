//! The order in which a run's updates are folded, whatever order they arrived in.

use serde::{
    Serialize,
    de::{DeserializeOwned, value},
};

use super::{Path, path::Segment};

/// One segment of a path: an item's number, one of a flow's keys, or a [`ByContent`].
pub trait Key {
    fn segment(&self) -> String;
}

/// A flow's own names for the parts of a node's work: an enum, whose declared order is the order of folding.
pub trait FlowKey: Ord + Serialize + DeserializeOwned {}

/// Names work by a hash of what it is about. Such work has no order, so its updates must not depend on one.
pub struct ByContent(pub String);

impl Key for usize {
    fn segment(&self) -> String {
        self.to_string()
    }
}

impl Key for &ByContent {
    fn segment(&self) -> String {
        self.0.clone()
    }
}

impl<K: FlowKey> Key for K {
    fn segment(&self) -> String {
        serde_json::to_value(self).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
    }
}

/// Under one parent, numbered items come first, then the flow's keys, then work that has no order, and last what
/// was appended, in its order of arrival.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank<K> {
    Item(usize),
    Key(K),
    Unordered(Box<str>),
    Appended,
}

pub(super) fn ranks<K: FlowKey>(path: &Path) -> Vec<Rank<K>> {
    let rank = |segment: &Segment| match segment {
        Segment::Number(number) => Rank::Item(*number),
        Segment::Name(name) if &**name == Path::APPENDED => Rank::Appended,
        Segment::Name(name) => K::deserialize(value::StrDeserializer::<value::Error>::new(name))
            .map_or_else(|_| Rank::Unordered(name.clone()), Rank::Key),
    };
    path.segments().iter().map(rank).collect()
}
