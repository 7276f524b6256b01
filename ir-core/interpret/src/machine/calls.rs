//! Entering and leaving functions.

use passmill_ir::Symbol;
use passmill_ir::schema::{Access, Effects, MemoryEffects};

use super::{Event, Frame, Machine, Manner, ObjectKind, Scalars};
use crate::program::{Call, Callee, Conduct, Kind, Leaf, Op, Param, Promise, Signature, Target};
use crate::stop::{Result, Stop};
use crate::value::{Scalar, State};
use crate::world::{Place, Wanted, key_of};

const MOST_FRAMES: usize = 4096;
const MOST_REGISTERS: usize = 1 << 21;

/// What names an unknown function on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity<'a> {
    Named(&'a [u8]),
    Assembly(&'a [u8]),
    /// What a generated pointer points to.
    Address(u128),
}

/// A call of a function whose body does not run.
pub(crate) struct UnknownCall<'a> {
    pub(crate) identity: Identity<'a>,
    pub(crate) call: &'a Call,
    /// What its declaration says, or else what the call says.
    pub(crate) declared: &'a Signature,
    pub(crate) arguments: Scalars,
}

impl<'a> UnknownCall<'a> {
    pub(crate) fn signatures(&self) -> [&'a Signature; 2] {
        [&self.call.signature, self.declared]
    }

    pub(crate) fn effects(&self) -> Effects {
        self.call.signature.effects | self.declared.effects
    }

    pub(crate) fn memory(&self) -> MemoryEffects {
        self.call
            .signature
            .memory
            .intersection(self.declared.memory)
    }

    /// What is promised of the result.
    pub(crate) fn promises(&self) -> impl Iterator<Item = &'a Promise> + use<'a> {
        let stated = self.signatures().map(|it| it.result.promise.as_deref());
        stated
            .into_iter()
            .chain([self.call.promise.as_deref()])
            .flatten()
    }

    /// The argument that is also the result.
    pub(crate) fn returned(&self) -> Option<&[Scalar]> {
        let is_returned = |position| {
            let mut params = self
                .signatures()
                .into_iter()
                .filter_map(|it| it.params.get(position));
            params.any(|param: &Param| param.is_returned)
        };
        let mut arguments = self.call.signature.split(&self.arguments).enumerate();
        arguments
            .find(|(position, _)| is_returned(*position))
            .map(|(_, (_, values))| values)
    }
}

impl<'a> Machine<'a> {
    /// Begins a run. A variadic function finds its further arguments at `rest`.
    pub(crate) fn start(
        &mut self,
        function: Symbol,
        mut arguments: Scalars,
        rest: Option<Scalar>,
    ) -> Result {
        let signature = &self.program.callee(function)?.signature;
        self.entry = Some(function);
        self.keep_arguments(signature, &mut arguments)?;
        self.enter(function, signature, signature, &arguments)?;
        self.frame.rest = rest;
        Ok(())
    }

    fn keep_arguments(&mut self, signature: &Signature, mut values: &mut [Scalar]) -> Result {
        for param in &signature.params {
            let own;
            (own, values) = values.split_at_mut(param.shape.leaves.len());
            self.keep(param.promise.as_deref(), &param.shape, own)?;
        }
        Ok(())
    }

