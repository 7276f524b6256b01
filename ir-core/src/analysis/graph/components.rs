//! Strongly connected components, by Kosaraju's two searches.

use super::{Graph, NONE, Node};

/// A partition of a graph's nodes into those that reach each other.
#[derive(Clone, Debug)]
pub(in crate::analysis) struct Components {
    component: Vec<u32>,
    sizes: Vec<u32>,
}

impl Components {
    pub(in crate::analysis) fn new<N: Node>(graph: &Graph<N>) -> Self {
        let mut seen = vec![false; graph.len()];
        let mut post_order = Vec::with_capacity(graph.len());
        let reversed = graph.reversed();
        for root in 0..graph.len() as u32 {
            let enter = |node: u32, _| !std::mem::replace(&mut seen[node as usize], true);
            reversed.search(root, enter, |node| post_order.push(node));
        }

        let mut component = vec![NONE; graph.len()];
        let mut sizes = Vec::new();
        for &root in post_order.iter().rev() {
            let mut size = 0;
            let enter = |node: u32, _| {
                let is_new = component[node as usize] == NONE;
                if is_new {
                    component[node as usize] = sizes.len() as u32;
                }
                is_new
            };
            graph.search(root, enter, |_| size += 1);
            if size != 0 {
                sizes.push(size);
            }
        }
        Self { component, sizes }
    }

    pub(in crate::analysis) fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The number of the component of `node`. An edge never leads to a higher number.
    pub(in crate::analysis) fn of(&self, node: u32) -> u32 {
        self.component[node as usize]
    }

    /// Whether `node` is on a cycle with another node.
    pub(in crate::analysis) fn is_shared(&self, node: u32) -> bool {
        self.sizes[self.of(node) as usize] > 1
    }
}
