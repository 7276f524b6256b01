//! One side of a run: its registers and its memory.
//!
//! A machine runs until it does something that the outside can see, which is an [`Event`]. It has
//! its own stack of frames, so deep recursion costs only budget.

mod access;
mod addresses;
mod arithmetic;
mod calls;
mod constants;
mod endless;
mod floats;
mod intrinsics;
mod library;
mod memory;
mod printing;
mod promises;
mod steps;
mod unwinding;
mod wide;

use std::cell::RefCell;

use passmill_ir::{Block, Const, Inst, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use access::Manner;
pub(crate) use calls::{Identity, UnknownCall};
pub(crate) use memory::{ObjectKind, Spot, hull};

use crate::program::{Code, Histories, Op, Operand, Pooled, Program, Side, Signature};
use crate::stop::{Result, Stop};
use crate::value::{GARBAGE, Origin, Provenance, Scalar, State};
use crate::world::{FIRST_OWN_ADDRESS, World};
use memory::Object;
use passmill_ir::fold::Word;
use promises::Limit;

/// The scalars of one value, or of a few.
pub(crate) type Scalars = SmallVec<[Scalar; 4]>;

/// What a machine does that the outside can see.
pub(crate) enum Event<'a> {
    /// The machine goes on once it has been given the call's result, or an exception.
    Call(Box<UnknownCall<'a>>),
    /// It writes to a stream, or else to standard output.
    Output(Option<Scalar>, Vec<u8>),
    Return(Scalars),
    /// An exception leaves the function.
    Unwind(Scalar),
    Trap,
}

/// A read or write of memory.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// The function that makes it.
    pub function: Symbol,
    /// The instruction that makes it.
    pub inst: Inst,
    /// Which call of a function it is in. Each has a number of its own.
    pub activation: u32,
    /// The first byte. No address is used for two objects in one run.
    pub address: u64,
    /// How many bytes.
    pub size: u64,
    /// Whether it writes.
    pub is_write: bool,
}

/// A branch that depended on a generated choice.
#[derive(Clone, Copy)]
pub(crate) struct Fork<'a> {
    pub(crate) code: &'a Code,
    pub(crate) op: &'a Op,
    pub(crate) value: Scalar,
    pub(crate) clue: Clue,
}

/// How a choice was last tested.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clue {
    /// What was made of it, and what that was compared with.
    pub(crate) compared: [u128; 2],
    /// The bits that an `and` kept of it.
    pub(crate) mask: u128,
}

/// What a run has done, for the search.
#[derive(Default)]
pub(crate) struct Trace<'a> {
    /// The blocks that ran, each once.
    pub(crate) blocks: Vec<(Symbol, Block)>,
    pub(crate) forks: Vec<Fork<'a>>,
    /// The choice on which the last access or operation that could fail depended.
    pub(crate) culprit: Origin,
    /// The address, size and direction of each volatile access that other code can see.
    pub(crate) volatile: Vec<(u128, u32, bool)>,
    /// All accesses, if they are wanted.
    pub(crate) accesses: Option<Vec<Access>>,
    clues: Vec<Clue>,
    /// For each function that ran, how often each block did, up to 255.
    visits: Vec<Vec<u8>>,
    visits_of: FxHashMap<Symbol, usize>,
}

struct Frame<'a> {
    code: &'a Code,
    signature: Option<&'a Signature>,
    /// The position of the next operation.
    next: usize,
    /// Where its registers begin.
    base: usize,
    /// The machine's own objects from this one on were made in it.
    first_object: usize,
    visits: usize,
    activation: u32,
    /// The arguments beyond its parameters, laid out for `va_arg`.
    rest: Option<Scalar>,
    leases: SmallVec<[Provenance; 2]>,
    has_limit: bool,
}

pub(crate) struct Machine<'a> {
    pub(crate) program: &'a Program<'a>,
    world: &'a RefCell<World<'a>>,
    /// Only the side that checks promises has these.
    histories: Option<&'a RefCell<Histories>>,
    is_before: bool,
    is_big_endian: bool,
    /// Poison stands for any value that is not known, so nothing may give it one. See [`endless`].
    has_unknowns: bool,
    /// How many more steps it may take.
    pub(crate) fuel: u64,
    pub(crate) trace: Trace<'a>,
    /// The function that the run began in.
    entry: Option<Symbol>,
    frame: Frame<'a>,
    callers: Vec<Frame<'a>>,
    activations: u32,
    registers: Vec<Scalar>,
    moved: Vec<Scalar>,
    shared: Vec<Object>,
    own: Vec<Object>,
    next_address: u32,
    /// How many bytes its objects hold.
    bytes_held: usize,
    limits: Vec<Limit>,
    constants: FxHashMap<Const, Scalar>,
    symbols: FxHashMap<Symbol, Scalar>,
    /// Each exception so far with its type, and what the next `landingpad` gives.
    thrown: FxHashMap<u128, u32>,
    landing: [Scalar; 2],
}

