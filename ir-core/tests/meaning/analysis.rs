//! The analyses on real bodies. Their algorithms are tested on random graphs beside the code.

use passmill_ir::analysis::{CallGraph, Cfg, DominatorTree, Loops, PostDominatorTree};
use passmill_ir::{Block, Symbol};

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

#[test]
fn calls_and_escaping_addresses() {
    let module = parse(
        "@llvm.used = appending global [1 x ptr] [ptr @kept]
        @table = global { ptr } { ptr @stored }
        declare void @kept()
        declare void @stored()
        declare void @passed(ptr)
        declare void @mistyped()
        define void @f() {
          call void @g(ptr null)
          call void @kept(), !note !{ptr @kept}
          call void @g(ptr null)
          call void asm \"\", \"\"()
          ret void
        }
        define void @g(ptr %p) {
          call void @f()
          call void @passed(ptr @passed)
          call void @mistyped(i8 0)
          call void %p()
          ret void
        }",
    );
    let tables = &module.tables;
    let graph = CallGraph::new(&module);
    let [f, g, kept] = ["f", "g", "kept"].map(|name| tables.find_symbol(name).unwrap());
    assert_eq!(
        (graph.callees(f), graph.callers(g)),
        (&[g, kept][..], &[f][..])
    );
    let those = |holds: fn(&CallGraph, Symbol) -> bool| {
        let symbols = tables.symbols().filter(|&symbol| holds(&graph, symbol));
        symbols
            .map(|symbol| String::from_utf8_lossy(tables.symbol_name_bytes(symbol)))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        those(CallGraph::is_address_taken),
        ["stored", "passed", "mistyped"]
    );
    assert_eq!(those(CallGraph::has_indirect_call), ["g"]);
    assert_eq!(those(CallGraph::is_recursive), ["f", "g"]);
}
