//! Makes seeded random calls, with arguments that are plausible, stale or garbage.
//!
//! The first refused call fails a pass, so the host would never verify or write what the others
//! built. Therefore refused calls are added to the file `REFUSED`, and a later run skips them.

use std::collections::HashSet;
use std::ffi::c_void;
use std::io::Write;
use std::{env, fs};

use fastrand::Rng;
use passmill_abi::*;

use super::{bytes, tables};

const WORDS: &[&str] = &[
    "",
    "x",
    "main",
    "llvm.dbg.value",
    "llvm.used",
    "a b\"\n",
    "nul\0",
    "7",
    "-1",
    "internal",
    "weak",
    "hidden",
    "seq_cst",
    "acquire",
    "add",
    "fastcc",
    "cc 10",
    "any",
    "largest",
    "dbg",
    "tbaa",
    "align",
    "byval",
    "nounwind",
    "memory",
    "read",
    "range",
    "i32 0, 8",
    ") #0",
    "line",
    "scope",
    "operands",
    "DILocation",
    "DIExpression",
    "DISubprogram",
    "GenericDINode",
    "DW_OP_deref",
    "dbg_declare",
    "unnamed_addr",
    "localexec",
    "e-p:32:32",
    "no_sanitize_address",
    "S",
    "define i8 @imported(i8 %x) {\n  ret i8 %x\n}\n",
];
const NUMBERS: &[u64] = &[
    0,
    0,
    1,
    1,
    2,
    3,
    4,
    8,
    32,
    64,
    129,
    1 << 15,
    1 << 32,
    u64::MAX,
];
const VALUES: &[Kind] = &[
    Kind::INSTRUCTION,
    Kind::INSTRUCTION,
    Kind::INSTRUCTION,
    Kind::CONSTANT,
    Kind::CONSTANT,
    Kind::ARGUMENT,
    Kind::BLOCK,
    Kind::FUNCTION,
    Kind::VARIABLE,
    Kind::ALIAS,
    Kind::METADATA_VALUE,
];

pub(super) unsafe extern "C" fn run(cx: *mut Context, _: *const c_void, subject: Handle) -> Status {
    let setting = |name| env::var(name).expect("the test sets it");
    let number = |name| setting(name).parse::<u64>().expect("a number");
    let mut monkey = Monkey {
        cx,
        rng: Rng::with_seed(0),
        known: vec![Vec::new(); 16],
        seen: HashSet::new(),
    };
    let name =
        String::from_utf8_lossy((tables().read.text)(cx, subject, Property::NAME).as_slice())
            .into_owned();
    let skipped = fs::read_to_string(setting("REFUSED")).unwrap_or_default();
    let skipped: HashSet<&str> = skipped.lines().collect();
    let mut refused = String::new();
    monkey.explore(subject);
    for step in 0..number("CALLS") {
        let key = format!("{name} {step}");
        if skipped.contains(&*key) {
            continue;
        }
        monkey
            .rng
            .seed((number("SEED") << 32) + ((name.len() as u64) << 24) + step);
        (*cx).failed = 0;
        let found = monkey.call();
        match (*cx).failed {
            0 => found
                .into_iter()
                .for_each(|handle| _ = monkey.learn(handle)),
            _ => refused += &(key + "\n"),
        }
        (tables().read.release_views)(cx);
    }
    if let Ok(path) = env::var("RESULT") {
        let text = (tables().read.text)(cx, subject, Property::TEXT);
        fs::write(path, text.as_slice()).expect("a writable file");
    }
    // This comes last, because it is refused only when it has changed the module.
    let key = format!("{name} map_types");
    if number("SEED") % 5 == 0 && !skipped.contains(&*key) {
        (*cx).failed = 0;
        monkey.rng.seed(number("SEED"));
        let types = monkey.pairs(Kind::TYPE);
        (tables().retype.literals)(cx, types);
        match monkey.rng.bool() {
            true => (tables().transform.map_types)(cx, types),
            false => (tables().retype.map_types)(cx, types, monkey.pairs(Kind::CONSTANT)),
        }
        refused.extend(((*cx).failed != 0).then_some(key + "\n"));
    }
    let file = fs::File::options()
        .create(true)
        .append(true)
        .open(setting("REFUSED"));
    file.and_then(|mut file| file.write_all(refused.as_bytes()))
        .expect("a writable file");
    Status::OK
}

