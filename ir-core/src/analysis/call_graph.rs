//! Who calls whom, and whose address escapes.

use super::graph::{Components, Graph, Node};
use crate::{Body, Const, ConstKind, Module, Symbol, Tables};

impl Node for Symbol {
    fn number(self) -> u32 {
        self.index() as u32
    }

    fn from_number(number: u32) -> Self {
        Self::new(number as usize)
    }
}

/// The direct calls between a module's functions, intrinsics and other declarations included.
///
/// A call through a cast, an alias or an ifunc is indirect. Inline assembly is no call.
#[derive(Clone, Debug)]
pub struct CallGraph {
    callees: Graph<Symbol>,
    callers: Graph<Symbol>,
    components: Components,
    has_indirect_call: Vec<bool>,
    is_address_taken: Vec<bool>,
}

impl CallGraph {
    /// Scans the whole module.
    pub fn new(module: &Module) -> Self {
        let tables = &module.tables;
        let len = tables.symbol_count();
        let mut scan = Scan {
            tables,
            calls: Vec::new(),
            last_caller: vec![None; len],
            has_indirect_call: vec![false; len],
            escaping: Vec::new(),
            escapes: vec![false; tables.const_count()],
            is_address_taken: vec![false; len],
        };
        for symbol in tables.symbols() {
            if !matches!(
                tables.symbol_name_bytes(symbol),
                b"llvm.used" | b"llvm.compiler.used"
            ) {
                tables
                    .symbol(symbol)
                    .constants()
                    .for_each(|constant| scan.escape(constant));
            }
            if let Some(body) = module.bodies.get(symbol) {
                scan.body(body);
            }
        }
        scan.follow_escapes();

        let calls = scan.calls.iter();
        let callees = Graph::from_edges(
            len,
            calls
                .clone()
                .map(|&(caller, callee)| (caller.number(), callee)),
        );
        Self {
            callers: Graph::from_edges(
                len,
                calls.map(|&(caller, callee)| (callee.number(), caller)),
            ),
            components: Components::new(&callees),
            callees,
            has_indirect_call: scan.has_indirect_call,
            is_address_taken: scan.is_address_taken,
        }
    }

    /// The functions that `function` calls directly, each once, in the order of their first calls.
    pub fn callees(&self, function: Symbol) -> &[Symbol] {
        self.callees.of(function.number())
    }

    /// The functions that call `function` directly, each once, in module order.
    pub fn callers(&self, function: Symbol) -> &[Symbol] {
        self.callers.of(function.number())
    }

    /// Whether a function has a call whose callee is not known.
    pub fn has_indirect_call(&self, function: Symbol) -> bool {
        self.has_indirect_call.get(function.index()) == Some(&true)
    }

    /// Whether a symbol is used other than as the callee of a call of its own type. Metadata,
    /// `blockaddress`, `llvm.used` and `llvm.compiler.used` do not count.
    pub fn is_address_taken(&self, symbol: Symbol) -> bool {
        self.is_address_taken.get(symbol.index()) == Some(&true)
    }

    /// Whether a function can reach itself through direct calls.
    pub fn is_recursive(&self, function: Symbol) -> bool {
        let callees = self.callees(function);
        !callees.is_empty()
            && (self.components.is_shared(function.number()) || callees.contains(&function))
    }
}

struct Scan<'a> {
    tables: &'a Tables,
    calls: Vec<(Symbol, Symbol)>,
    last_caller: Vec<Option<Symbol>>,
    has_indirect_call: Vec<bool>,
    /// The constants that escape and whose operands are still to be followed.
    escaping: Vec<Const>,
    escapes: Vec<bool>,
    is_address_taken: Vec<bool>,
}

impl Scan<'_> {
    fn body(&mut self, body: &Body) {
        let (tables, caller) = (self.tables, body.function());
        for inst in body.insts() {
            let mut operands = body.operands(inst);
            if let Some(callee) = body.callee(inst) {
                match callee.as_const().map(|callee| tables.const_kind(callee)) {
                    Some(&ConstKind::Symbol(callee))
                        if tables.symbol(callee).function().is_some() =>
                    {
                        if self.last_caller[callee.index()].replace(caller) != Some(caller) {
                            self.calls.push((caller, callee));
                        }
                        if body.inst(inst).stored_type == Some(tables.symbol(callee).value_type) {
                            operands = &operands[..operands.len() - 1];
                        }
                    }
                    Some(ConstKind::InlineAsm(_)) => {}
                    _ => self.has_indirect_call[caller.index()] = true,
                }
            }
            operands
                .iter()
                .filter_map(|operand| operand.as_const())
                .for_each(|constant| self.escape(constant));
        }
    }

    fn escape(&mut self, constant: Const) {
        if !std::mem::replace(&mut self.escapes[constant.index()], true) {
            self.escaping.push(constant);
        }
    }

    fn follow_escapes(&mut self) {
        while let Some(constant) = self.escaping.pop() {
            match self.tables.const_kind(constant) {
                ConstKind::Symbol(symbol) => self.is_address_taken[symbol.index()] = true,
                kind => kind
                    .operands()
                    .iter()
                    .for_each(|&operand| self.escape(operand)),
            }
        }
    }
}