impl<'a> Machine<'a> {
    pub(crate) fn new(
        program: &'a Program<'a>,
        world: &'a RefCell<World<'a>>,
        histories: Option<&'a RefCell<Histories>>,
        fuel: u64,
    ) -> Self {
        Self {
            program,
            world,
            histories,
            is_before: program.side == Side::Before,
            is_big_endian: program.layout.is_big_endian(),
            has_unknowns: false,
            fuel,
            trace: Trace::default(),
            entry: None,
            frame: Frame {
                code: &program.outside,
                signature: None,
                next: 0,
                base: 0,
                first_object: 0,
                visits: 0,
                activation: 0,
                rest: None,
                leases: SmallVec::new(),
                has_limit: false,
            },
            callers: Vec::new(),
            activations: 0,
            registers: Vec::new(),
            moved: Vec::new(),
            shared: Vec::new(),
            own: Vec::new(),
            next_address: FIRST_OWN_ADDRESS,
            bytes_held: 0,
            limits: Vec::new(),
            constants: FxHashMap::default(),
            symbols: FxHashMap::default(),
            thrown: FxHashMap::default(),
            landing: [Scalar::POISON; 2],
        }
    }

    /// Runs to the next event.
    pub(crate) fn run(&mut self) -> Result<Event<'a>> {
        loop {
            if let Some(event) = self.next_step()? {
                return Ok(event);
            }
        }
    }

    #[inline]
    fn next_step(&mut self) -> Result<Option<Event<'a>>> {
        let op = &self.frame.code.ops[self.frame.next];
        self.frame.next += 1;
        self.spend(1)?;
        self.step(op)
    }

    /// The function and the instruction that the machine is at.
    pub(crate) fn position(&self) -> Option<(Symbol, Inst)> {
        let op = self.frame.code.ops.get(self.frame.next.checked_sub(1)?)?;
        Some((self.frame.code.function?, op.inst))
    }

    #[inline]
    fn spend(&mut self, steps: u64) -> Result {
        self.fuel = self.fuel.saturating_sub(steps);
        match self.fuel {
            0 => Err(Stop::Budget),
            _ => Ok(()),
        }
    }

    /// The first scalar of an operand.
    #[inline]
    fn get(&mut self, operand: Operand) -> Result<Scalar> {
        if !operand.is_pooled {
            return Ok(self.registers[self.frame.base + operand.first as usize]);
        }
        match self.frame.code.pool[operand.first as usize] {
            Pooled::Ready(scalar) => Ok(scalar),
            Pooled::Late(constant) => self.late_constant(constant),
        }
    }

    fn get_all(&mut self, operands: &[Operand]) -> Result<Scalars> {
        let mut scalars = Scalars::new();
        for operand in operands {
            for lane in 0..operand.len {
                scalars.push(self.get(operand.lane(lane))?);
            }
        }
        Ok(scalars)
    }

    #[inline]
    fn set(&mut self, register: Operand, scalar: Scalar) {
        self.registers[self.frame.base + register.first as usize] = scalar;
    }

    fn set_all(&mut self, registers: Operand, scalars: &[Scalar]) {
        let start = self.frame.base + registers.first as usize;
        let registers = &mut self.registers[start..][..registers.len.into()];
        for (register, &scalar) in registers.iter_mut().zip(scalars) {
            *register = scalar;
        }
    }

    /// A value that may be any: `undef`, or one that is fixed but not specified.
    fn arbitrary(&self, width: u32, state: State) -> Scalar {
        match self.is_before {
            true => Scalar::any(width, state),
            false => Scalar::known(GARBAGE.cut(width)),
        }
    }

    /// Whether a value depends on where this side has put one of its own objects, and must not.
    #[inline]
    fn floats(&self, scalar: Scalar) -> bool {
        self.is_before && scalar.provenance.is_own()
    }

    /// The bits of a value that decides what happens next.
    #[inline]
    fn decisive(&mut self, scalar: Scalar, undefined: &'static str) -> Result<u128> {
        self.trace.culprit = scalar.origin;
        match self.floats(scalar) {
            true => Err(Stop::Unmodelled("a use of an unspecified value")),
            false => scalar.definite(undefined),
        }
    }

    fn clue(&mut self, origin: Origin) -> Option<&mut Clue> {
        let (choice, clues) = (origin.choice()?, &mut self.trace.clues);
        if clues.len() <= choice {
            clues.resize(choice + 1, Clue::default());
        }
        Some(&mut clues[choice])
    }
}