struct Monkey {
    cx: *mut Context,
    rng: Rng,
    /// Every handle so far, by kind. Those that go stale stay.
    known: Vec<Vec<Handle>>,
    seen: HashSet<Handle>,
}

/// Choosing arguments. Lists are leaked, so that they outlive their calls.
impl Monkey {
    fn one<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn is_wild(&mut self) -> bool {
        self.rng.u8(..16) == 0
    }

    fn member(&mut self, set: &[NamedNumber]) -> u32 {
        if self.is_wild() {
            self.rng.u32(..)
        } else {
            self.one(set).value as u32
        }
    }

    fn bits(&mut self, set: &[NamedNumber]) -> u32 {
        if self.rng.u8(..4) == 0 {
            self.member(set)
        } else {
            0
        }
    }

    fn of(&mut self, kind: Kind) -> Handle {
        let is_wild = self.is_wild();
        let known = &self.known[if is_wild {
            self.rng.usize(..16)
        } else {
            kind.0 as usize
        }];
        let handle = self.rng.choice(known).copied().unwrap_or_default();
        match (is_wild, self.rng.u8(..4)) {
            (true, 0) => Handle(self.rng.u64(..)),
            // Too near a real handle to be refused for its salt, too far to name something.
            (true, 1) => Handle(handle.0 ^ self.one(&[1 << 26, 1 << 54, 1 << 61])),
            _ => handle,
        }
    }

    fn value(&mut self) -> Handle {
        let kind = self.one(VALUES);
        self.of(kind)
    }

    fn any(&mut self) -> Handle {
        let kind = Kind(self.rng.u32(1..16));
        if self.rng.bool() {
            self.value()
        } else {
            self.of(kind)
        }
    }

    fn some<T>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> &'static [T] {
        (0..self.one(&[0, 1, 1, 1, 2, 2, 3, 4, 6]))
            .map(|_| make(self))
            .collect::<Vec<_>>()
            .leak()
    }

    fn list(&mut self) -> HandleList {
        let kind = Kind(self.rng.u32(1..48));
        HandleList::new(self.some(|this| {
            if kind.0 < 16 {
                this.of(kind)
            } else {
                this.value()
            }
        }))
    }

    fn list_of(&mut self, kind: Kind) -> HandleList {
        HandleList::new(self.some(|this| this.of(kind)))
    }

    fn numbers(&mut self) -> NumberList {
        NumberList::new(self.some(|this| this.one(NUMBERS)))
    }

    fn word(&mut self) -> Bytes {
        if self.is_wild() {
            Bytes::NULL
        } else {
            bytes(self.one(WORDS))
        }
    }

    /// A property whose documentation starts with one of `shapes`, and something that may have it.
    fn property(&mut self, shapes: &[&str]) -> (Handle, Property) {
        let fits = |known: &&NamedNumber| {
            shapes
                .iter()
                .any(|shape| known.doc[0].trim_start().starts_with(shape))
        };
        let fitting: Vec<_> = Property::KNOWN.iter().filter(fits).copied().collect();
        let set = if self.is_wild() {
            Property::KNOWN
        } else {
            &fitting
        };
        let property = Property(self.member(set));
        let subject = match property.0 / 100 {
            1 => self.of(Kind::MODULE),
            2 => self.of(Kind::TYPE),
            4 if self.rng.bool() => self.of(Kind::INSTRUCTION),
            3..=6 | 8 => self.value(),
            _ => self.any(),
        };
        (subject, property)
    }

    fn place(&mut self) -> Place {
        let kind = self.one(&[
            Kind::INSTRUCTION,
            Kind::INSTRUCTION,
            Kind::BLOCK,
            Kind::BLOCK,
            Kind::FUNCTION,
        ]);
        Place {
            anchor: self.of(kind),
            side: Side(self.member(Side::KNOWN)),
        }
    }

    fn slot(&mut self) -> Slot {
        self.one(&[
            Slot::WHOLE,
            Slot::WHOLE,
            Slot::RESULT,
            Slot(0),
            Slot(1),
            Slot(1 << 30),
        ])
    }

    fn fields(&mut self) -> FieldList {
        let are_named = self.rng.bool();
        FieldList::new(self.some(|this| {
            let kind = FieldKind(this.member(FieldKind::KNOWN));
            let handle = if kind == FieldKind::VALUE {
                this.value()
            } else {
                this.of(Kind::NODE)
            };
            Field {
                name: if are_named { this.word() } else { Bytes::NULL },
                kind,
                handle,
                text: this.word(),
            }
        }))
    }

    fn pairs(&mut self, kind: Kind) -> PairList {
        PairList::new(self.some(|this| Pair {
            from: this.of(kind),
            to: this.of(kind),
        }))
    }

    fn operation(&mut self) -> Operation {
        let opcode = Opcode(self.member(Opcode::KNOWN));
        let compares = matches!(opcode, Opcode::ICMP | Opcode::FCMP);
        Operation {
            opcode,
            predicate: Predicate(if compares {
                self.member(Predicate::KNOWN)
            } else {
                0
            }),
            flags: Flags(self.bits(Flags::KNOWN).into()),
            result_type: self.of(Kind::TYPE),
            stored_type: self.of(Kind::TYPE),
            operands: self.list(),
            numbers: self.numbers(),
        }
    }
}

