//! Dominator trees by Lengauer and Tarjan's algorithm with path compression, in O(m log n).
//!
//! Semi-NCA and the iterative algorithm are a little shorter, but both are quadratic on shapes
//! that generated code has, such as a long chain in which every block can also leave.

use super::{Components, Graph, NONE, Node, Subtree, some_node};

/// The dominator tree of the nodes that a root reaches.
#[derive(Clone, Debug, Default)]
pub(in crate::analysis) struct Dominators {
    nodes: Vec<TreeNode>,
}

#[derive(Clone, Copy, Debug)]
struct TreeNode {
    parent: u32,
    subtree: Subtree,
}

/// What the algorithm knows of a node. Every link is a position in the search's pre-order.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    /// The parent in the search tree, and later an ancestor that path compression found.
    ancestor: u32,
    semi: u32,
    /// The node of least `semi` on the compressed path from here up to, but without, `ancestor`.
    label: u32,
    idom: u32,
    /// The first node whose semidominator is this one, and the next in the list that this is in.
    bucket: u32,
    next_in_bucket: u32,
}

impl Dominators {
    pub(in crate::analysis) fn new<N: Node>(
        successors: &Graph<N>,
        predecessors: &Graph<N>,
        root: u32,
    ) -> Self {
        let mut position = vec![NONE; successors.len()];
        let mut visits = Vec::with_capacity(successors.len());
        let enter = |node: u32, parent: u32| {
            if position[node as usize] != NONE {
                return false;
            }
            let here = visits.len() as u32;
            position[node as usize] = here;
            visits.push(Visit {
                node,
                ancestor: position[parent as usize],
                semi: here,
                label: here,
                idom: 0,
                bucket: NONE,
                next_in_bucket: NONE,
            });
            true
        };
        successors.search(root, enter, |_| {});
        find_immediate_dominators(&mut visits, &position, predecessors);
        Self::from_visits(&visits, position)
    }

    /// Numbers the tree. A dominator comes before its subtree in `visits`, so two sweeps do.
    fn from_visits(visits: &[Visit], mut scratch: Vec<u32>) -> Self {
        let mut nodes = vec![
            TreeNode {
                parent: NONE,
                subtree: Subtree::ABSENT
            };
            scratch.len()
        ];
        scratch.fill(1);
        for (index, visit) in visits.iter().enumerate().skip(1).rev() {
            scratch[visit.idom as usize] += scratch[index];
        }
        // An entry of `scratch` is a subtree's size until the subtree is placed, and from then on
        // the position of its next child.
        nodes[visits[0].node as usize].subtree = Subtree {
            first: 0,
            size: scratch[0],
        };
        scratch[0] = 1;
        for (index, visit) in visits.iter().enumerate().skip(1) {
            let idom = visit.idom as usize;
            let subtree = Subtree {
                first: scratch[idom],
                size: scratch[index],
            };
            scratch[idom] += subtree.size;
            scratch[index] = subtree.first + 1;
            nodes[visit.node as usize] = TreeNode {
                parent: visits[idom].node,
                subtree,
            };
        }
        Self { nodes }
    }

    #[inline]
    fn subtree(&self, node: u32) -> Subtree {
        self.nodes
            .get(node as usize)
            .map_or(Subtree::ABSENT, |node| node.subtree)
    }

    #[inline]
    pub(in crate::analysis) fn is_reachable(&self, node: u32) -> bool {
        self.subtree(node).size != 0
    }

    /// Whether both nodes are reachable and every path to `node` passes `dominator`.
    #[inline]
    pub(in crate::analysis) fn dominates(&self, dominator: u32, node: u32) -> bool {
        self.subtree(dominator).holds(self.subtree(node).first)
    }

    pub(in crate::analysis) fn parent(&self, node: u32) -> Option<u32> {
        some_node(self.nodes.get(node as usize)?.parent)
    }

    /// The children of each node.
    pub(in crate::analysis) fn children<N: Node>(&self) -> Graph<N> {
        let edges = (0..self.nodes.len() as u32)
            .filter_map(|node| Some((self.parent(node)?, N::from_number(node))));
        Graph::from_edges(self.nodes.len(), edges)
    }

