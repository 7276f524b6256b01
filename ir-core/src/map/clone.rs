//! Copying instructions, blocks and functions.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constants::map_constant_operand;
use super::debug::{self, Move};
use super::{ConstMap, MapError};
use crate::{
    Arg, Attachment, AttrData, AttrKind, Block, Body, Const, ConstKind, InsertPoint, Inst,
    InstData, MdNode, Module, Str, Symbol, Tables, Type, Value,
};

/// Values of the original, each with the value of the same type that the copy uses instead.
pub type ValueMap = FxHashMap<Value, Value>;

/// Values of the original, each with its copy, in the order of the code.
type Copies = Vec<(Value, Value)>;

/// What to copy, and where the copies go. No original may be listed twice.
#[derive(Clone, Copy, Debug)]
pub enum Code<'a> {
    /// Instructions, to a place in a block.
    Insts(&'a [Inst], InsertPoint),
    /// Blocks with all that is in them, in front of a block or else to the end.
    Blocks(&'a [Block], Option<Block>),
}

/// Copies code within its function, and returns each original with its copy.
///
/// The copies use each other, and else the replacements in `map`, instead of the originals. A
/// copied loop gets its own `!llvm.loop` id. Phis outside the copies are not updated.
pub fn clone_within(tables: &Tables, body: &mut Body, code: Code<'_>, map: &ValueMap) -> Copies {
    let mut snapshot = Snapshot::take(tables, body, code);
    let fresh = |id| (id, debug::fresh_loop_id(tables, id));
    snapshot.map_nodes(&snapshot.loop_ids(tables).into_iter().map(fresh).collect());
    snapshot.paste(tables, body, code, map)
}

/// Copies code of the function `from` into the function `to`, which must both have a body.
///
/// It is like [`clone_within`], and moves the debug information to the subprogram of `to`, which
/// gets a copy of that of `from` if it has none.
///
/// # Errors
///
/// If the code uses a value of `from` that is neither copied nor in `map`. Nothing has changed then.
pub fn clone_across(
    module: &mut Module,
    from: Symbol,
    to: Symbol,
    code: Code<'_>,
    map: &ValueMap,
) -> Result<Copies, MapError> {
    let no_body = |function| MapError::new("the function has no body").at_symbol(function);
    let Module { tables, bodies, .. } = module;
    bodies.get(to).ok_or_else(|| no_body(to))?;
    let source = bodies.get(from).ok_or_else(|| no_body(from))?;
    let mut snapshot = Snapshot::take(tables, source, code);
    if from != to {
        snapshot.check_closed(source, map)?;
    }
    let body = bodies.get_mut(to).ok_or_else(|| no_body(to))?;
    if from == to {
        return Ok(clone_within(tables, body, code, map));
    }

    let had_subprogram = debug::subprogram_of(tables, to).is_some();
    let nodes = snapshot.move_nodes(tables, debug::subprogram_of(tables, to));
    if let Some(old) = debug::subprogram_of(tables, from).filter(|_| !had_subprogram) {
        let (kind, node) = (Str::DBG, nodes[&old]);
        tables
            .symbol_mut(to)
            .attachments
            .insert(0, Attachment { kind, node });
    }
    let copies = snapshot.paste(tables, body, code, map);

    // In a function with debug information, a call that can be inlined must have a location.
    if let Some(subprogram) = debug::subprogram_of(tables, to) {
        let insts: Vec<Inst> = match had_subprogram {
            true => copies
                .iter()
                .filter_map(|(_, copy)| copy.as_inst())
                .collect(),
            false => body.insts().collect(),
        };
        for inst in insts {
            if body.opcode(inst).is_call() && body.inst(inst).debug_loc.is_none() {
                body.inst_mut(inst).debug_loc = Some(debug::line_zero(tables, subprogram));
            }
        }
    }
    Ok(copies)
}

/// Adds a copy of a function, and returns it with the copy of each parameter, block and
/// instruction. A name that is taken gets a suffix.
///
/// The copy has its own subprogram, scopes, variables and loop ids, and is in no comdat. A
/// parameter that `map` replaces is left out of its signature. Calls of the original stay so.
///
/// # Errors
///
/// If `function` is no function, or a replacement is local to a function.
pub fn clone_function(
    module: &mut Module,
    function: Symbol,
    name: &[u8],
    map: &ValueMap,
) -> Result<(Symbol, Copies), MapError> {
    let fault = |message| MapError::new(message).at_symbol(function);
    let Module { tables, bodies, .. } = &mut *module;
    let mut data = tables.symbol(function).clone();
    let signature = data
        .function()
        .and(tables.signature(data.value_type))
        .cloned();
    let signature = signature.ok_or_else(|| fault("only a function can be cloned"))?;
    if map.values().any(|replacement| replacement.is_local()) {
        return Err(fault(
            "in a new function, only a constant can replace a value",
        ));
    }

    let args = (0..signature.params.len()).map(Arg::new);
    let kept: Vec<_> = args.filter(|&arg| !map.contains_key(&arg.into())).collect();
    let params: Vec<_> = kept
        .iter()
        .map(|arg| signature.params[arg.index()])
        .collect();
    data.value_type = tables.function_type(signature.result, &params, signature.variadic);
    (data.comdat, data.offset) = (None, None);
    let mut constants = constants_of(map);
    for constant in data.constants_mut() {
        *constant = constants.map(tables, *constant);
    }
    if let Some(header) = data.function_mut() {
        header.is_implicit = false;
        if kept.len() < signature.params.len() {
            let mut attrs = tables.attr_list(header.attrs).clone();
            let of_param = |arg: &Arg| attrs.params.get(arg.index()).copied().unwrap_or_default();
            attrs.params = kept.iter().map(of_param).collect();
            // It names parameters by position.
            let is_alloc_size = |attr: &AttrData| attr.kind() == Some(AttrKind::AllocSize);
            attrs.function = tables.filter_attrs(attrs.function, |attr| !is_alloc_size(attr));
            header.attrs = tables.intern_attr_list(attrs);
        }
    }
    let copy = tables.add_symbol(Some(tables.intern(name)), data);

    let mut body = Body::new(copy, &params);
    let mut copies: Copies = (kept.iter().zip(body.args()))
        .map(|(&old, new)| (old.into(), new.into()))
        .collect();
    let Some(source) = bodies
        .get(function)
        .filter(|source| source.entry_block().is_some())
    else {
        return Ok((copy, copies));
    };
    for &(old, new) in &copies {
        body.set_name(new, source.name(old));
    }
    let blocks: Vec<Block> = source.blocks().collect();
    let code = Code::Blocks(&blocks, None);
    let mut snapshot = Snapshot::take(tables, source, code);
    let nodes = snapshot.move_nodes(tables, None);
    for attachment in &mut tables.symbol_mut(copy).attachments {
        attachment.node = *nodes.get(&attachment.node).unwrap_or(&attachment.node);
    }
    let mut map = map.clone();
    map.extend(copies.iter().copied());
    copies.extend(snapshot.paste(tables, &mut body, code, &map));
    module.set_body(copy, body);
    Ok((copy, copies))
}

/// The replacements that can also be made inside a constant.
fn constants_of(map: &ValueMap) -> ConstMap {
    let mut constants = ConstMap::new();
    for (from, to) in map {
        if let Some((from, to)) = from.as_const().zip(to.as_const()) {
            constants.insert(from, to);
        }
    }
    constants
}

/// Code that is taken out of its body, so that it can be pasted into the same one.
pub(super) struct Snapshot {
    function: Symbol,
    /// Each block, with its name and its positions in `insts`.
    blocks: Vec<(Block, Box<[u8]>, Range<usize>)>,
    insts: Vec<Original>,
    /// The metadata wrappers that `insts` use.
    wrappers: FxHashMap<Value, Wrapper>,
}

struct Original {
    inst: Inst,
    data: InstData,
    name: Box<[u8]>,
    operands: SmallVec<[Value; 4]>,
    attachments: SmallVec<[Attachment; 2]>,
}

struct Wrapper {
    data: InstData,
    values: SmallVec<[(Value, Type); 1]>,
}

impl Original {
    fn take(body: &Body, inst: Inst) -> Self {
        Self {
            inst,
            data: *body.inst(inst),
            name: body.name(inst).into(),
            operands: body.operands(inst).into(),
            attachments: body.attachments(inst).into(),
        }
    }
}

impl Snapshot {
    pub(super) fn take(tables: &Tables, body: &Body, code: Code<'_>) -> Self {
        let (mut blocks, mut insts) = (Vec::new(), Vec::new());
        let take = |inst| Original::take(body, inst);
        match code {
            Code::Insts(originals, _) => insts.extend(originals.iter().copied().map(take)),
            Code::Blocks(originals, _) => {
                for &block in originals {
                    let start = insts.len();
                    insts.extend(body.block_insts(block).map(take));
                    blocks.push((block, body.name(block).into(), start..insts.len()));
                }
            }
        }
        let operands = insts.iter().flat_map(|original| &original.operands);
        let wrappers = operands.filter_map(|&operand| body.as_metadata_wrapper(operand));
        let take_wrapper = |wrapper: Inst| {
            let typed = |&value: &Value| (value, body.value_type(tables, value));
            let values = body.operands(wrapper).iter().map(typed).collect();
            (
                wrapper.into(),
                Wrapper {
                    data: *body.inst(wrapper),
                    values,
                },
            )
        };
        Self {
            function: body.function(),
            wrappers: wrappers.map(take_wrapper).collect(),
            blocks,
            insts,
        }
    }

    /// Refuses code that needs a value which another function will not have.
    fn check_closed(&self, body: &Body, map: &ValueMap) -> Result<(), MapError> {
        let blocks = self.blocks.iter().map(|&(block, ..)| Value::from(block));
        let insts = self.insts.iter().map(|original| original.inst.into());
        let copied: rustc_hash::FxHashSet<Value> = blocks.chain(insts).collect();
        let is_missing = |operand: &Value| {
            operand.is_local()
                && !(copied.contains(operand)
                    || map.contains_key(operand)
                    || self.wrappers.contains_key(operand))
        };
        for original in &self.insts {
            if let Some(position) = original.operands.iter().position(is_missing) {
                let message = format!(
                    "operand {position} is neither copied nor replaced, so another function cannot use it"
                );
                return Err(MapError::new(message).at_inst(body, original.inst));
            }
        }
        Ok(())
    }

    fn loop_ids(&self, tables: &Tables) -> Vec<MdNode> {
        let kind = tables.find_str("llvm.loop");
        let attachments = self.insts.iter().flat_map(|original| &original.attachments);
        let ids = attachments.filter(|attachment| Some(attachment.kind) == kind);
        ids.map(|attachment| attachment.node).collect()
    }

    /// Gives the code the metadata that it needs in the subprogram `to`, or in a new one.
    fn move_nodes(&mut self, tables: &mut Tables, to: Option<MdNode>) -> FxHashMap<MdNode, MdNode> {
        let mut roots = Vec::new();
        self.for_each_node(|node| roots.push(*node));
        let (from, loop_ids) = (
            debug::subprogram_of(tables, self.function),
            self.loop_ids(tables),
        );
        let nodes = Move {
            from,
            to,
            roots,
            loop_ids,
        }
        .run(tables);
        self.map_nodes(&nodes);
        nodes
    }

    fn map_nodes(&mut self, nodes: &FxHashMap<MdNode, MdNode>) {
        self.for_each_node(|node| *node = *nodes.get(node).unwrap_or(node));
    }

    fn for_each_node(&mut self, mut visit: impl FnMut(&mut MdNode)) {
        for original in &mut self.insts {
            original.data.debug_loc.iter_mut().for_each(&mut visit);
            (original.attachments.iter_mut()).for_each(|attachment| visit(&mut attachment.node));
            for operand in &mut original.operands {
                if let Some(mut node) = operand.as_md_node() {
                    visit(&mut node);
                    *operand = node.into();
                }
            }
        }
    }

    pub(super) fn paste(
        &self,
        tables: &Tables,
        body: &mut Body,
        code: Code<'_>,
        map: &ValueMap,
    ) -> Copies {
        let copies = self.place(body, code);
        let mut mapper = Operands {
            tables,
            functions: (self.function, body.function()),
            copies: copies.iter().copied().collect(),
            constants: constants_of(map),
            map,
        };
        let insts = copies.iter().filter_map(|(_, copy)| copy.as_inst());
        for (original, inst) in self.insts.iter().zip(insts) {
            for (position, &operand) in original.operands.iter().enumerate() {
                let operand = match self.wrappers.get(&operand) {
                    Some(wrapper) => {
                        let values = wrapper
                            .values
                            .iter()
                            .map(|&(value, ty)| mapper.map_debug(value, ty));
                        body.create_inst(wrapper.data, &values.collect::<Vec<_>>())
                            .into()
                    }
                    None => mapper.map(operand).unwrap_or(operand),
                };
                body.set_operand(inst, position, operand);
            }
        }
        copies
    }

    /// Makes the copies, with a stand-in for every operand: some are of copies that come later.
    fn place(&self, body: &mut Body, code: Code<'_>) -> Copies {
        let mut copies = Copies::with_capacity(self.blocks.len() + self.insts.len());
        let add = |body: &mut Body, copies: &mut Copies, originals: &[Original], mut point| {
            for original in originals {
                let stand_ins: SmallVec<[Value; 8]> =
                    smallvec::smallvec![Const::NONE.into(); original.operands.len()];
                let inst = body.create_inst(original.data, &stand_ins);
                body.insert_inst(inst, point);
                body.set_name(inst, &original.name);
                body.set_attachments(inst, &original.attachments);
                copies.push((original.inst.into(), inst.into()));
                point = InsertPoint::After(inst);
            }
        };
        match code {
            Code::Insts(_, point) => add(body, &mut copies, &self.insts, point),
            Code::Blocks(_, before) => {
                for (original, name, insts) in &self.blocks {
                    let block = body.create_block();
                    body.insert_block(block, before);
                    body.set_name(block, name);
                    copies.push(((*original).into(), block.into()));
                    add(
                        body,
                        &mut copies,
                        &self.insts[insts.clone()],
                        InsertPoint::End(block),
                    );
                }
            }
        }
        copies
    }
}

/// What the operands of copies become.
struct Operands<'a> {
    tables: &'a Tables,
    /// The function of the originals, and that of the copies.
    functions: (Symbol, Symbol),
    copies: ValueMap,
    map: &'a ValueMap,
    constants: ConstMap,
}

impl Operands<'_> {
    /// What stands for a value. A local one that is neither copied nor replaced has nothing.
    fn map(&mut self, value: Value) -> Option<Value> {
        let known = self
            .copies
            .get(&value)
            .or_else(|| self.map.get(&value))
            .copied();
        if known.is_some() || value.is_local() {
            return known;
        }
        let (tables, (from, to)) = (self.tables, self.functions);
        let address_of_copy = |constant: Const| match *tables.const_kind(constant) {
            ConstKind::BlockAddress { function, block } if function == from => {
                let block = self.copies.get(&block.into())?.as_block()?;
                let kind = ConstKind::BlockAddress {
                    function: to,
                    block,
                };
                Some(tables.intern_const(tables.const_type(constant), kind))
            }
            _ => None,
        };
        Some(map_constant_operand(value, |constant| {
            self.constants.map_with(tables, constant, address_of_copy)
        }))
    }

    /// Like `map`, for a value that only describes a variable, and can be said to be unavailable.
    fn map_debug(&mut self, value: Value, ty: Type) -> Value {
        let (from, to) = self.functions;
        self.map(value).unwrap_or_else(|| match from == to {
            true => value,
            false => self.tables.const_undef(ty).into(),
        })
    }
}
