//! A tree of elements, from XML or from HTML.

/// Deeper elements are refused in XML, and become siblings in HTML.
pub(crate) const MAX_DEPTH: usize = 256;

/// Names have no namespace prefix.
#[derive(Default)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) nodes: Vec<Node>,
}

pub(crate) enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.attribute(name)?.trim().parse().ok()
    }

    pub(crate) fn elements(&self) -> impl Iterator<Item = &Element> {
        self.nodes.iter().filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    pub(crate) fn children<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.elements().filter(move |element| element.name == name)
    }

    /// The first element at the end of these steps, each of which names a child.
    pub(crate) fn at(&self, path: &[&str]) -> Option<&Element> {
        path.iter().try_fold(self, |parent, name| parent.elements().find(|element| element.name == *name))
    }

    /// The elements of this name at any depth, in order, but for those within another such element.
    pub(crate) fn descendants<'a>(&'a self, name: &str) -> Vec<&'a Element> {
        let below = |element: &'a Element| if element.name == name { vec![element] } else { element.descendants(name) };
        self.elements().flat_map(below).collect()
    }

    /// All the text within it.
    pub(crate) fn text(&self) -> String {
        let text = |node: &Node| match node {
            Node::Element(element) => element.text(),
            Node::Text(text) => text.clone(),
        };
        self.nodes.iter().map(text).collect()
    }
}

/// Builds a tree from the starts and ends of its elements.
#[derive(Default)]
pub(crate) struct Builder {
    root: Element,
    open: Vec<Element>,
}

impl Builder {
    /// The elements that have not ended, the outermost first.
    pub(crate) fn open(&self) -> &[Element] {
        &self.open
    }

    pub(crate) fn start(&mut self, element: Element) {
        self.open.push(element);
    }

    pub(crate) fn text(&mut self, text: &str) {
        let nodes = &mut self.open.last_mut().unwrap_or(&mut self.root).nodes;
        match nodes.last_mut() {
            Some(Node::Text(before)) => before.push_str(text),
            _ => nodes.push(Node::Text(text.to_owned())),
        }
    }

    /// Ends the innermost element.
    pub(crate) fn end(&mut self) {
        let Some(mut element) = self.open.pop() else { return };
        element.nodes.shrink_to_fit();
        element.attributes.shrink_to_fit();
        self.open.last_mut().unwrap_or(&mut self.root).nodes.push(Node::Element(element));
    }

    /// Ends elements until only `depth` of them are open.
    pub(crate) fn end_to(&mut self, depth: usize) {
        (depth..self.open.len()).for_each(|_| self.end());
    }

    /// A nameless element around all the others.
    pub(crate) fn finish(mut self) -> Element {
        self.end_to(0);
        self.root
    }
}