    pub(super) fn call(&mut self, call: &'a Call) -> Result<Option<Event<'a>>> {
        let mut arguments = self.get_all(&call.arguments)?;
        self.keep_arguments(&call.signature, &mut arguments)?;
        let unknown = |identity, arguments| UnknownCall {
            identity,
            call,
            declared: &call.signature,
            arguments,
        };
        let writes = call.signature.memory.anywhere().contains(Access::WRITE);
        let function = match &call.target {
            &Target::Direct(function) => function,
            Target::Assembly(text) => {
                return self.call_unknown(unknown(Identity::Assembly(text), arguments), !writes);
            }
            &Target::Indirect(pointer) => {
                let pointer = self.get(pointer)?;
                match self.function_at(pointer)? {
                    Some(function) => function,
                    None if writes => {
                        let identity = Identity::Address(pointer.bits);
                        return self.call_unknown(unknown(identity, arguments), false);
                    }
                    None => return Err(Stop::Unmodelled("an indirect call that writes nothing")),
                }
            }
        };
        let Callee {
            signature,
            builtin,
            conduct,
        } = self.program.callee(function)?;
        if !signature.takes(&call.signature)
            || signature.result.shape.leaves != call.signature.result.shape.leaves
        {
            return Err(Stop::Unmodelled(
                "a call with another signature than its callee's",
            ));
        }
        if signature.convention != call.signature.convention
            && !self.program.tables.is_declaration(function)
        {
            return Err(Stop::Undefined(
                "calls a function with another calling convention",
            ));
        }
        self.keep_arguments(signature, &mut arguments)?;
        match (*builtin, *conduct) {
            (Some(builtin), _) => self.call_builtin(builtin, call, signature, &arguments),
            (_, Conduct::Unmodelled(what)) => Err(Stop::Unmodelled(what)),
            // Recursion may become a loop, so a function is never unknown to itself.
            (_, conduct) if conduct == Conduct::Runs || self.entry == Some(function) => self
                .enter(function, signature, &call.signature, &arguments)
                .map(|()| None),
            (_, conduct) => {
                let name = self.program.tables.symbol_name_bytes(function);
                let call = UnknownCall {
                    declared: signature,
                    ..unknown(Identity::Named(name), arguments)
                };
                self.call_unknown(call, conduct == Conduct::Pure)
            }
        }
    }

    /// The function at an address. Any generated pointer may be to one that has no name.
    fn function_at(&mut self, pointer: Scalar) -> Result<Option<Symbol>> {
        self.trace.culprit = pointer.origin;
        let address = pointer.definite("calls poison or `undef`")?;
        match self.object(self.provenance_of(pointer)) {
            Some(object) if object.kind == ObjectKind::Input => Ok(None),
            Some(it)
                if it.kind == ObjectKind::Function
                    && address == it.base.into()
                    && it.symbol.is_some() =>
            {
                Ok(it.symbol)
            }
            _ => Err(Stop::Undefined("calls what is no function")),
        }
    }

    fn call_unknown(&mut self, call: UnknownCall<'a>, is_pure: bool) -> Result<Option<Event<'a>>> {
        if call.signatures().iter().any(|it| it.returns_twice) {
            return Err(Stop::Unmodelled("a function that returns twice"));
        }
        self.spend(16)?;
        if is_pure && !call.effects().contains(Effects::NO_RETURN) {
            let result = self.pure_result(&call)?;
            return self.finish_call(result, call.declared).map(|()| None);
        }
        self.check_limits(call.memory())?;
        Ok(Some(Event::Call(Box::new(call))))
    }

    /// Calls of a function that writes nothing may be moved, merged and dropped. So each side asks
    /// for the result by the arguments, and no call is an event.
    fn pure_result(&mut self, call: &UnknownCall<'a>) -> Result<Scalars> {
        let leaves = &call.call.signature.result.shape.leaves;
        if let Some(returned) = call.returned() {
            return Ok(returned.into());
        }
        let mut key = key_of(call.identity);
        for (position, (param, values)) in call.call.signature.split(&call.arguments).enumerate() {
            let declared = call.declared.params.get(position).unwrap_or(param);
            // A pointer to a copy may stand for one to the original.
            let may_be_copy = [param, declared]
                .iter()
                .any(|it| it.copied.is_some() || it.is_noalias);
            for (&value, leaf) in values.iter().zip(&param.shape.leaves) {
                let provenance = self.provenance_of(value);
                let is_own = leaf.is_pointer
                    && (provenance.is_own()
                        || self
                            .object(provenance)
                            .is_some_and(|it| it.kind.is_read_only()));
                let is_open = !value.is_definite() || (self.floats(value) && !is_own);
                if is_open && (self.is_before || self.has_unknowns) {
                    return Ok(leaves.iter().map(|_| Scalar::POISON).collect());
                }
                key = key_of((key, if may_be_copy || is_own { 1 } else { value.bits }));
            }
        }
        // A compiler knows limits of a GPU's numbers that no attribute states.
        let small = Promise {
            ranges: vec![[1, 3]],
            ..Promise::default()
        };
        let is_intrinsic =
            matches!(call.identity, Identity::Named(name) if name.starts_with(b"llvm."));
        let promises: Vec<&Promise> = is_intrinsic
            .then_some(&small)
            .into_iter()
            .chain(call.promises().map(|it| it as &Promise))
            .collect();
        let mut world = self.world.borrow_mut();
        let choose = |(position, &leaf): (usize, &Leaf)| {
            let wanted = Wanted {
                leaf,
                promises: &promises,
                unique: None,
            };
            let place = || Place::Result(format!("a call of {}", call.identity));
            world.choose(key_of((key, position)), wanted, place)
        };
        leaves.iter().enumerate().map(choose).collect()
    }

    fn enter(
        &mut self,
        function: Symbol,
        signature: &'a Signature,
        site: &'a Signature,
        arguments: &[Scalar],
    ) -> Result {
        let code = self.program.code(function)?;
        let (base, first_object) = (self.registers.len(), self.own.len());
        if self.callers.len() >= MOST_FRAMES || base >= MOST_REGISTERS {
            return Err(Stop::Budget);
        }
        self.spend(u64::from(code.registers / 32))?;
        self.registers
            .resize(base + code.registers as usize, Scalar::POISON);
        let visits = &mut self.trace.visits;
        let visits = *self.trace.visits_of.entry(function).or_insert_with(|| {
            visits.push(vec![0; code.starts.len()]);
            visits.len() - 1
        });
        self.activations += 1;
        let frame = Frame {
            code,
            signature: Some(signature),
            next: 0,
            base,
            first_object,
            visits,
            activation: self.activations,
            rest: None,
            leases: Default::default(),
            has_limit: false,
        };
        self.callers.push(std::mem::replace(&mut self.frame, frame));

        let mut register = base;
        for ((param, values), given) in signature.split(arguments).zip(&site.params) {
            self.registers[register..][..values.len()].copy_from_slice(values);
            if let [leaf] = param.shape.leaves[..]
                && leaf.is_pointer
            {
                self.registers[register] = match param.copied.or(given.copied) {
                    Some((size, align)) => self.copy_argument(values[0], size, align)?,
                    None => self.lease([param, given], values[0])?,
                };
            }
            register += values.len();
        }
        if signature.is_variadic {
            let given = site.params[signature.params.len()..].iter();
            self.frame.rest = self.lay_out_rest(given, &arguments[register - base..])?;
        }
        self.limit([signature, site], arguments);
        self.enter_block(
            code.entry
                .ok_or(Stop::Unmodelled("a function without a block"))?,
        );
        Ok(())
    }

    fn copy_argument(&mut self, pointer: Scalar, size: u32, align: u32) -> Result<Scalar> {
        let from = self.reach(pointer, size.into(), Manner::plain(false))?;
        let copy = self.stack_slot(size.into(), align)?;
        let to = self.find(copy, size.into())?;
        self.copy(to, from, size).map(|()| copy)
    }

    /// Puts each further argument in eight bytes, if each fits.
    fn lay_out_rest<'p>(
        &mut self,
        params: impl Iterator<Item = &'p Param>,
        values: &[Scalar],
    ) -> Result<Option<Scalar>> {
        let leaf = |param: &Param| match param.shape.leaves[..] {
            [leaf] if leaf.len() <= 8 && param.copied.is_none() => Some(leaf),
            _ => None,
        };
        let Some(leaves) = params.map(leaf).collect::<Option<Vec<Leaf>>>() else {
            return Ok(None);
        };
        let area = self.stack_slot(8 * leaves.len() as u128, 16)?;
        let start = self.find(area, 0)?;
        for (position, (leaf, &value)) in (0..).zip(leaves.into_iter().zip(values)) {
            self.write(start.plus(8 * position), leaf, value)?;
        }
        Ok(Some(area))
    }

    pub(super) fn leave(&mut self, mut values: Scalars) -> Result<Option<Event<'a>>> {
        let Some(signature) = self.frame.signature else {
            return Ok(Some(Event::Return(values)));
        };
        if signature.effects.contains(Effects::NO_RETURN) {
            return Err(Stop::Undefined("returns from a `noreturn` function"));
        }
        self.keep(
            signature.result.promise.as_deref(),
            &signature.result.shape,
            &mut values,
        )?;
        self.pop_frame(|param| param.is_dead_on_return);
        match self.callers.is_empty() {
            true => Ok(Some(Event::Return(values))),
            false => self.finish_call(values, signature).map(|()| None),
        }
    }

