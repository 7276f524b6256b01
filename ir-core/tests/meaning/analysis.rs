//! The analyses on real bodies. Their algorithms are tested on random graphs beside the code.

use passmill_ir::Block;
use passmill_ir::analysis::{Cfg, DominatorTree, Loops, PostDominatorTree};

use crate::{body, parse};

#[test]
fn nested_loops_beside_an_irreducible_cycle() {
    let module = parse(
        "define void @f(i1 %c) {
        entry: br label %outer
        outer: br label %inner
        inner: br i1 %c, label %inner, label %latch
        latch: br i1 %c, label %outer, label %fork
        fork:  br i1 %c, label %left, label %right
        left:  br label %right
        right: br i1 %c, label %left, label %exit
        dead:  br label %dead
        exit:  ret void
        }",
    );
    let body = body(&module);
    let blocks: Vec<Block> = body.blocks().collect();
    let [entry, outer, inner, latch, fork, left, right, dead, exit] = blocks[..] else {
        panic!()
    };
    let cfg = Cfg::new(body);
    assert_eq!(
        cfg.reverse_post_order(),
        [entry, outer, inner, latch, fork, left, right, exit]
    );

    let dominators = DominatorTree::new(&cfg);
    assert_eq!(dominators.children(fork), [left, right]);
    assert_eq!(dominators.common_dominator(exit, left), Some(fork));
    assert!(dominators.dominates(exit, dead) && !dominators.dominates(dead, exit));

    let post_dominators = PostDominatorTree::new(&cfg);
    assert_eq!(
        [fork, exit, dead].map(|block| post_dominators.immediate_post_dominator(block)),
        [Some(right), None, None]
    );

    let loops = Loops::new(&cfg, &dominators);
    let [around, inside] = loops.all().collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!(loops.blocks(around), [outer, latch, inner]);
    assert!(loops.children(None).eq([around]) && loops.children(Some(around)).eq([inside]));
    assert_eq!(
        (
            loops.header(inside),
            loops.depth(inside),
            loops.parent(inside)
        ),
        (inner, 2, Some(around))
    );
    assert!(
        blocks
            .into_iter()
            .filter(|&block| loops.is_in_irreducible_cycle(block))
            .eq([left, right])
    );
}