/// Calling.
impl Monkey {
    /// The kind of a handle that is new.
    unsafe fn learn(&mut self, handle: Handle) -> Option<Kind> {
        (!handle.is_null() && self.seen.insert(handle)).then_some(())?;
        let kind = (tables().read.number)(self.cx, handle, Property::KIND);
        self.known[kind as usize].push(handle);
        Some(Kind(kind as u32))
    }

    /// Learns the module, or one function, by calls that are all valid.
    unsafe fn explore(&mut self, handle: Handle) {
        use Property as P;
        let (read, cx) = (tables().read, self.cx);
        let (lists, handles): (&[P], &[P]) = match self.learn(handle) {
            Some(Kind::MODULE) => (
                &[
                    P::FUNCTIONS,
                    P::VARIABLES,
                    P::ALIASES,
                    P::COMDATS,
                    P::NAMED_METADATA,
                    P::TYPES,
                ],
                &[],
            ),
            Some(Kind::FUNCTION) if self.seen.len() == 1 || self.seen.contains(&(*cx).module) => (
                &[P::ARGUMENTS, P::BLOCKS, P::ALL_INSTRUCTIONS],
                &[P::STORED_TYPE],
            ),
            Some(Kind::INSTRUCTION) => (
                &[P::OPERANDS],
                &[P::TYPE, P::STORED_TYPE, P::DEBUG_LOCATION],
            ),
            Some(Kind::VARIABLE) => (&[], &[P::INITIALIZER]),
            _ => return,
        };
        let mut found: Vec<_> = handles
            .iter()
            .map(|&property| (read.handle)(cx, handle, property))
            .collect();
        found.extend(
            lists
                .iter()
                .flat_map(|&property| (read.list)(cx, handle, property).as_slice()),
        );
        found.into_iter().for_each(|handle| self.explore(handle));
    }

    /// Makes one call, and returns the handles in its answer.
    unsafe fn call(&mut self) -> Vec<Handle> {
        if self.rng.u8(..12) == 0 {
            return self.instrument();
        }
        match self.rng.u8(..8) {
            0..=2 => self.read(),
            3..=5 => vec![self.build()],
            _ => {
                self.edit();
                Vec::new()
            }
        }
    }

    unsafe fn instrument(&mut self) -> Vec<Handle> {
        let (table, cx) = (&tables().instrument, self.cx);
        match self.rng.u8(..5) {
            0 => {
                let accesses = (table.accesses)(cx, self.of(Kind::INSTRUCTION))
                    .as_slice()
                    .iter();
                return accesses
                    .flat_map(|it| [it.value_type, it.count, it.mask, it.stride])
                    .collect();
            }
            1 => _ = (table.may_instrument)(cx, self.value()),
            2 => return (table.rest_of_block)(cx, self.value()).as_slice().to_vec(),
            3 => {
                let kind = self.one(&[Kind::FUNCTION, Kind::VARIABLE, Kind::ALIAS]);
                let ty = self.of(Kind::TYPE);
                return vec![(table.declare)(
                    cx,
                    kind,
                    self.word(),
                    ty,
                    self.rng.u32(..2),
                )];
            }
            _ => {
                let (function, slot) = (self.of(Kind::FUNCTION), self.slot());
                (table.add_to_declaration)(cx, function, slot, self.list_of(Kind::ATTRIBUTE));
            }
        }
        Vec::new()
    }