    /// Ends the running function. `dies` picks the parameters whose memory nobody may then read.
    pub(super) fn pop_frame(&mut self, dies: impl Fn(&Param) -> bool) {
        let Some(caller) = self.callers.pop() else {
            return;
        };
        let frame = std::mem::replace(&mut self.frame, caller);
        if let Some(signature) = frame.signature.filter(|_| self.is_before) {
            let params = signature.split(&self.registers[frame.base..]);
            let dead = params
                .filter(|(param, _)| dies(param))
                .flat_map(|(_, values)| values);
            let dead: Scalars = dead.copied().collect();
            dead.into_iter().for_each(|it| self.forget(it.provenance));
        }
        for lease in frame.leases {
            self.object(lease).and_then(|object| object.leases.pop());
        }
        if frame.has_limit {
            self.limits.pop();
        }
        self.registers.truncate(frame.base);
        for object in &mut self.own[frame.first_object..] {
            if object.kind == ObjectKind::Stack {
                self.bytes_held -= std::mem::take(&mut object.bytes).len();
                object.is_live = false;
            }
        }
        // Addresses are not used again, so a pointer that is left fits no later object.
        let kept = self.own[frame.first_object..]
            .iter()
            .rposition(|it| it.kind != ObjectKind::Stack);
        self.own
            .truncate(frame.first_object + kept.map_or(0, |last| last + 1));
    }

