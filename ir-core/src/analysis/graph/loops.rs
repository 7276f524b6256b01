//! The nesting of natural loops, and the cycles that are none.
//!
//! Loops are found from the inside out by walking backwards from their back edges. A finished
//! loop is collapsed into its header with union-find, so no edge is walked once for each level.

use std::ops::Range;

use super::{Components, Dominators, Graph, NONE, Node, some_node};

/// The natural loops of a graph. They are numbered in pre-order: a loop before those inside it.
#[derive(Clone, Debug, Default)]
pub(in crate::analysis) struct LoopForest {
    pub(in crate::analysis) loops: Vec<LoopData>,
    innermost: Vec<u32>,
    irreducible: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(in crate::analysis) struct LoopData {
    pub(in crate::analysis) header: u32,
    pub(in crate::analysis) parent: Option<u32>,
    pub(in crate::analysis) depth: u32,
    /// The numbers of this loop and of all loops inside it.
    pub(in crate::analysis) nest: Range<u32>,
}

impl LoopForest {
    pub(in crate::analysis) fn new<N: Node>(
        successors: &Graph<N>,
        predecessors: &Graph<N>,
        dominators: &Dominators,
        reverse_post_order: &[N],
    ) -> Self {
        let order = dominators.pre_order();
        let nesting = Nesting::find(predecessors, dominators, &order);
        let mut forest = nesting.number(&order);
        if !is_reducible(successors, dominators, reverse_post_order) {
            forest.mark_irreducible(successors, dominators, &order);
        }
        forest
    }

    /// Marks what can repeat without taking a back edge, and the loops whose headers can.
    fn mark_irreducible<N: Node>(
        &mut self,
        successors: &Graph<N>,
        dominators: &Dominators,
        order: &[u32],
    ) {
        let forward_edges = successors
            .edges()
            .filter(|&(from, to)| dominators.is_reachable(from) && !dominators.dominates(to, from));
        let components = Components::new(&Graph::from_edges(successors.len(), forward_edges));
        self.irreducible = vec![false; successors.len()];
        for &node in order {
            let around = self.innermost(node).and_then(|number| {
                let data = &self.loops[number as usize];
                if data.header == node {
                    data.parent
                } else {
                    Some(number)
                }
            });
            let inherited = around
                .is_some_and(|number| self.is_irreducible(self.loops[number as usize].header));
            self.irreducible[node as usize] = inherited || components.is_shared(node);
        }
    }

    pub(in crate::analysis) fn innermost(&self, node: u32) -> Option<u32> {
        some_node(*self.innermost.get(node as usize)?)
    }

    pub(in crate::analysis) fn contains(&self, number: u32, node: u32) -> bool {
        self.innermost(node)
            .is_some_and(|inner| self.loops[number as usize].nest.contains(&inner))
    }

    pub(in crate::analysis) fn is_irreducible(&self, node: u32) -> bool {
        self.irreducible.get(node as usize) == Some(&true)
    }
}

/// Whether each edge that goes against the order is a back edge, as in nearly all code.
fn is_reducible<N: Node>(successors: &Graph<N>, dominators: &Dominators, order: &[N]) -> bool {
    let mut is_passed = vec![false; successors.len()];
    order.iter().map(|from| from.number()).all(|from| {
        is_passed[from as usize] = true;
        let mut targets = successors.of(from).iter().map(|to| to.number());
        targets.all(|to| !is_passed[to as usize] || dominators.dominates(to, from))
    })
}

/// The loops before they have numbers, each known by its header.
struct Nesting {
    /// For each node, the header of the innermost loop around it that it does not head itself.
    enclosing: Vec<u32>,
    /// For a header, the number of loops in its nest. Zero for any other node.
    nest_size: Vec<u32>,
}

impl Nesting {
    fn find<N: Node>(predecessors: &Graph<N>, dominators: &Dominators, order: &[u32]) -> Self {
        let len = predecessors.len();
        let mut enclosing = vec![NONE; len];
        let mut nest_size = vec![0; len];
        let mut collapsed: Vec<u32> = (0..len as u32).collect();
        let mut pending = Vec::new();
        for &header in order.iter().rev() {
            let inside = |node: u32| {
                predecessors
                    .of(node)
                    .iter()
                    .map(|from| from.number())
                    .filter(|&from| dominators.dominates(header, from))
            };
            pending.extend(inside(header));
            nest_size[header as usize] = u32::from(!pending.is_empty());
            while let Some(node) = pending.pop() {
                let node = representative(&mut collapsed, node);
                if node != header {
                    collapsed[node as usize] = header;
                    enclosing[node as usize] = header;
                    nest_size[header as usize] += nest_size[node as usize];
                    pending.extend(inside(node));
                }
            }
        }
        Self {
            enclosing,
            nest_size,
        }
    }

    fn number(&self, order: &[u32]) -> LoopForest {
        let count = self.nest_size.iter().filter(|&&size| size != 0).count();
        let mut loops = vec![
            LoopData {
                header: NONE,
                parent: None,
                depth: 0,
                nest: 0..0
            };
            count
        ];
        let mut innermost = vec![NONE; self.enclosing.len()];
        let mut next_outermost = 0;
        for &node in order {
            let parent =
                some_node(self.enclosing[node as usize]).map(|header| innermost[header as usize]);
            let size = self.nest_size[node as usize];
            if size == 0 {
                innermost[node as usize] = parent.unwrap_or(NONE);
                continue;
            }
            // A nest's end is where its next child goes, until the last child completes it.
            let depth = parent.map_or(1, |parent| loops[parent as usize].depth + 1);
            let next = parent.map_or(&mut next_outermost, |parent| {
                &mut loops[parent as usize].nest.end
            });
            let number = std::mem::replace(next, *next + size);
            loops[number as usize] = LoopData {
                header: node,
                parent,
                depth,
                nest: number..number + 1,
            };
            innermost[node as usize] = number;
        }
        LoopForest {
            loops,
            innermost,
            irreducible: Vec::new(),
        }
    }
}

fn representative(collapsed: &mut [u32], mut node: u32) -> u32 {
    while collapsed[node as usize] != node {
        let grandparent = collapsed[collapsed[node as usize] as usize];
        collapsed[node as usize] = grandparent;
        node = grandparent;
    }
    node
}