    /// The reachable nodes, each before those that it dominates.
    pub(in crate::analysis) fn pre_order(&self) -> Vec<u32> {
        let reachable = || {
            (0..)
                .zip(&self.nodes)
                .filter(|(_, node)| node.subtree.size != 0)
        };
        let mut order = vec![0; reachable().count()];
        for (number, node) in reachable() {
            order[node.subtree.first as usize] = number;
        }
        order
    }

    /// The deepest node that dominates both, in time proportional to its distance from `a`.
    pub(in crate::analysis) fn common_dominator(&self, a: u32, b: u32) -> Option<u32> {
        std::iter::successors(Some(a), |&node| self.parent(node))
            .find(|&node| self.dominates(node, b))
    }
}

fn find_immediate_dominators<N: Node>(
    visits: &mut [Visit],
    position: &[u32],
    predecessors: &Graph<N>,
) {
    let mut path = Vec::new();
    for current in (1..visits.len() as u32).rev() {
        let mut waiting = visits[current as usize].bucket;
        while waiting != NONE {
            let least = least_on_path(visits, waiting, current, &mut path);
            let is_final = visits[least as usize].semi == current;
            visits[waiting as usize].idom = if is_final { current } else { least };
            waiting = visits[waiting as usize].next_in_bucket;
        }

        let Visit {
            node,
            ancestor: parent,
            ..
        } = visits[current as usize];
        let mut semi = parent;
        for predecessor in predecessors.of(node) {
            let from = position[predecessor.number() as usize];
            if from <= current {
                semi = semi.min(from);
            } else if from != NONE {
                let least = least_on_path(visits, from, current, &mut path);
                semi = semi.min(visits[least as usize].semi);
            }
        }
        visits[current as usize].semi = semi;
        // The parent and the root, as semidominators, have nothing between or above to lose to.
        if semi == parent || semi == 0 {
            visits[current as usize].idom = semi;
        } else {
            visits[current as usize].next_in_bucket =
                std::mem::replace(&mut visits[semi as usize].bucket, current);
        }
    }
    for current in 1..visits.len() {
        let Visit { idom, semi, .. } = visits[current];
        if idom != semi {
            visits[current].idom = visits[idom as usize].idom;
        }
    }
}

/// Among `start` and its ancestors that come after `current`, the one of least semidominator.
#[inline]
fn least_on_path(visits: &mut [Visit], start: u32, current: u32, path: &mut Vec<u32>) -> u32 {
    let mut top = start;
    while visits[top as usize].ancestor > current {
        path.push(top);
        top = visits[top as usize].ancestor;
    }
    let Visit {
        ancestor,
        mut label,
        ..
    } = visits[top as usize];
    while let Some(below) = path.pop() {
        let own = visits[below as usize].label;
        if visits[own as usize].semi <= visits[label as usize].semi {
            label = own;
        }
        visits[below as usize].label = label;
        visits[below as usize].ancestor = ancestor;
    }
    label
}

/// The post-dominator tree, whose root is an added node numbered `successors.len()`.
///
/// That exit follows each node without successors, and the last node of each cycle that cannot
/// be left, so that every node is in the tree.
pub(in crate::analysis) fn post_dominators<N: Node>(successors: &Graph<N>) -> Dominators {
    let components = Components::new(successors);
    let mut can_be_left = vec![false; components.count()];
    for (from, to) in successors.edges() {
        can_be_left[components.of(from) as usize] |= components.of(from) != components.of(to);
    }
    let exit = successors.len() as u32;
    let ends: Vec<u32> = (0..exit)
        .rev()
        .filter(|&node| !std::mem::replace(&mut can_be_left[components.of(node) as usize], true))
        .collect();
    let edges = successors
        .edges()
        .chain(ends.iter().map(|&end| (end, exit)));
    let forward = Graph::from_edges(successors.len() + 1, edges);
    Dominators::new(&forward.reversed(), &forward, exit)
}