    /// The call that the running function waits for.
    pub(super) fn pending_call(frame: &Frame<'a>) -> Option<(&'a Op, &'a Call)> {
        let op = frame.code.ops.get(frame.next.checked_sub(1)?)?;
        match &op.kind {
            Kind::Call(call) => Some((op, call)),
            _ => None,
        }
    }

    /// Gives the pending call its result.
    pub(crate) fn finish_call(&mut self, mut values: Scalars, callee: &Signature) -> Result {
        let Some((op, call)) = Self::pending_call(&self.frame) else {
            return Ok(());
        };
        let site = &*call.signature;
        if (site.effects | callee.effects).contains(Effects::NO_RETURN) {
            return Err(Stop::Undefined("returns from a `noreturn` function"));
        }
        let any = |leaf: &Leaf| self.arbitrary(leaf.width(), State::Plain);
        values.extend(site.result.shape.leaves.iter().skip(values.len()).map(any));
        for promise in [&callee.result.promise, &site.result.promise, &call.promise] {
            self.keep(promise.as_deref(), &site.result.shape, &mut values)?;
        }
        self.set_all(op.result, &values);
        match &call.edges {
            Some([normal, _]) => self.follow(normal),
            None => Ok(()),
        }
    }
}

impl std::fmt::Display for Identity<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Named(name) => write!(formatter, "@{}", String::from_utf8_lossy(name)),
            Self::Assembly(text) => write!(formatter, "asm {:?}", String::from_utf8_lossy(text)),
            Self::Address(address) => write!(formatter, "the function at {address:#x}"),
        }
    }
}
