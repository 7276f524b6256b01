//! Compares each algorithm with its definition, on seeded random graphs.

use super::*;

fn random_graphs() -> impl Iterator<Item = Graph> {
    (0..1500).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let len = random.u32(1..16);
        let mut graph = Graph::default();
        for node in 0..len {
            // Edges to the next node make deep trees, which uniform edges rarely give.
            let next = (node + 1 < len && random.u32(..4) != 0).then_some(node + 1);
            let count = random.u32(..2 + seed as u32 % 3);
            graph.push(
                next.into_iter()
                    .chain((0..count).map(|_| random.u32(..len))),
            );
        }
        graph
    })
}

/// Whether there is a path, perhaps empty, that does not touch `avoided`.
fn reaches(graph: &Graph, from: u32, to: u32, avoided: u32) -> bool {
    let mut seen = vec![false; graph.len()];
    let mut pending = vec![from];
    while let Some(node) = pending.pop() {
        if node != avoided && !std::mem::replace(&mut seen[node as usize], true) {
            pending.extend(graph.of(node));
        }
    }
    seen[to as usize]
}

fn pairs(graph: &Graph) -> impl Iterator<Item = (u32, u32)> {
    let len = graph.len() as u32;
    (0..len).flat_map(move |a| (0..len).map(move |b| (a, b)))
}

fn dominators_of(graph: &Graph) -> Dominators {
    Dominators::new(graph, &graph.reversed(), 0)
}

fn loops_of(graph: &Graph) -> LoopForest {
    let order = graph.reverse_post_order(0);
    LoopForest::new(graph, &graph.reversed(), &dominators_of(graph), &order)
}

#[test]
fn a_dominator_is_on_every_path_from_the_root() {
    for graph in random_graphs() {
        let tree = dominators_of(&graph);
        let children: Graph = tree.children();
        for (a, b) in pairs(&graph) {
            let expected = reaches(&graph, 0, b, NONE) && !reaches(&graph, 0, b, a);
            assert_eq!(tree.dominates(a, b), expected, "{a} over {b} in {graph:?}");
            assert_eq!(
                tree.is_reachable(b) && reaches(&children, a, b, NONE),
                expected
            );
        }
    }
}

#[test]
fn a_post_dominator_is_on_every_path_to_an_end() {
    for graph in random_graphs() {
        let tree = post_dominators(&graph);
        let nodes = 0..graph.len() as u32;
        let is_end = |&end: &u32| {
            let mut reached = nodes
                .clone()
                .filter(|&node| reaches(&graph, end, node, NONE));
            reached.all(|node| node <= end && reaches(&graph, node, end, NONE))
        };
        let ends: Vec<u32> = nodes.clone().filter(is_end).collect();
        for (a, b) in pairs(&graph) {
            let expected = !ends.iter().any(|&end| reaches(&graph, b, end, a));
            assert_eq!(tree.dominates(a, b), expected, "{a} after {b} in {graph:?}");
        }
    }
}

#[test]
fn reverse_post_order_puts_dominators_first() {
    for graph in random_graphs() {
        let tree = dominators_of(&graph);
        let order = graph.reverse_post_order(0);
        let position = |node| order.iter().position(|&other| other == node);
        for (a, b) in pairs(&graph) {
            assert_eq!(position(a).is_some(), tree.is_reachable(a));
            assert!(!tree.dominates(a, b) || position(a) <= position(b));
        }
    }
}

#[test]
fn nodes_of_a_component_reach_each_other() {
    for graph in random_graphs() {
        let components = Components::new(&graph);
        for (a, b) in pairs(&graph) {
            let expected = reaches(&graph, a, b, NONE) && reaches(&graph, b, a, NONE);
            assert_eq!(components.of(a) == components.of(b), expected);
        }
        assert!(
            graph
                .edges()
                .all(|(from, to)| components.of(to) <= components.of(from))
        );
    }
}

#[test]
fn a_loop_is_what_reaches_a_back_edge_without_passing_the_header() {
    let mut irreducible_graphs = 0;
    for graph in random_graphs() {
        let (tree, forest) = (dominators_of(&graph), loops_of(&graph));
        let in_loop = |header: u32, node: u32| {
            let mut latches = graph
                .edges()
                .filter(|&(from, to)| to == header && tree.dominates(header, from));
            tree.is_reachable(node)
                && latches.any(|(latch, _)| node == header || reaches(&graph, node, latch, header))
        };
        for (header, node) in pairs(&graph) {
            let number = forest.loops.iter().position(|data| data.header == header);
            let found = number.is_some_and(|number| forest.contains(number as u32, node));
            assert_eq!(
                found,
                in_loop(header, node),
                "{node} under {header} in {graph:?}"
            );
        }

        let forward = Graph::from_edges(
            graph.len(),
            graph
                .edges()
                .filter(|&(from, to)| tree.is_reachable(from) && !tree.dominates(to, from)),
        );
        let repeats = |node: u32| {
            forward
                .of(node)
                .iter()
                .any(|&next| reaches(&forward, next, node, NONE))
        };
        let nodes = 0..graph.len() as u32;
        for node in nodes.clone() {
            let mut headers = nodes.clone().filter(|&header| in_loop(header, node));
            let depth = forest
                .innermost(node)
                .map_or(0, |number| forest.loops[number as usize].depth);
            assert_eq!(depth as usize, headers.clone().count());
            assert_eq!(
                forest.is_irreducible(node),
                repeats(node) || headers.any(repeats)
            );
        }
        irreducible_graphs += usize::from(nodes.clone().any(repeats));
    }
    assert!(irreducible_graphs > 100);
}

/// Quadratic time or recursion would not get through these.
#[test]
fn deep_and_wide_shapes() {
    const LEN: u32 = 100_000;
    let chain = |extra: fn(u32) -> u32| {
        let edges = (0..LEN - 1).flat_map(move |node| [(node, node + 1), (node, extra(node))]);
        Graph::from_edges(LEN as usize, edges)
    };

    let nested = chain(|node| {
        if node < LEN / 2 {
            node + 1
        } else {
            LEN - 1 - node
        }
    });
    assert_eq!(loops_of(&nested).loops.last().unwrap().depth, LEN / 2 - 1);

    let all_leave = chain(|_| LEN - 1);
    assert_eq!(dominators_of(&all_leave).parent(LEN - 1), Some(0));
    assert_eq!(post_dominators(&all_leave).parent(0), Some(LEN - 1));

    // A chain that ends in a fan, each of whose nodes the root also reaches.
    let half = LEN / 2;
    let spine = (0..half).map(|node| (node, node + 1));
    let fan = (half + 1..LEN).flat_map(|node| [(half, node), (0, node)]);
    assert_eq!(
        dominators_of(&Graph::from_edges(LEN as usize, spine.chain(fan))).parent(LEN - 1),
        Some(0)
    );
}
