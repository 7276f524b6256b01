//! Algorithms on plain directed graphs, whose nodes are the numbers `0..len`.
//!
//! Nothing here recurses, and everything takes near-linear time on any shape.

mod components;
mod dominators;
mod loops;
#[cfg(test)]
mod tests;

pub(super) use components::Components;
pub(super) use dominators::{Dominators, post_dominators};
pub(super) use loops::{LoopData, LoopForest};

/// Stands for "no node" in dense tables.
const NONE: u32 = u32::MAX;

fn some_node(node: u32) -> Option<u32> {
    (node != NONE).then_some(node)
}

/// For each of `len` nodes, whether `edges` lead from it back to it.
pub fn nodes_on_cycles(len: usize, edges: &[(u32, u32)]) -> Vec<bool> {
    let components = Components::new(&Graph::from_edges(len, edges.iter().copied()));
    let mut is_on_cycle: Vec<_> = (0..len as u32).map(|it| components.is_shared(it)).collect();
    for &(from, to) in edges {
        is_on_cycle[from as usize] |= from == to;
    }
    is_on_cycle
}

/// One list for each node, all in one allocation.
#[derive(Clone, Debug)]
pub(super) struct Lists<T> {
    /// Where each list begins in `items`, and then where the last one ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

/// The targets of each node's edges. Parallel edges are kept.
pub(super) type Graph<N = u32> = Lists<N>;

/// A dense handle that can be a node of a graph.
pub(super) trait Node: Copy {
    fn number(self) -> u32;
    fn from_number(number: u32) -> Self;
}

impl Node for u32 {
    fn number(self) -> u32 {
        self
    }

    fn from_number(number: u32) -> Self {
        number
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T> Lists<T> {
    pub(super) fn with_capacity(lists: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self {
            starts,
            items: Vec::with_capacity(items),
        }
    }

    /// Appends the list of the next node.
    pub(super) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The list of `node`, which is empty for a node past the end.
    #[inline]
    pub(super) fn of(&self, node: u32) -> &[T] {
        match self.starts.get(node as usize..node as usize + 2) {
            Some(&[start, end]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The lists of several nodes, one after the other.
    pub(super) fn of_all(&self, nodes: std::ops::Range<u32>) -> &[T] {
        &self.items
            [self.starts[nodes.start as usize] as usize..self.starts[nodes.end as usize] as usize]
    }
}

impl<N: Node> Graph<N> {
    /// Builds a graph of `len` nodes. Each node's edges keep the order that they have in `edges`.
    pub(super) fn from_edges(len: usize, edges: impl Iterator<Item = (u32, N)> + Clone) -> Self {
        // The counts go two places up. Filling then advances each cursor to where the next list
        // starts, which leaves the finished table without a second one for the cursors.
        let mut starts = vec![0u32; len + 2];
        edges
            .clone()
            .for_each(|(from, _)| starts[from as usize + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = vec![N::from_number(0); total as usize];
        edges.for_each(|(from, to)| {
            let cursor = &mut starts[from as usize + 1];
            items[*cursor as usize] = to;
            *cursor += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    fn edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.len() as u32)
            .flat_map(|from| self.of(from).iter().map(move |to| (from, to.number())))
    }

    /// The same graph with every edge turned round. Each list is in ascending order.
    pub(super) fn reversed(&self) -> Self {
        Self::from_edges(
            self.len(),
            self.edges().map(|(from, to)| (to, N::from_number(from))),
        )
    }

    /// Searches depth first from `root`, through the nodes for which `enter(node, parent)` holds,
    /// and calls `leave` on each of them in post-order. The root is its own parent.
    #[inline]
    fn search(
        &self,
        root: u32,
        mut enter: impl FnMut(u32, u32) -> bool,
        mut leave: impl FnMut(u32),
    ) {
        if !enter(root, root) {
            return;
        }
        let mut path = smallvec::SmallVec::<[_; 32]>::new();
        let (mut node, mut rest) = (root, self.of(root).iter());
        loop {
            if let Some(next) = rest.next() {
                let next = next.number();
                if enter(next, node) {
                    path.push((node, rest));
                    (node, rest) = (next, self.of(next).iter());
                }
            } else {
                leave(node);
                let Some(parent) = path.pop() else { return };
                (node, rest) = parent;
            }
        }
    }

    /// The nodes that `root` reaches, each before its successors except along a cycle.
    pub(super) fn reverse_post_order(&self, root: u32) -> Vec<N> {
        let mut seen = vec![false; self.len()];
        let mut order = Vec::with_capacity(self.len());
        self.search(
            root,
            |node, _| !std::mem::replace(&mut seen[node as usize], true),
            |node| order.push(N::from_number(node)),
        );
        order.reverse();
        order
    }
}

/// A subtree of a forest, as the range of pre-order positions that it covers.
#[derive(Clone, Copy, Debug)]
struct Subtree {
    first: u32,
    size: u32,
}

impl Subtree {
    /// Holds nothing, and lies in nothing.
    const ABSENT: Self = Self {
        first: NONE,
        size: 0,
    };

    #[inline]
    fn holds(self, position: u32) -> bool {
        position.wrapping_sub(self.first) < self.size
    }
}