    unsafe fn read(&mut self) -> Vec<Handle> {
        let (
            super::Tables {
                read,
                attributes,
                metadata,
                meaning,
                ..
            },
            cx,
        ) = (tables(), self.cx);
        let handles =
            |fields: FieldList| fields.as_slice().iter().map(|field| field.handle).collect();
        let choice = self.rng.u8(..24);
        let shapes: &[&str] = match choice {
            0..=3 => &["Number", "Truth", "List"],
            4..=5 => &["Text"],
            6..=8 => &["Handle"],
            9..=12 => &["List"],
            _ => &["Numbers"],
        };
        let (subject, property) = self.property(shapes);
        match choice {
            0..=3 => _ = (read.number)(cx, subject, property),
            4..=5 => _ = (read.text)(cx, subject, property),
            6..=8 => return vec![(read.handle)(cx, subject, property)],
            9..=11 => return (read.list)(cx, subject, property).as_slice().to_vec(),
            12 => return vec![(read.item)(cx, subject, property, self.one(NUMBERS))],
            13 => _ = (read.numbers)(cx, subject, property),
            14 => {
                return (read.uses)(cx, self.value())
                    .as_slice()
                    .iter()
                    .map(|used| used.user)
                    .collect();
            }
            15 => _ = (read.bundles)(cx, self.value()),
            16 => return vec![(read.find)(cx, Kind(self.member(Kind::KNOWN)), self.word())],
            17 => {
                return (attributes.list)(cx, self.value(), self.slot())
                    .as_slice()
                    .to_vec();
            }
            18 => {
                _ = (attributes.find)(
                    cx,
                    self.value(),
                    self.slot(),
                    AttributeForm(self.rng.u32(..3)),
                    self.word(),
                )
            }
            19 => return handles((metadata.fields)(cx, self.any())),
            20 => return handles((metadata.attachments)(cx, self.value())),
            21 => _ = (meaning.guarantees)(cx, self.of(Kind::INSTRUCTION)),
            22 => {
                _ = (meaning.holds)(
                    cx,
                    Relation(self.member(Relation::KNOWN)),
                    self.value(),
                    self.value(),
                )
            }
            _ => _ = (meaning.dominates_use)(cx, self.value(), self.value(), self.one(NUMBERS)),
        }
        Vec::new()
    }

    unsafe fn build(&mut self) -> Handle {
        let (
            super::Tables {
                build,
                attributes,
                metadata,
                ..
            },
            cx,
        ) = (tables(), self.cx);
        match self.rng.u8(..24) {
            0..=1 => {
                let description = TypeDescription {
                    kind: TypeKind(self.member(&TypeKind::KNOWN[..12])),
                    flags: TypeFlags(self.bits(TypeFlags::KNOWN)),
                    number: self.one(NUMBERS),
                    element: self.of(Kind::TYPE),
                    members: self.list_of(Kind::TYPE),
                    name: self.word(),
                    parameters: self.numbers(),
                };
                (build.make_type)(cx, &description)
            }
            2..=4 => {
                let description = ConstantDescription {
                    kind: ConstantKind(self.member(ConstantKind::KNOWN)),
                    assembly_flags: AssemblyFlags(self.bits(AssemblyFlags::KNOWN)),
                    value_type: if self.rng.u8(..4) == 0 {
                        Handle::NULL
                    } else {
                        self.of(Kind::TYPE)
                    },
                    words: self.numbers(),
                    operands: if self.rng.bool() {
                        self.list()
                    } else {
                        HandleList::NULL
                    },
                    bytes: self.word(),
                    constraints: self.word(),
                };
                (build.constant)(cx, &description)
            }
            5..=7 => (build.expression)(
                cx,
                &Operation {
                    operands: self.list_of(Kind::CONSTANT),
                    ..self.operation()
                },
            ),
            8..=16 => (build.instruction)(cx, &self.operation(), self.word(), self.place()),
            17 => (build.block)(cx, self.word(), self.place()),
            18 => (build.symbol)(
                cx,
                Kind(self.rng.u32(5..11)),
                self.word(),
                self.of(Kind::TYPE),
                self.one(&[0, 0, 1, u32::MAX]),
            ),
            19 => {
                (build.intrinsic_name)(
                    cx,
                    self.word(),
                    HandleList::new(
                        self.known[Kind::TYPE.0 as usize]
                            .last_chunk::<1>()
                            .map_or(&[], |last| last),
                    ),
                );
                if (*cx).failed == 0 {
                    (build.named)(cx, Kind(self.rng.u32(12..16)), self.word())
                } else {
                    Handle::NULL
                }
            }
            20 => {
                let ty = if self.rng.u8(..4) == 0 {
                    self.of(Kind::TYPE)
                } else {
                    Handle::NULL
                };
                (attributes.make)(
                    cx,
                    AttributeForm(self.rng.u32(..3)),
                    self.word(),
                    self.word(),
                    ty,
                )
            }
            21..=22 => {
                let name = if self.rng.bool() {
                    self.word()
                } else {
                    Bytes::NULL
                };
                (metadata.node)(cx, name, self.rng.u32(..2), self.fields())
            }
            _ => (metadata.value)(cx, self.rng.u32(..2), self.fields()),
        }
    }

    unsafe fn edit(&mut self) {
        let (
            super::Tables {
                edit,
                attributes,
                metadata,
                meaning,
                transform,
                ..
            },
            cx,
        ) = (tables(), self.cx);
        let choice = self.rng.u8(..64);
        let shapes: &[&str] = match choice {
            0..=5 => &["Number, settable", "Truth, settable"],
            6..=13 => &["Text, settable"],
            14..=19 => &["Handle, settable", "Handle: a GEP's"],
            20..=35 => &[
                "List, settable",
                "List: a function's parameters",
                "List: where",
                "List: a struct's",
            ],
            _ => &["Numbers, settable"],
        };
        let (subject, property) = self.property(shapes);
        match choice {
            0..=5 => (edit.set_number)(cx, subject, property, self.one(NUMBERS)),
            6..=13 => (edit.set_text)(cx, subject, property, self.word()),
            14..=19 => (edit.set_handle)(cx, subject, property, self.any()),
            20..=24 => (edit.set_list)(cx, subject, property, self.list()),
            25..=31 => (edit.set_item)(cx, subject, property, self.one(NUMBERS), self.value()),
            32..=35 => (edit.append)(cx, subject, property, self.list()),
            36 => (edit.set_numbers)(cx, subject, property, self.numbers()),
            37..=38 => {
                let bundles = self.some(|this| Bundle {
                    tag: this.word(),
                    operands: this.list(),
                });
                (edit.set_bundles)(cx, self.of(Kind::INSTRUCTION), BundleList::new(bundles));
            }
            39..=46 => (edit.replace_uses)(cx, self.value(), self.value()),
            47..=49 => (edit.move_to)(cx, self.list(), self.place()),
            50..=51 => (edit.erase)(cx, self.list()),
            52..=53 => {
                (attributes.set)(cx, self.value(), self.slot(), self.list_of(Kind::ATTRIBUTE))
            }
            54 => (metadata.set_fields)(cx, self.of(Kind::NODE), self.fields()),
            55..=56 => (metadata.set_attachments)(cx, self.value(), self.fields()),
            57 => (meaning.drop_assumptions)(cx, self.value(), Assumptions(self.rng.u32(..9))),
            58 => (transform.map_constants)(cx, self.pairs(Kind::VARIABLE)),
            59..=60 => {
                _ = (transform.clone_code)(
                    cx,
                    self.list(),
                    self.pairs(Kind::INSTRUCTION),
                    self.place(),
                )
            }
            61 => {
                _ = (transform.clone_function)(
                    cx,
                    self.of(Kind::FUNCTION),
                    self.word(),
                    self.pairs(Kind::ARGUMENT),
                )
            }
            _ => _ = (transform.import_text)(cx, self.word()),
        }
    }
}
