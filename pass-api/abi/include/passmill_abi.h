/* The binary interface between passmill and its plugins. Plugins include passmill.h.
 *
 * Generated from the crate passmill-abi: PASSMILL_BLESS=1 cargo test --test header
 */

#ifndef PASSMILL_ABI_H
#define PASSMILL_ABI_H

#include <stdint.h>

// How a call into a plugin ended. Whatever is not `OK` is a failure.
typedef uint32_t PassmillStatus;

// Whether a plugin can do without a table.
typedef uint32_t PassmillNeed;

// How much a log event matters. From `ERROR` to `TRACE` each level is more verbose.
typedef uint32_t PassmillLevel;

// What a pass runs on. A host refuses a kind that it does not know.
typedef uint32_t PassmillPassKind;

// How a pass wants to be run. A host refuses a flag that it does not know.
typedef uint32_t PassmillPassFlags;

// The type of an option's value.
typedef uint32_t PassmillOptionKind;

// What a remark tells the user.
typedef uint32_t PassmillRemarkKind;

// What a handle names.
//
// Functions, variables, aliases and ifuncs are *symbols*. Symbols, constants, instructions,
// arguments, blocks and metadata values are *values*: they can be operands.
typedef uint32_t PassmillKind;

// Where something goes, seen from an anchor.
typedef uint32_t PassmillSide;

// A question about two things, `a` and `b`.
typedef uint32_t PassmillRelation;

// The form of a type.
typedef uint32_t PassmillTypeKind;

// Variations on a `TypeKind`.
typedef uint32_t PassmillTypeFlags;

// How an attribute is written.
typedef uint32_t PassmillAttributeForm;

// The part of a function or call that has an attribute. A small number is that parameter.
typedef uint32_t PassmillSlot;

// What a field of a metadata node holds.
typedef uint32_t PassmillFieldKind;

// The form of a constant, with the properties that hold its contents. Zero is no constant.
typedef uint32_t PassmillConstantKind;

// The keywords of inline assembly.
typedef uint32_t PassmillAssemblyFlags;

// What an instruction does. Each is listed with its operands in order.
typedef uint32_t PassmillOpcode;

// The condition of a comparison. Zero is none.
typedef uint32_t PassmillPredicate;

// The keywords that an instruction or constant expression has or lacks.
//
// A flag that only gives the optimiser licence is dropped when the module's LLVM lacks it.
typedef uint64_t PassmillFlags;

// What the host promises about an instruction. A missing bit is always the cautious answer.
typedef uint64_t PassmillGuarantees;

// The direction of an access, and how it is made.
typedef uint32_t PassmillAccessFlags;

// What an `Access` covers.
typedef uint32_t PassmillAccessShape;

// What a function or a call does not do to memory. A missing bit is always the cautious answer.
typedef uint64_t PassmillMemoryGuarantees;

// Flags, attributes and metadata by which the IR assumes something, and which can be dropped.
typedef uint32_t PassmillAssumptions;

// How two regions of memory lie. A number that a plugin does not know means `POSSIBLE` to it.
typedef uint32_t PassmillOverlap;

// How libraries are linked.
typedef uint32_t PassmillLinkFlags;

// One fact about the thing that a handle names.
//
// Each has a shape, which picks the function that reads or sets it: a number, a truth (the
// number 0 or 1), a text, a handle, a list of handles, or numbers. Keywords travel as text.
//
// Reading a property that the thing lacks, such as the `PREDICATE` of a load, gives zero, null
// or an empty list unless the property says otherwise. It is an error to set one, to use another
// shape, to ask a value for a type's property or the like, or to pass a number not listed here.
typedef uint32_t PassmillProperty;

// Text or data: any bytes, with no terminator. A null pointer means absent, which for a few
// properties differs from empty.
typedef struct PassmillBytes {
  // The first byte.
  const uint8_t *pointer;
  // How many bytes there are.
  uint64_t length;
} PassmillBytes;

// One option, as `passmill explain` shows it.
typedef struct PassmillOptionInfo {
  // The key.
  struct PassmillBytes name;
  // The value that holds when it is not given, in TOML; empty if there is none.
  struct PassmillBytes default_value;
  // What it does.
  struct PassmillBytes help;
} PassmillOptionInfo;

// A list of options.
typedef struct PassmillOptionInfoList {
  // The first item.
  const struct PassmillOptionInfo *pointer;
  // How many items there are.
  uint64_t length;
} PassmillOptionInfoList;

// A list of values from the configuration.
typedef struct PassmillOptionValueList {
  // The first item.
  const struct PassmillOptionValue *pointer;
  // How many items there are.
  uint64_t length;
} PassmillOptionValueList;

// A value from the configuration.
typedef struct PassmillOptionValue {
  // Its key, if it is in a table.
  struct PassmillBytes key;
  // Which of the other fields holds it.
  PassmillOptionKind kind;
  // An integer or a truth.
  int64_t integer;
  // A real number.
  double real;
  // A string.
  struct PassmillBytes text;
  // The values in an array or table.
  struct PassmillOptionValueList children;
} PassmillOptionValue;

// Names one thing in the module that a pass is running on: see `Kind`.
//
// It lasts until that thing is erased or the run returns. Two handles are equal exactly when they
// name the same thing. Nothing else about their bits holds from one run to the next, so a pass
// must not let them decide an order.
typedef uint64_t PassmillHandle;
// Names nothing.
#define PassmillHandle_NULL 0

// One run of a pass, on a module or on one function. The host's own state follows these fields.
typedef struct PassmillContext {
  // The module.
  PassmillHandle module;
  // Not zero once the pass has failed. Later calls are safe, but nothing is promised of what
  // they answer. Only the host writes to a context.
  uint32_t failed;
} PassmillContext;

// One pass. Its texts are UTF-8.
typedef struct PassmillPassInfo {
  // The name that pipelines use: ASCII letters, digits, `-` and `_`.
  struct PassmillBytes name;
  // What it does, in one line.
  struct PassmillBytes summary;
  // What it does, in full.
  struct PassmillBytes description;
  // What it runs on.
  PassmillPassKind kind;
  // How it wants to be run.
  PassmillPassFlags flags;
  // Its options. The host refuses any other.
  struct PassmillOptionInfoList options;
  // Makes an instance from a table of options, which is borrowed for the call, before any IR
  // is read. If this is null, so is the instance. The host may make any number of instances,
  // one at a time, and some only to check their options.
  PassmillStatus (*create)(const struct PassmillOptionValue *options, void **instance);
  // Runs on `subject`, the module or a function. Threads share an instance, also for a module
  // pass when there are several modules. This must not be null.
  PassmillStatus (*run)(struct PassmillContext *cx, const void *instance, PassmillHandle subject);
  // Frees an instance that `create` has made, on any thread, once no run will use it. A crash
  // or a timeout leaves this out. A panic that it reports fails the command. It may be null.
  void (*destroy)(void *instance);
} PassmillPassInfo;

// A list of passes.
typedef struct PassmillPassList {
  // The first item.
  const struct PassmillPassInfo *pointer;
  // How many items there are.
  uint64_t length;
} PassmillPassList;

// A plugin and its passes. Its texts are UTF-8.
typedef struct PassmillPluginInfo {
  // The plugin's name. A loaded plugin replaces the built-in one of the same name.
  struct PassmillBytes name;
  // Its version, shown to users.
  struct PassmillBytes version;
  // Its passes.
  struct PassmillPassList passes;
} PassmillPluginInfo;

// `passmill.passes/1`, offered by the plugin.
typedef struct PassmillPassesTable {
  // Describes the plugin. All that the result points to lives as long as the process.
  struct PassmillPluginInfo (*describe)(void);
} PassmillPassesTable;

// What the host offers a plugin. It lives as long as the process, and any thread may use it.
typedef struct PassmillHost {
  // The host's table of this name, or null if it has none.
  //
  // `layout` is the plugin's `TypeLayout` of the table, or null from C. The host refuses the
  // plugin if the layouts differ, or if a table is missing that `need` says is required. Once
  // `init` has returned, either only gives null. A table lives as long as the process.
  const void *(*query)(const struct PassmillHost *host,
                       struct PassmillBytes name,
                       PassmillNeed need,
                       const void *layout);
  // Passes on a log event from the part of the plugin called `target`, or a panic's message.
  void (*report)(const struct PassmillHost *host,
                 PassmillLevel level,
                 struct PassmillBytes target,
                 struct PassmillBytes message);
} PassmillHost;

// A list of texts.
typedef struct PassmillBytesList {
  // The first item.
  const struct PassmillBytes *pointer;
  // How many items there are.
  uint64_t length;
} PassmillBytesList;

// `passmill.setup/1`
typedef struct PassmillSetupTable {
  // The most verbose level that is worth passing to `Host::report`.
  PassmillLevel (*log_level)(const struct PassmillHost *host);
  // During `PassInfo::create`, and on its thread, says why the options
  // are refused.
  //
  // `option` points at the value at fault within those given. If its key or its text is none
  // of the valid ones, `found` is that word and `choices` lists them.
  void (*reject_option)(const struct PassmillHost *host,
                        const struct PassmillOptionValue *option,
                        struct PassmillBytes message,
                        struct PassmillBytes found,
                        struct PassmillBytesList choices);
} PassmillSetupTable;

// A list of handles.
typedef struct PassmillHandleList {
  // The first item.
  const PassmillHandle *pointer;
  // How many items there are.
  uint64_t length;
} PassmillHandleList;

// A list of numbers, or the words of one wide number, least significant first.
typedef struct PassmillNumberList {
  // The first item.
  const uint64_t *pointer;
  // How many items there are.
  uint64_t length;
} PassmillNumberList;

// One place where a value is used.
typedef struct PassmillUse {
  // An instruction, a constant or a symbol.
  PassmillHandle user;
  // Which operand it is. A symbol's `INITIALIZER` or `PERSONALITY` is 0, its `PREFIX` 1 and
  // its `PROLOGUE` 2.
  uint64_t index;
} PassmillUse;

// A list of uses.
typedef struct PassmillUseList {
  // The first item.
  const struct PassmillUse *pointer;
  // How many items there are.
  uint64_t length;
} PassmillUseList;

// An operand bundle, such as `"deopt"(i32 1)`.
typedef struct PassmillBundle {
  // The tag, without quotes.
  struct PassmillBytes tag;
  // The values.
  struct PassmillHandleList operands;
} PassmillBundle;

// A list of operand bundles.
typedef struct PassmillBundleList {
  // The first item.
  const struct PassmillBundle *pointer;
  // How many items there are.
  uint64_t length;
} PassmillBundleList;

// `passmill.read/1`. Every list has the same order in every run.
typedef struct PassmillReadTable {
  // Reads a number or a truth, or the length of a list or of numbers.
  uint64_t (*number)(struct PassmillContext *cx, PassmillHandle subject, PassmillProperty property);
  // Reads a text.
  struct PassmillBytes (*text)(struct PassmillContext *cx,
                               PassmillHandle subject,
                               PassmillProperty property);
  // Reads a handle.
  PassmillHandle (*handle)(struct PassmillContext *cx,
                           PassmillHandle subject,
                           PassmillProperty property);
  // Reads a list.
  struct PassmillHandleList (*list)(struct PassmillContext *cx,
                                    PassmillHandle subject,
                                    PassmillProperty property);
  // Reads one item of a list, or null past its end. For `OPERANDS`, `ARGUMENTS`, `MEMBERS`
  // and `SUCCESSORS` this takes constant time, as does reading the length.
  PassmillHandle (*item)(struct PassmillContext *cx,
                         PassmillHandle subject,
                         PassmillProperty property,
                         uint64_t index);
  // Reads numbers.
  struct PassmillNumberList (*numbers)(struct PassmillContext *cx,
                                       PassmillHandle subject,
                                       PassmillProperty property);
  // The uses of a value, other than by debug markers and metadata.
  //
  // A constant counts as a user only while it is in use itself. A function pass sees only
  // the uses by its function's instructions.
  struct PassmillUseList (*uses)(struct PassmillContext *cx, PassmillHandle value);
  // The operand bundles of a call.
  struct PassmillBundleList (*bundles)(struct PassmillContext *cx, PassmillHandle call);
  // The thing of this name, or null. `kind` is `TYPE` for a named struct, `COMDAT`,
  // `NAMED_METADATA`, or any kind of symbol, which finds a symbol of any kind.
  PassmillHandle (*find)(struct PassmillContext *cx, PassmillKind kind, struct PassmillBytes name);
  // Frees every view that the host has returned in this context.
  void (*release_views)(struct PassmillContext *cx);
} PassmillReadTable;

// A position in a block, a function or the module.
typedef struct PassmillPlace {
  // What the position is given by.
  PassmillHandle anchor;
  // Where it is, seen from the anchor.
  PassmillSide side;
} PassmillPlace;

// `passmill.edit/1`
//
// The IR may be invalid between edits: the host verifies it when the pass has ended. Setting
// what is already so is no change.
typedef struct PassmillEditTable {
  // Sets a number or a truth.
  void (*set_number)(struct PassmillContext *cx,
                     PassmillHandle subject,
                     PassmillProperty property,
                     uint64_t number);
  // Sets a text, or removes it if the pointer is null.
  void (*set_text)(struct PassmillContext *cx,
                   PassmillHandle subject,
                   PassmillProperty property,
                   struct PassmillBytes text);
  // Sets a handle, or removes it if it is null.
  void (*set_handle)(struct PassmillContext *cx,
                     PassmillHandle subject,
                     PassmillProperty property,
                     PassmillHandle handle);
  // Sets a list. An instruction's type stays as it is.
  void (*set_list)(struct PassmillContext *cx,
                   PassmillHandle subject,
                   PassmillProperty property,
                   struct PassmillHandleList list);
  // Sets one item of a list.
  void (*set_item)(struct PassmillContext *cx,
                   PassmillHandle subject,
                   PassmillProperty property,
                   uint64_t index,
                   PassmillHandle item);
  // Adds to the end of a list, such as a phi's operands, in amortised constant time an item.
  void (*append)(struct PassmillContext *cx,
                 PassmillHandle subject,
                 PassmillProperty property,
                 struct PassmillHandleList items);
  // Sets numbers.
  void (*set_numbers)(struct PassmillContext *cx,
                      PassmillHandle subject,
                      PassmillProperty property,
                      struct PassmillNumberList numbers);
  // Sets the operand bundles of a call.
  void (*set_bundles)(struct PassmillContext *cx,
                      PassmillHandle call,
                      struct PassmillBundleList bundles);
  // Replaces a value by another of its type wherever it is used, also in debug markers and
  // metadata, and for a block in phis. A constant or symbol can only be replaced by another,
  // and by a function pass only in its own function. Constants that contain it are made anew.
  void (*replace_uses)(struct PassmillContext *cx,
                       PassmillHandle old_value,
                       PassmillHandle new_value);
  // Moves instructions or blocks within their function, or symbols, keeping the list's order.
  void (*move_to)(struct PassmillContext *cx,
                  struct PassmillHandleList subjects,
                  struct PassmillPlace place);
  // Erases instructions, blocks and symbols with all that is in them, named metadata, comdats
  // and named structs.
  //
  // It is an error if anything that stays uses one of them. Debug markers that mention one
  // say from then on that the value is unavailable, and metadata has `null` instead.
  void (*erase)(struct PassmillContext *cx, struct PassmillHandleList subjects);
} PassmillEditTable;

// A type to make.
typedef struct PassmillTypeDescription {
  // Its form.
  PassmillTypeKind kind;
  // Its variations. With `NAMED` the result is the struct called `name`, which is added if
  // there is none; one that exists is returned as it is.
  PassmillTypeFlags flags;
  // An integer's width, an array's or vector's length, or a pointer's address space.
  uint64_t number;
  // Its `ELEMENT_TYPE`. A pointer ignores it where pointers are opaque, and otherwise points
  // to `i8` if it is null.
  PassmillHandle element;
  // Its `MEMBERS`.
  struct PassmillHandleList members;
  // The name of a named struct or a target type.
  struct PassmillBytes name;
  // Its `TARGET_PARAMETERS`.
  struct PassmillNumberList parameters;
} PassmillTypeDescription;

// A constant to make, other than an expression.
typedef struct PassmillConstantDescription {
  // Its form.
  PassmillConstantKind kind;
  // The keywords of inline assembly.
  PassmillAssemblyFlags assembly_flags;
  // Its type; for inline assembly, the function type. It may be null where the rest tells it.
  PassmillHandle value_type;
  // Its `WORDS`. Missing words are zero, and bits beyond the type's width are ignored.
  struct PassmillNumberList words;
  // Its `OPERANDS`.
  struct PassmillHandleList operands;
  // Its `BYTES`, or the code of inline assembly.
  struct PassmillBytes bytes;
  // The constraints of inline assembly.
  struct PassmillBytes constraints;
} PassmillConstantDescription;

// An instruction or constant expression to make.
typedef struct PassmillOperation {
  // What it does.
  PassmillOpcode opcode;
  // A comparison's condition.
  PassmillPredicate predicate;
  // Its flags.
  PassmillFlags flags;
  // The result's type where the rest does not tell it: for a cast, `load`, `phi`, `va_arg` and
  // `landingpad`, and for an `alloca` outside the stack's address space. Else it is ignored.
  PassmillHandle result_type;
  // The `STORED_TYPE` of a GEP, an alloca or a call. A direct call may leave it null.
  PassmillHandle stored_type;
  // Its operands. A call has no bundles yet.
  struct PassmillHandleList operands;
  // Its `INDICES`, or for a GEP expression its `IN_RANGE`.
  struct PassmillNumberList numbers;
} PassmillOperation;

// `passmill.build/1`. Whatever a description does not need is left zero.
typedef struct PassmillBuildTable {
  // The type described. Equal descriptions give the same type.
  PassmillHandle (*make_type)(struct PassmillContext *cx,
                              const struct PassmillTypeDescription *description);
  // The constant described. Equal descriptions give the same constant.
  PassmillHandle (*constant)(struct PassmillContext *cx,
                             const struct PassmillConstantDescription *description);
  // The constant expression described, or null if the module's LLVM has no such expression.
  PassmillHandle (*expression)(struct PassmillContext *cx, const struct PassmillOperation *operation);
  // Adds an instruction.
  //
  // It takes the debug location of the anchor, or of the nearest instruction in the block; a
  // call that would have none gets line 0 of its function's subprogram. A memory access gets
  // its type's alignment if the module states a data layout. An instruction that is always
  // atomic starts as `seq_cst`, an `atomicrmw` as `xchg`, a debug record as `dbg_value`, and a
  // direct call has its callee's calling convention.
  PassmillHandle (*instruction)(struct PassmillContext *cx,
                                const struct PassmillOperation *operation,
                                struct PassmillBytes name,
                                struct PassmillPlace place);
  // Adds an empty block. A declaration that gets one is a definition.
  PassmillHandle (*block)(struct PassmillContext *cx,
                          struct PassmillBytes name,
                          struct PassmillPlace place);
  // Adds an external symbol after those of its kind. A name that is taken gets a suffix.
  PassmillHandle (*symbol)(struct PassmillContext *cx,
                           PassmillKind kind,
                           struct PassmillBytes name,
                           PassmillHandle stored_type,
                           uint32_t address_space);
  // The comdat or named metadata of this name, added if there is none. Not for function passes.
  PassmillHandle (*named)(struct PassmillContext *cx, PassmillKind kind, struct PassmillBytes name);
  // The name that the module's LLVM gives an intrinsic such as `llvm.memcpy` when it is
  // overloaded on `types`.
  struct PassmillBytes (*intrinsic_name)(struct PassmillContext *cx,
                                         struct PassmillBytes base,
                                         struct PassmillHandleList types);
} PassmillBuildTable;

// `passmill.attributes/1`. A call's attributes do not include its callee's.
typedef struct PassmillAttributesTable {
  // The attribute with this `ATTRIBUTE_VALUE`, or, if `stored_type` is not null, with this
  // type as its argument. Equal descriptions give the same attribute.
  PassmillHandle (*make)(struct PassmillContext *cx,
                         PassmillAttributeForm form,
                         struct PassmillBytes name,
                         struct PassmillBytes value,
                         PassmillHandle stored_type);
  // The attributes in a slot.
  struct PassmillHandleList (*list)(struct PassmillContext *cx,
                                    PassmillHandle holder,
                                    PassmillSlot slot);
  // The attribute of this form and name in a slot, or one that says or implies the same in
  // another LLVM's spelling, or null. If it is a promise and `set` then only leaves that one out,
  // all that implies it goes too.
  PassmillHandle (*find)(struct PassmillContext *cx,
                         PassmillHandle holder,
                         PassmillSlot slot,
                         PassmillAttributeForm form,
                         struct PassmillBytes name);
  // Sets the attributes in a slot. Of several with one form and name, the last stays. A new
  // one is respelt for the module's LLVM, or left out if it is a promise which that cannot state.
  void (*set)(struct PassmillContext *cx,
              PassmillHandle holder,
              PassmillSlot slot,
              struct PassmillHandleList attributes);
} PassmillAttributesTable;

// An operand of a tuple, a field of a specialised node, or an attachment.
typedef struct PassmillField {
  // The name, such as `line`. It is empty in a tuple or a `DIExpression`.
  struct PassmillBytes name;
  // What it holds.
  PassmillFieldKind kind;
  // A node or a value.
  PassmillHandle handle;
  // A string or a literal.
  struct PassmillBytes text;
} PassmillField;

// A list of fields.
typedef struct PassmillFieldList {
  // The first item.
  const struct PassmillField *pointer;
  // How many items there are.
  uint64_t length;
} PassmillFieldList;

// `passmill.metadata/1`
typedef struct PassmillMetadataTable {
  // A tuple if `name` is empty, else a specialised node such as `DILocation`. Unless
  // `distinct` is 1, equal descriptions give the same node.
  PassmillHandle (*node)(struct PassmillContext *cx,
                         struct PassmillBytes name,
                         uint32_t distinct,
                         struct PassmillFieldList fields);
  // Metadata as an operand: one field, or the values of a `DIArgList` if `list` is 1.
  PassmillHandle (*value)(struct PassmillContext *cx, uint32_t list, struct PassmillFieldList fields);
  // The fields of a node or of a metadata value.
  struct PassmillFieldList (*fields)(struct PassmillContext *cx, PassmillHandle subject);
  // Sets the fields of a distinct node, which is how cycles are made. Not for function passes.
  void (*set_fields)(struct PassmillContext *cx,
                     PassmillHandle node,
                     struct PassmillFieldList fields);
  // The nodes attached to an instruction or symbol, each named by its kind, such as `tbaa`.
  // An instruction's `DEBUG_LOCATION` is not among them.
  struct PassmillFieldList (*attachments)(struct PassmillContext *cx, PassmillHandle holder);
  // Sets those nodes. A symbol may have several of one kind.
  void (*set_attachments)(struct PassmillContext *cx,
                          PassmillHandle holder,
                          struct PassmillFieldList attachments);
} PassmillMetadataTable;

// `passmill.meaning/1`
typedef struct PassmillMeaningTable {
  // What is certain of an instruction.
  PassmillGuarantees (*guarantees)(struct PassmillContext *cx, PassmillHandle instruction);
  // Drops the assumptions of an instruction, or the `EFFECTS` of a function, including those
  // that the plugin does not know.
  void (*drop_assumptions)(struct PassmillContext *cx,
                           PassmillHandle subject,
                           PassmillAssumptions which);
  // 1 if the relation holds, else 0.
  uint32_t (*holds)(struct PassmillContext *cx,
                    PassmillRelation relation,
                    PassmillHandle a,
                    PassmillHandle b);
  // 1 if `value` may be operand `index` of `user`, else 0. A phi uses a value on an edge.
  uint32_t (*dominates_use)(struct PassmillContext *cx,
                            PassmillHandle value,
                            PassmillHandle user,
                            uint64_t index);
} PassmillMeaningTable;

// A value or type, and what stands for it.
typedef struct PassmillPair {
  // The original.
  PassmillHandle from;
  // The replacement or copy.
  PassmillHandle to;
} PassmillPair;

// A list of pairs.
typedef struct PassmillPairList {
  // The first item.
  const struct PassmillPair *pointer;
  // How many items there are.
  uint64_t length;
} PassmillPairList;

// `passmill.transform/1`. Only `clone_code` and `map_constants` are for function passes too.
typedef struct PassmillTransformTable {
  // Copies instructions, or blocks, of one function to a place in it or in another.
  //
  // The copies use each other, and the replacements in `map`, instead of the originals. Code
  // copied to another function has its debug information moved to that function's
  // subprogram, which is cloned if it has none. Returns each original with its copy.
  struct PassmillPairList (*clone_code)(struct PassmillContext *cx,
                                        struct PassmillHandleList originals,
                                        struct PassmillPairList map,
                                        struct PassmillPlace place);
  // Adds a copy of a function, with its own subprogram and distinct debug nodes.
  //
  // A parameter that `map` replaces is left out of the copy's signature. Returns each original
  // with its copy, the function first.
  struct PassmillPairList (*clone_function)(struct PassmillContext *cx,
                                            PassmillHandle function,
                                            struct PassmillBytes name,
                                            struct PassmillPairList map);
  // Does what `EditTable::replace_uses` does for several
  // constants or symbols at once, so that a constant that contains many is made anew only once.
  // Each replacement is taken as it is, and of two for one constant the last holds.
  void (*map_constants)(struct PassmillContext *cx, struct PassmillPairList map);
  // Replaces types wherever the module stores one, also inside other types.
  //
  // Intrinsics get their new names, declarations that then coincide are merged, and bitcasts
  // that this makes idle are removed. Handles of instructions, blocks, arguments and symbols
  // that remain stay valid. It is an error if the result is ill-typed.
  void (*map_types)(struct PassmillContext *cx, struct PassmillPairList map);
  // Adds the contents of a module in text, converted to this module's pointers.
  //
  // Declarations on either side are resolved by name, to a local symbol only if this pass has
  // added it, named it or found it by that name. Returns the symbols that it defines.
  struct PassmillHandleList (*import_text)(struct PassmillContext *cx, struct PassmillBytes text);
} PassmillTransformTable;

// `passmill.report/1`. The user sees what function passes say in function order.
typedef struct PassmillReportTable {
  // Makes a remark about `subject`, whose function and source place the host adds. It may be
  // null.
  void (*remark)(struct PassmillContext *cx,
                 PassmillRemarkKind kind,
                 PassmillHandle subject,
                 struct PassmillBytes message);
  // Adds to the pass's counter of this name. Adding to "adds behaviour" says that the run
  // changes what the program does on purpose, so that `--check-meaning` does not judge it.
  void (*count)(struct PassmillContext *cx, struct PassmillBytes name, uint64_t amount);
  // Writes to standard error, as a pass that prints an analysis does.
  void (*print)(struct PassmillContext *cx, struct PassmillBytes text);
  // Makes the pass fail with a message about `subject`, which may be null.
  void (*fail)(struct PassmillContext *cx, PassmillHandle subject, struct PassmillBytes message);
} PassmillReportTable;

// `passmill.stability/1`. The first release lacks it, so ask for it as optional, and take no
// answer for stable where it is missing.
typedef struct PassmillStabilityTable {
  // 1 if `property` of `subject` is known, and the same for every tool that may read the
  // output. Only then may a pass put the answer in the IR in the place of `subject`.
  //
  // A later LLVM may change an older data layout, and a module with no target may be built for
  // any. The host judges a type's sizes, alignments, `FIELD_OFFSETS`, `INDEX_WIDTH` and
  // `NON_INTEGRAL`. For whatever it does not judge, which a later host may, it gives 0.
  uint32_t (*is_stable)(struct PassmillContext *cx,
                        PassmillHandle subject,
                        PassmillProperty property);
} PassmillStabilityTable;

// `passmill.effects/1`. The first release lacks it, so ask for it as optional, and assume no
// guarantee where it is missing.
typedef struct PassmillEffectsTable {
  // What a function or a call does not do. With `Slot::WHOLE` that is about all memory. With the
  // slot of a parameter, the bits for arguments are about that one alone, and no others are set.
  //
  // A call's answer includes what its callee promises.
  PassmillMemoryGuarantees (*guarantees)(struct PassmillContext *cx,
                                         PassmillHandle subject,
                                         PassmillSlot slot);
  // Removes the attribute of this form and name in any LLVM's spelling, and what implies it. Of
  // an attribute that promises more, as `memory(argmem: read)` does than `readonly`, the rest
  // stays.
  void (*remove_attribute)(struct PassmillContext *cx,
                           PassmillHandle holder,
                           PassmillSlot slot,
                           PassmillAttributeForm form,
                           struct PassmillBytes name);
} PassmillEffectsTable;

// `passmill.interprocedural/1`, for module passes. The first release lacks it.
//
// An obstacle is a reason for the user, whose wording may change. A later host may have fewer.
typedef struct PassmillInterproceduralTable {
  // Why a call cannot be inlined, or a null pointer if it can. Advice such as `noinline` is no
  // obstacle: the pass heeds that.
  struct PassmillBytes (*inline_obstacle)(struct PassmillContext *cx, PassmillHandle call);
  // Replaces a `call` or an `invoke` by its callee's code. It is an error if there is an
  // obstacle. Returns the calls in that code, in order, other than those of intrinsics.
  //
  // What follows the call may move to a new block, so take a block's calls from the last.
  struct PassmillHandleList (*inline_call)(struct PassmillContext *cx, PassmillHandle call);
  // Why blocks of one function cannot be outlined, or a null pointer if they can.
  struct PassmillBytes (*outline_obstacle)(struct PassmillContext *cx,
                                           struct PassmillHandleList blocks);
  // Erases blocks, of which the first is their only entry, and calls a new internal function
  // that does what they did. It is an error if there is an obstacle. Returns the call.
  //
  // A `name` that is taken gets a suffix.
  PassmillHandle (*outline)(struct PassmillContext *cx,
                            struct PassmillHandleList blocks,
                            struct PassmillBytes name);
  // Gives a function, or one call, another function type.
  //
  // For each new parameter, `origins` has the position of the old one that it is, or
  // `NO_NUMBER`. That keeps its type, name, attributes and uses, and its handle is from then on
  // that of its new position. A call passes poison for a new one. A parameter that goes, and a
  // call's result that gets another type, must be unused. The pass mends a function's `ret`s,
  // and gives each of its calls the new type. It also sees to it that `sret`, `inalloca` and
  // `musttail` are valid when it ends. Variable arguments must stay as they are.
  //
  // What describes the old signature goes or is rearranged: `allocsize`, `allockind`,
  // `!callback` and `!kernel_arg_*`, and for a new result its attributes, `returned` and a
  // call's name. Debug information says that a debugger cannot call the function.
  void (*set_signature)(struct PassmillContext *cx,
                        PassmillHandle subject,
                        PassmillHandle function_type,
                        struct PassmillNumberList origins);
  // Links libraries into the module: text, bitcode or archives of bitcode, from any LLVM.
  // `names` says what messages call each of `contents`. If they cannot be linked, the pass has
  // failed. A flag that the host does not know is an error.
  //
  // Returns the symbols that they define, in no fixed order, with the local ones and without
  // `appending` arrays. A symbol of the module keeps its handle, but may get another kind or
  // type, and a local one another name. Handles into a body that is replaced must not be used
  // again. Each call copies anew the statics and constructors of a library that it uses.
  struct PassmillHandleList (*link)(struct PassmillContext *cx,
                                    struct PassmillBytesList names,
                                    struct PassmillBytesList contents,
                                    PassmillLinkFlags flags);
} PassmillInterproceduralTable;

// Some memory.
typedef struct PassmillRegion {
  // The pointer at which it starts.
  PassmillHandle pointer;
  // How many bytes it has. `NO_NUMBER` is all that offsets from the pointer reach, also
  // backwards.
  uint64_t size;
  // An instruction that accesses it, whose `!tbaa` and alias scopes are to be believed, or null.
  PassmillHandle access;
} PassmillRegion;

// A pointer as another one and a number of bytes.
typedef struct PassmillBaseAndOffset {
  // The other pointer, which may have another type and address space.
  PassmillHandle base;
  // The bytes from there.
  int64_t offset;
} PassmillBaseAndOffset;

// `passmill.alias/1`. The first release lacks it, so ask for it as optional.
//
// All that one call names must be constant or in one function. Each call looks at a bounded part
// of that function as it is now, and gives the cautious answer, which is 0, if that is not enough.
typedef struct PassmillAliasTable {
  // What a load, store, `cmpxchg` or `atomicrmw` accesses. For others the pointer is null.
  struct PassmillRegion (*region)(struct PassmillContext *cx, PassmillHandle instruction);
  // How two regions lie, by the values that their pointers have at one moment.
  PassmillOverlap (*overlap)(struct PassmillContext *cx,
                             struct PassmillRegion a,
                             struct PassmillRegion b);
  // Which of `NO_READ` and `NO_WRITE` hold of what an instruction does to a region.
  PassmillGuarantees (*guarantees)(struct PassmillContext *cx,
                                   PassmillHandle instruction,
                                   struct PassmillRegion region);
  // 1 if every path to the load or call `reader` passes `earlier`, and after that nothing
  // writes what `reader` reads. Of a store it tells the same about what that overwrites.
  uint32_t (*is_unchanged_since)(struct PassmillContext *cx,
                                 PassmillHandle reader,
                                 PassmillHandle earlier);
  // The store that on every path was the last to write just what a load reads, or null. Neither
  // is volatile or atomic. Their types have one size, and may differ.
  PassmillHandle (*store_seen_by)(struct PassmillContext *cx, PassmillHandle load);
  // 1 if the pointer is into stack slots or new allocations that no other function knows of
  // while this one runs, except for the time of a call that is lent their address.
  uint32_t (*is_private)(struct PassmillContext *cx, PassmillHandle pointer);
  // 1 if a load may also run where it did not, wherever its pointer is available, once its
  // `UNDEFINED_BEHAVIOUR` assumptions are dropped.
  uint32_t (*can_load_early)(struct PassmillContext *cx, PassmillHandle load);
  // A pointer without its casts and those of its constant offsets that are stable.
  struct PassmillBaseAndOffset (*base_and_offset)(struct PassmillContext *cx, PassmillHandle pointer);
} PassmillAliasTable;

// What holds of an integer unless it is poison.
typedef struct PassmillKnownInteger {
  // How many bits it has. 0 says that the value is no integer of at most 64 bits.
  uint32_t width;
  // The bits that are 0.
  uint64_t zeros;
  // The bits that are 1.
  uint64_t ones;
  // Its least value, read as unsigned.
  uint64_t unsigned_min;
  // Its greatest value, read as unsigned.
  uint64_t unsigned_max;
  // Its least value, read as signed.
  int64_t signed_min;
  // Its greatest value, read as signed.
  int64_t signed_max;
} PassmillKnownInteger;

// `passmill.simplify/1`. The first release lacks it, so ask for it as optional.
typedef struct PassmillSimplifyTable {
  // A constant, or a value that is available at an instruction, that can replace its result, or
  // null. The instruction has no effect that must stay. Nothing is changed.
  PassmillHandle (*simplified)(struct PassmillContext *cx, PassmillHandle instruction);
  // What is known of an integer.
  struct PassmillKnownInteger (*known_integer)(struct PassmillContext *cx, PassmillHandle value);
  // The name of the C library's function that a call calls, if it may be taken to do what the
  // standard says. Otherwise the text is absent.
  struct PassmillBytes (*library_function)(struct PassmillContext *cx, PassmillHandle call);
  // 1 if `repeat` does what `first` does with the same operands, and has no other effect. Then
  // the result of `first` can stand for it where the memory that they read is the same, after
  // `merge_repeat`.
  uint32_t (*is_repeat)(struct PassmillContext *cx, PassmillHandle repeat, PassmillHandle first);
  // Takes from `first` the flags and metadata about its result that its `repeat` lacks.
  void (*merge_repeat)(struct PassmillContext *cx, PassmillHandle repeat, PassmillHandle first);
  // `USE_COUNT`, or `most` if that is less. Unless the value is a constant, it takes time for no
  // more uses than that.
  uint64_t (*count_uses)(struct PassmillContext *cx, PassmillHandle value, uint64_t most);
  // Removes the entry of a phi that has operand `index`, in constant time. The last entry takes
  // its place.
  void (*remove_incoming)(struct PassmillContext *cx, PassmillHandle phi, uint64_t index);
} PassmillSimplifyTable;

// `passmill.rewrites/1`. The first release lacks it, so ask for it as optional, and make every
// rewrite where it is missing.
typedef struct PassmillRewritesTable {
  // 1 if the pass may make its next rewrite, which is of `subject`, or of the module if that is
  // null. Only a search for a wrong rewrite answers 0, and then does so for the rest of this
  // call of the pass.
  //
  // Ask once for each rewrite, when it is decided and before its first edit. The module must be
  // right whichever question is the first to be refused. A function pass's steps on the module
  // get 0 only when it has no runs, since those may need all that they do.
  uint32_t (*may_rewrite)(struct PassmillContext *cx, PassmillHandle subject);
} PassmillRewritesTable;

// `passmill.pointers/1`. The first release lacks it, so ask for it as optional.
typedef struct PassmillPointersTable {
  // Makes every pointer of the module opaque, and translates what the LLVM that reads the output
  // would then refuse. It does nothing if they are opaque already. For module passes.
  //
  // OpenCL and SPIR-V handles become bare pointers if `target_types` is 0, and target extension
  // types if it is 1. A host refuses a number that it does not know. It makes the remarks and
  // counters. Get every handle anew afterwards: an old one may be of something that the module no
  // longer uses.
  void (*make_opaque)(struct PassmillContext *cx, uint32_t target_types);
} PassmillPointersTable;

// `passmill.files/1`. The first release lacks it, so ask for it as optional.
typedef struct PassmillFilesTable {
  // During `PassInfo::create`, and on its thread, says that `option`,
  // a string within those given, names a file that the pass reads. The host lists the file as a
  // dependency, and lets no output replace it. It need not exist yet.
  //
  // Returns the path to open, in which a relative one has been joined to the folder of the
  // configuration that gave it. A zero follows it, which its length leaves out, and it lasts
  // until `create` returns. It is null if `option` is no string, or an empty one.
  struct PassmillBytes (*input_file)(const struct PassmillHost *host,
                                     const struct PassmillOptionValue *option);
} PassmillFilesTable;

// One access of memory. The handles that its shape does not mention are null.
typedef struct PassmillAccess {
  // Its direction, and how it is made.
  PassmillAccessFlags flags;
  // What it covers. Take a shape that you do not know for `UNKNOWN`.
  PassmillAccessShape shape;
  // Which operand is the address.
  uint64_t operand;
  // The alignment in bytes that the address has, or each of them has; 0 if none is known.
  uint64_t alignment;
  // A type.
  PassmillHandle value_type;
  // An unsigned integer.
  PassmillHandle count;
  // A vector of `i1`.
  PassmillHandle mask;
  // A signed integer.
  PassmillHandle stride;
} PassmillAccess;

// A list of accesses.
typedef struct PassmillAccessList {
  // The first item.
  const struct PassmillAccess *pointer;
  // How many items there are.
  uint64_t length;
} PassmillAccessList;

// `passmill.instrument/1`. The first release lacks it.
typedef struct PassmillInstrumentTable {
  // The accesses of memory that an instruction itself makes, in the order of its operands. A
  // call of a function that is no intrinsic has only the copies of its `byval` arguments, and
  // inline assembly only its operands in memory.
  struct PassmillAccessList (*accesses)(struct PassmillContext *cx, PassmillHandle instruction);
  // 1 if instrumentation may look at a function or an instruction. It may not at a declaration,
  // at a function that is `naked` or has `disable_sanitizer_instrumentation`, and at the
  // instructions in these; nor at a debug marker, at an instruction with `!nosanitize`, and at
  // an access of a `swifterror` slot.
  uint32_t (*may_instrument)(struct PassmillContext *cx, PassmillHandle subject);
  // An instruction and all after it in its block, debug markers too: what a split moves. It
  // takes no longer for a long block, so splitting one from its end on is linear.
  struct PassmillHandleList (*rest_of_block)(struct PassmillContext *cx, PassmillHandle first);
  // The symbol that `name` means to the linker, of whatever kind and type. If there is none, it
  // is added as by `BuildTable::symbol`.
  //
  // A local symbol counts only if this pass has added it. Any other gives up the name and gets
  // a suffix, in a function pass when all runs have ended. If it is in `llvm.used` or
  // `llvm.compiler.used`, assembly may know it by that name, and the call is refused.
  PassmillHandle (*declare)(struct PassmillContext *cx,
                            PassmillKind kind,
                            struct PassmillBytes name,
                            PassmillHandle stored_type,
                            uint32_t address_space);
  // Adds attributes to a named function if it is a declaration, each in the place of any with
  // its keyword or key. A function pass may do so for a function that it has not added, which
  // then gets them when all runs have ended.
  void (*add_to_declaration)(struct PassmillContext *cx,
                             PassmillHandle function,
                             PassmillSlot slot,
                             struct PassmillHandleList attributes);
} PassmillInstrumentTable;

// `passmill.retype/1`, for module passes. The first release lacks it.
typedef struct PassmillRetypeTable {
  // The integers, floats and strings of bytes whose type a map of types would change, each with
  // its new type. The module need not use them all.
  struct PassmillPairList (*literals)(struct PassmillContext *cx, struct PassmillPairList types);
  // `TransformTable::map_types`, in which each first
  // constant of `literals` becomes the second, which has its new type.
  void (*map_types)(struct PassmillContext *cx,
                    struct PassmillPairList types,
                    struct PassmillPairList literals);
} PassmillRetypeTable;

// A plugin's answer when it is asked for a table.
typedef struct PassmillOfferedTable {
  // The table, which lives as long as the process, or null if the plugin has none.
  const void *table;
  // Its `TypeLayout`, or null from C.
  const void *layout;
} PassmillOfferedTable;

// What a plugin offers the host.
typedef struct PassmillPluginEntry {
  // Called first, and once. The plugin asks here for every table that it needs.
  PassmillStatus (*init)(const struct PassmillHost *host);
  // The plugin's table of this name. A later host may ask for names that it does not know.
  struct PassmillOfferedTable (*query)(struct PassmillBytes name);
} PassmillPluginEntry;

// The names by which tables are asked for.
#define PASSMILL_PASSES_TABLE "passmill.passes/1"
#define PASSMILL_SETUP_TABLE "passmill.setup/1"
#define PASSMILL_READ_TABLE "passmill.read/1"
#define PASSMILL_EDIT_TABLE "passmill.edit/1"
#define PASSMILL_BUILD_TABLE "passmill.build/1"
#define PASSMILL_ATTRIBUTES_TABLE "passmill.attributes/1"
#define PASSMILL_METADATA_TABLE "passmill.metadata/1"
#define PASSMILL_MEANING_TABLE "passmill.meaning/1"
#define PASSMILL_TRANSFORM_TABLE "passmill.transform/1"
#define PASSMILL_REPORT_TABLE "passmill.report/1"
#define PASSMILL_STABILITY_TABLE "passmill.stability/1"
#define PASSMILL_EFFECTS_TABLE "passmill.effects/1"
#define PASSMILL_INTERPROCEDURAL_TABLE "passmill.interprocedural/1"
#define PASSMILL_ALIAS_TABLE "passmill.alias/1"
#define PASSMILL_SIMPLIFY_TABLE "passmill.simplify/1"
#define PASSMILL_REWRITES_TABLE "passmill.rewrites/1"
#define PASSMILL_POINTERS_TABLE "passmill.pointers/1"
#define PASSMILL_FILES_TABLE "passmill.files/1"
#define PASSMILL_INSTRUMENT_TABLE "passmill.instrument/1"
#define PASSMILL_RETYPE_TABLE "passmill.retype/1"

// The answer when a number is absent or unknown and zero would be a real answer.
#define PASSMILL_NO_NUMBER UINT64_C(0xFFFFFFFFFFFFFFFF)

// ---- PassmillStatus ----

// It worked.
#define PASSMILL_STATUS_OK ((PassmillStatus)0u)
// It failed. The plugin should have told the host why.
#define PASSMILL_STATUS_FAILED ((PassmillStatus)1u)
// It panicked, and has reported the message at `Level::PANIC`.
#define PASSMILL_STATUS_PANICKED ((PassmillStatus)2u)

// ---- PassmillNeed ----

// A host without the table must refuse the plugin.
#define PASSMILL_NEED_REQUIRED ((PassmillNeed)0u)
// The plugin works without it.
#define PASSMILL_NEED_OPTIONAL ((PassmillNeed)1u)

// ---- PassmillLevel ----

// No event is wanted.
#define PASSMILL_LEVEL_OFF ((PassmillLevel)0u)
// Something is wrong.
#define PASSMILL_LEVEL_ERROR ((PassmillLevel)1u)
// Something may be wrong.
#define PASSMILL_LEVEL_WARN ((PassmillLevel)2u)
// Progress.
#define PASSMILL_LEVEL_INFO ((PassmillLevel)3u)
// Detail for the plugin's author.
#define PASSMILL_LEVEL_DEBUG ((PassmillLevel)4u)
// Every step.
#define PASSMILL_LEVEL_TRACE ((PassmillLevel)5u)
// The message and place of a panic on this thread. The host keeps it, and shows it if the
// call then returns `Status::PANICKED` or the process aborts.
#define PASSMILL_LEVEL_PANIC ((PassmillLevel)100u)

// ---- PassmillPassKind ----

// The whole module, once.
#define PASSMILL_PASS_KIND_MODULE ((PassmillPassKind)1u)
// Each selected function that has a body, several at once.
//
// It may read and edit that function, and read all else but other functions' bodies. It may
// make types, constants and metadata, and add and edit declarations and variables of its
// own. Runs on other functions see none of this: when all have ended, the additions join the
// module in function order, and declarations of one name become one. So do equal strings that
// are private, constant and `unnamed_addr`.
#define PASSMILL_PASS_KIND_FUNCTION ((PassmillPassKind)2u)

// ---- PassmillPassFlags ----

// It also runs on `optnone` functions, as instrumentation must.
#define PASSMILL_PASS_FLAGS_REQUIRED ((PassmillPassFlags)1u)
// A function pass is also run on the module, before its runs on functions, and may then do
// all that a module pass may. The runs see what it has done, and work on the functions that
// it has added too. No handle lasts from a step to a run. See `Property::MODULE_STEP`.
#define PASSMILL_PASS_FLAGS_STEP_BEFORE ((PassmillPassFlags)4u)
// The same after its runs, when their additions have joined the module.
#define PASSMILL_PASS_FLAGS_STEP_AFTER ((PassmillPassFlags)8u)

// ---- PassmillOptionKind ----

// True or false, as 1 or 0 in `integer`.
#define PASSMILL_OPTION_KIND_BOOLEAN ((PassmillOptionKind)1u)
// The number in `integer`.
#define PASSMILL_OPTION_KIND_INTEGER ((PassmillOptionKind)2u)
// The number in `real`.
#define PASSMILL_OPTION_KIND_REAL ((PassmillOptionKind)3u)
// The UTF-8 in `text`.
#define PASSMILL_OPTION_KIND_STRING ((PassmillOptionKind)4u)
// The values in `children`.
#define PASSMILL_OPTION_KIND_ARRAY ((PassmillOptionKind)5u)
// The values in `children`, each under its `key`.
#define PASSMILL_OPTION_KIND_TABLE ((PassmillOptionKind)6u)

// ---- PassmillRemarkKind ----

// The pass changed something.
#define PASSMILL_REMARK_KIND_APPLIED ((PassmillRemarkKind)1u)
// The pass left something, and why.
#define PASSMILL_REMARK_KIND_MISSED ((PassmillRemarkKind)2u)
// A fact that the pass found.
#define PASSMILL_REMARK_KIND_NOTE ((PassmillRemarkKind)3u)
// Something that the user should see even without asking for remarks.
#define PASSMILL_REMARK_KIND_WARNING ((PassmillRemarkKind)4u)

// ---- PassmillKind ----

// The module.
#define PASSMILL_KIND_MODULE ((PassmillKind)1u)
// A type.
#define PASSMILL_KIND_TYPE ((PassmillKind)2u)
// An instruction or a debug record.
#define PASSMILL_KIND_INSTRUCTION ((PassmillKind)3u)
// A function's parameter.
#define PASSMILL_KIND_ARGUMENT ((PassmillKind)4u)
// A basic block.
#define PASSMILL_KIND_BLOCK ((PassmillKind)5u)
// A function, declared or defined.
#define PASSMILL_KIND_FUNCTION ((PassmillKind)6u)
// A global variable.
#define PASSMILL_KIND_VARIABLE ((PassmillKind)7u)
// An alias.
#define PASSMILL_KIND_ALIAS ((PassmillKind)8u)
// An ifunc.
#define PASSMILL_KIND_IFUNC ((PassmillKind)9u)
// A constant that is no symbol, or inline assembly.
#define PASSMILL_KIND_CONSTANT ((PassmillKind)10u)
// Metadata as an operand, such as `metadata i32 %x` or `metadata !7`.
#define PASSMILL_KIND_METADATA_VALUE ((PassmillKind)11u)
// A metadata node.
#define PASSMILL_KIND_NODE ((PassmillKind)12u)
// A named list of nodes, such as `!llvm.ident`.
#define PASSMILL_KIND_NAMED_METADATA ((PassmillKind)13u)
// An attribute.
#define PASSMILL_KIND_ATTRIBUTE ((PassmillKind)14u)
// A comdat.
#define PASSMILL_KIND_COMDAT ((PassmillKind)15u)

// ---- PassmillSide ----

// Right before the anchor, which is of the same kind.
#define PASSMILL_SIDE_BEFORE ((PassmillSide)1u)
// Right after the anchor, which is of the same kind.
#define PASSMILL_SIDE_AFTER ((PassmillSide)2u)
// First inside the anchor: a block, a function or the module.
#define PASSMILL_SIDE_START ((PassmillSide)3u)
// Last inside the anchor.
#define PASSMILL_SIDE_END ((PassmillSide)4u)

// ---- PassmillRelation ----

// Every path to `b` passes `a`. Of two blocks: a block dominates itself, and every block
// dominates an unreachable one. Of a value and an instruction or block: `a` may be used
// right before `b`, or at its start.
#define PASSMILL_RELATION_DOMINATES ((PassmillRelation)1u)
// Every path from the block `b` out of the function passes the block `a`.
#define PASSMILL_RELATION_POST_DOMINATES ((PassmillRelation)2u)
// The instruction `a` is earlier than `b` in their common block.
#define PASSMILL_RELATION_PRECEDES ((PassmillRelation)3u)
// The block or instruction `b` is in the loop whose header is `a`.
#define PASSMILL_RELATION_LOOP_CONTAINS ((PassmillRelation)4u)
// Two instructions differ at most in their operands' values, their names and metadata.
#define PASSMILL_RELATION_SAME_OPERATION ((PassmillRelation)5u)

// ---- PassmillTypeKind ----

// `void`
#define PASSMILL_TYPE_KIND_VOID ((PassmillTypeKind)1u)
// `iN`
#define PASSMILL_TYPE_KIND_INTEGER ((PassmillTypeKind)2u)
// `ptr` or `T*`
#define PASSMILL_TYPE_KIND_POINTER ((PassmillTypeKind)3u)
// `[N x T]`
#define PASSMILL_TYPE_KIND_ARRAY ((PassmillTypeKind)4u)
// `<N x T>` or `<vscale x N x T>`
#define PASSMILL_TYPE_KIND_VECTOR ((PassmillTypeKind)5u)
// A literal or named struct.
#define PASSMILL_TYPE_KIND_STRUCT ((PassmillTypeKind)6u)
// `R (P, ...)`
#define PASSMILL_TYPE_KIND_FUNCTION ((PassmillTypeKind)7u)
// `target("name", T, N)`
#define PASSMILL_TYPE_KIND_TARGET ((PassmillTypeKind)8u)
// `label`
#define PASSMILL_TYPE_KIND_LABEL ((PassmillTypeKind)9u)
// `metadata`
#define PASSMILL_TYPE_KIND_METADATA ((PassmillTypeKind)10u)
// `token`
#define PASSMILL_TYPE_KIND_TOKEN ((PassmillTypeKind)11u)
// `half`
#define PASSMILL_TYPE_KIND_HALF ((PassmillTypeKind)12u)
// `bfloat`
#define PASSMILL_TYPE_KIND_BFLOAT ((PassmillTypeKind)13u)
// `float`
#define PASSMILL_TYPE_KIND_FLOAT ((PassmillTypeKind)14u)
// `double`
#define PASSMILL_TYPE_KIND_DOUBLE ((PassmillTypeKind)15u)
// `x86_fp80`
#define PASSMILL_TYPE_KIND_X86_FP80 ((PassmillTypeKind)16u)
// `fp128`
#define PASSMILL_TYPE_KIND_FP128 ((PassmillTypeKind)17u)
// `ppc_fp128`
#define PASSMILL_TYPE_KIND_PPC_FP128 ((PassmillTypeKind)18u)
// `x86_mmx`
#define PASSMILL_TYPE_KIND_X86_MMX ((PassmillTypeKind)19u)
// `x86_amx`
#define PASSMILL_TYPE_KIND_X86_AMX ((PassmillTypeKind)20u)
// `bN`: bits of memory, which are no number. It has `SIZE_IN_BITS`, and no `BIT_WIDTH`.
#define PASSMILL_TYPE_KIND_BYTE ((PassmillTypeKind)21u)

// ---- PassmillTypeFlags ----

// A struct without padding.
#define PASSMILL_TYPE_FLAGS_PACKED ((PassmillTypeFlags)1u)
// A function that takes further arguments.
#define PASSMILL_TYPE_FLAGS_VARIADIC ((PassmillTypeFlags)2u)
// A vector whose length is a multiple of `vscale`.
#define PASSMILL_TYPE_FLAGS_SCALABLE ((PassmillTypeFlags)4u)
// A struct that is known by its identity, not by its fields.
#define PASSMILL_TYPE_FLAGS_NAMED ((PassmillTypeFlags)8u)
// A named struct with no body.
#define PASSMILL_TYPE_FLAGS_OPAQUE ((PassmillTypeFlags)16u)

// ---- PassmillAttributeForm ----

// A keyword with optional arguments: `nounwind`, `align 8`, `byval(i32)`, `memory(read)`.
#define PASSMILL_ATTRIBUTE_FORM_KEYWORD ((PassmillAttributeForm)1u)
// A quoted key with an optional value: `"target-cpu"="znver3"`.
#define PASSMILL_ATTRIBUTE_FORM_STRING ((PassmillAttributeForm)2u)

// ---- PassmillSlot ----

// The result.
#define PASSMILL_SLOT_RESULT ((PassmillSlot)4294967294u)
// The function, call or variable itself.
#define PASSMILL_SLOT_WHOLE ((PassmillSlot)4294967295u)

// ---- PassmillFieldKind ----

// `null`
#define PASSMILL_FIELD_KIND_NULL ((PassmillFieldKind)0u)
// The node in `handle`.
#define PASSMILL_FIELD_KIND_NODE ((PassmillFieldKind)1u)
// The value in `handle`.
#define PASSMILL_FIELD_KIND_VALUE ((PassmillFieldKind)2u)
// The string in `text`, without quotes or escapes.
#define PASSMILL_FIELD_KIND_STRING ((PassmillFieldKind)3u)
// A number or keywords in `text`, as LLVM writes them: `42`, `DIFlagA | DIFlagB`.
#define PASSMILL_FIELD_KIND_LITERAL ((PassmillFieldKind)4u)
// The distinct node that is being made. It reads back as `NODE`.
#define PASSMILL_FIELD_KIND_ITSELF ((PassmillFieldKind)5u)
// The operands of the tuple in `handle`, written in braces as `GenericDINode` has them.
#define PASSMILL_FIELD_KIND_BRACED ((PassmillFieldKind)6u)

// ---- PassmillConstantKind ----

// An integer: `WORDS`.
#define PASSMILL_CONSTANT_KIND_INTEGER ((PassmillConstantKind)1u)
// A float: its bits in `WORDS`, as a `bitcast` to an integer gives them.
#define PASSMILL_CONSTANT_KIND_FLOAT ((PassmillConstantKind)2u)
// `null` or `zeroinitializer`. Made for an integer or float type, it gives that zero.
#define PASSMILL_CONSTANT_KIND_ZERO ((PassmillConstantKind)3u)
// `undef`
#define PASSMILL_CONSTANT_KIND_UNDEF ((PassmillConstantKind)4u)
// `poison`
#define PASSMILL_CONSTANT_KIND_POISON ((PassmillConstantKind)5u)
// The token `none`.
#define PASSMILL_CONSTANT_KIND_NONE ((PassmillConstantKind)6u)
// An array, struct or vector: `OPERANDS`.
#define PASSMILL_CONSTANT_KIND_AGGREGATE ((PassmillConstantKind)7u)
// An array written `c"..."`. One of `i8` has `BYTES`; one of `b8` has only its members.
#define PASSMILL_CONSTANT_KIND_BYTES ((PassmillConstantKind)8u)
// A vector with one operand in every lane. It is made in a form that the dialect has.
#define PASSMILL_CONSTANT_KIND_SPLAT ((PassmillConstantKind)9u)
// A constant expression, which has the properties of an instruction.
#define PASSMILL_CONSTANT_KIND_EXPRESSION ((PassmillConstantKind)10u)
// `blockaddress`, with a function and a block as operands.
#define PASSMILL_CONSTANT_KIND_BLOCK_ADDRESS ((PassmillConstantKind)11u)
// `dso_local_equivalent`, with one operand.
#define PASSMILL_CONSTANT_KIND_DSO_LOCAL_EQUIVALENT ((PassmillConstantKind)12u)
// `no_cfi`, with one operand.
#define PASSMILL_CONSTANT_KIND_NO_CFI ((PassmillConstantKind)13u)
// `ptrauth`, with its operands as written.
#define PASSMILL_CONSTANT_KIND_POINTER_AUTHENTICATION ((PassmillConstantKind)14u)
// Inline assembly: `ASSEMBLY`, `CONSTRAINTS`, `ASSEMBLY_FLAGS`.
#define PASSMILL_CONSTANT_KIND_ASSEMBLY ((PassmillConstantKind)15u)
// A symbol's address. It is not made as a constant.
#define PASSMILL_CONSTANT_KIND_SYMBOL ((PassmillConstantKind)16u)
// A constant of a byte type, whose one operand is the integer with the same bits.
#define PASSMILL_CONSTANT_KIND_BYTE ((PassmillConstantKind)17u)

// ---- PassmillAssemblyFlags ----

// `sideeffect`
#define PASSMILL_ASSEMBLY_FLAGS_SIDE_EFFECT ((PassmillAssemblyFlags)1u)
// `alignstack`
#define PASSMILL_ASSEMBLY_FLAGS_ALIGN_STACK ((PassmillAssemblyFlags)2u)
// `inteldialect`
#define PASSMILL_ASSEMBLY_FLAGS_INTEL_DIALECT ((PassmillAssemblyFlags)4u)
// `unwind`
#define PASSMILL_ASSEMBLY_FLAGS_UNWIND ((PassmillAssemblyFlags)8u)

// ---- PassmillOpcode ----

// `ret`: `value?`
#define PASSMILL_OPCODE_RET ((PassmillOpcode)1u)
// `br`: `target` or `condition, then, else`
#define PASSMILL_OPCODE_BR ((PassmillOpcode)2u)
// `switch`: `value, default, (case, target)...`
#define PASSMILL_OPCODE_SWITCH ((PassmillOpcode)3u)
// `indirectbr`: `address, target...`
#define PASSMILL_OPCODE_INDIRECT_BR ((PassmillOpcode)4u)
// `invoke`: `argument..., bundle operand..., normal, unwind, callee`
#define PASSMILL_OPCODE_INVOKE ((PassmillOpcode)5u)
// `resume`: `exception`
#define PASSMILL_OPCODE_RESUME ((PassmillOpcode)6u)
// `unreachable`
#define PASSMILL_OPCODE_UNREACHABLE ((PassmillOpcode)7u)
// `cleanupret`: `pad, unwind?`
#define PASSMILL_OPCODE_CLEANUP_RET ((PassmillOpcode)8u)
// `catchret`: `pad, target`
#define PASSMILL_OPCODE_CATCH_RET ((PassmillOpcode)9u)
// `catchswitch`: `parent, unwind?, handler...`
#define PASSMILL_OPCODE_CATCH_SWITCH ((PassmillOpcode)10u)
// `callbr`: `argument..., bundle operand..., default, indirect..., callee`
#define PASSMILL_OPCODE_CALL_BR ((PassmillOpcode)11u)
// `fneg`: `value`
#define PASSMILL_OPCODE_FNEG ((PassmillOpcode)12u)
// `add`: `left, right`
#define PASSMILL_OPCODE_ADD ((PassmillOpcode)13u)
// `fadd`: `left, right`
#define PASSMILL_OPCODE_FADD ((PassmillOpcode)14u)
// `sub`: `left, right`
#define PASSMILL_OPCODE_SUB ((PassmillOpcode)15u)
// `fsub`: `left, right`
#define PASSMILL_OPCODE_FSUB ((PassmillOpcode)16u)
// `mul`: `left, right`
#define PASSMILL_OPCODE_MUL ((PassmillOpcode)17u)
// `fmul`: `left, right`
#define PASSMILL_OPCODE_FMUL ((PassmillOpcode)18u)
// `udiv`: `left, right`
#define PASSMILL_OPCODE_UDIV ((PassmillOpcode)19u)
// `sdiv`: `left, right`
#define PASSMILL_OPCODE_SDIV ((PassmillOpcode)20u)
// `fdiv`: `left, right`
#define PASSMILL_OPCODE_FDIV ((PassmillOpcode)21u)
// `urem`: `left, right`
#define PASSMILL_OPCODE_UREM ((PassmillOpcode)22u)
// `srem`: `left, right`
#define PASSMILL_OPCODE_SREM ((PassmillOpcode)23u)
// `frem`: `left, right`
#define PASSMILL_OPCODE_FREM ((PassmillOpcode)24u)
// `shl`: `left, right`
#define PASSMILL_OPCODE_SHL ((PassmillOpcode)25u)
// `lshr`: `left, right`
#define PASSMILL_OPCODE_LSHR ((PassmillOpcode)26u)
// `ashr`: `left, right`
#define PASSMILL_OPCODE_ASHR ((PassmillOpcode)27u)
// `and`: `left, right`
#define PASSMILL_OPCODE_AND ((PassmillOpcode)28u)
// `or`: `left, right`
#define PASSMILL_OPCODE_OR ((PassmillOpcode)29u)
// `xor`: `left, right`
#define PASSMILL_OPCODE_XOR ((PassmillOpcode)30u)
// `alloca`: `count`
#define PASSMILL_OPCODE_ALLOCA ((PassmillOpcode)31u)
// `load`: `pointer`
#define PASSMILL_OPCODE_LOAD ((PassmillOpcode)32u)
// `store`: `value, pointer`
#define PASSMILL_OPCODE_STORE ((PassmillOpcode)33u)
// `getelementptr`: `pointer, index...`
#define PASSMILL_OPCODE_GEP ((PassmillOpcode)34u)
// `fence`
#define PASSMILL_OPCODE_FENCE ((PassmillOpcode)35u)
// `cmpxchg`: `pointer, expected, new`
#define PASSMILL_OPCODE_CMPXCHG ((PassmillOpcode)36u)
// `atomicrmw`: `pointer, value`
#define PASSMILL_OPCODE_ATOMIC_RMW ((PassmillOpcode)37u)
// `trunc`: `value`
#define PASSMILL_OPCODE_TRUNC ((PassmillOpcode)38u)
// `zext`: `value`
#define PASSMILL_OPCODE_ZEXT ((PassmillOpcode)39u)
// `sext`: `value`
#define PASSMILL_OPCODE_SEXT ((PassmillOpcode)40u)
// `fptoui`: `value`
#define PASSMILL_OPCODE_FP_TO_UI ((PassmillOpcode)41u)
// `fptosi`: `value`
#define PASSMILL_OPCODE_FP_TO_SI ((PassmillOpcode)42u)
// `uitofp`: `value`
#define PASSMILL_OPCODE_UI_TO_FP ((PassmillOpcode)43u)
// `sitofp`: `value`
#define PASSMILL_OPCODE_SI_TO_FP ((PassmillOpcode)44u)
// `fptrunc`: `value`
#define PASSMILL_OPCODE_FP_TRUNC ((PassmillOpcode)45u)
// `fpext`: `value`
#define PASSMILL_OPCODE_FP_EXT ((PassmillOpcode)46u)
// `ptrtoint`: `value`
#define PASSMILL_OPCODE_PTR_TO_INT ((PassmillOpcode)47u)
// `ptrtoaddr`: `value`
#define PASSMILL_OPCODE_PTR_TO_ADDR ((PassmillOpcode)48u)
// `inttoptr`: `value`
#define PASSMILL_OPCODE_INT_TO_PTR ((PassmillOpcode)49u)
// `bitcast`: `value`
#define PASSMILL_OPCODE_BITCAST ((PassmillOpcode)50u)
// `addrspacecast`: `value`
#define PASSMILL_OPCODE_ADDR_SPACE_CAST ((PassmillOpcode)51u)
// `cleanuppad`: `argument..., parent`
#define PASSMILL_OPCODE_CLEANUP_PAD ((PassmillOpcode)52u)
// `catchpad`: `argument..., parent`
#define PASSMILL_OPCODE_CATCH_PAD ((PassmillOpcode)53u)
// `icmp`: `left, right`
#define PASSMILL_OPCODE_ICMP ((PassmillOpcode)54u)
// `fcmp`: `left, right`
#define PASSMILL_OPCODE_FCMP ((PassmillOpcode)55u)
// `phi`: `(value, block)...`
#define PASSMILL_OPCODE_PHI ((PassmillOpcode)56u)
// `call`: `argument..., bundle operand..., callee`
#define PASSMILL_OPCODE_CALL ((PassmillOpcode)57u)
// `select`: `condition, then, else`
#define PASSMILL_OPCODE_SELECT ((PassmillOpcode)58u)
// `va_arg`: `list`
#define PASSMILL_OPCODE_VA_ARG ((PassmillOpcode)59u)
// `extractelement`: `vector, index`
#define PASSMILL_OPCODE_EXTRACT_ELEMENT ((PassmillOpcode)60u)
// `insertelement`: `vector, element, index`
#define PASSMILL_OPCODE_INSERT_ELEMENT ((PassmillOpcode)61u)
// `shufflevector`: `first, second, mask`
#define PASSMILL_OPCODE_SHUFFLE_VECTOR ((PassmillOpcode)62u)
// `extractvalue`: `aggregate`
#define PASSMILL_OPCODE_EXTRACT_VALUE ((PassmillOpcode)63u)
// `insertvalue`: `aggregate, element`
#define PASSMILL_OPCODE_INSERT_VALUE ((PassmillOpcode)64u)
// `landingpad`: `clause...`
#define PASSMILL_OPCODE_LANDING_PAD ((PassmillOpcode)65u)
// `freeze`: `value`
#define PASSMILL_OPCODE_FREEZE ((PassmillOpcode)66u)
// A debug record such as `#dbg_value`, which `RECORD_NAME` tells. Its operands are the
// metadata values that the matching `llvm.dbg.*` call would have as arguments.
#define PASSMILL_OPCODE_DEBUG_RECORD ((PassmillOpcode)67u)

// ---- PassmillPredicate ----

// `icmp eq`
#define PASSMILL_PREDICATE_EQ ((PassmillPredicate)1u)
// `icmp ne`
#define PASSMILL_PREDICATE_NE ((PassmillPredicate)2u)
// `icmp ugt`
#define PASSMILL_PREDICATE_UGT ((PassmillPredicate)3u)
// `icmp uge`
#define PASSMILL_PREDICATE_UGE ((PassmillPredicate)4u)
// `icmp ult`
#define PASSMILL_PREDICATE_ULT ((PassmillPredicate)5u)
// `icmp ule`
#define PASSMILL_PREDICATE_ULE ((PassmillPredicate)6u)
// `icmp sgt`
#define PASSMILL_PREDICATE_SGT ((PassmillPredicate)7u)
// `icmp sge`
#define PASSMILL_PREDICATE_SGE ((PassmillPredicate)8u)
// `icmp slt`
#define PASSMILL_PREDICATE_SLT ((PassmillPredicate)9u)
// `icmp sle`
#define PASSMILL_PREDICATE_SLE ((PassmillPredicate)10u)
// `fcmp false`
#define PASSMILL_PREDICATE_FLOAT_FALSE ((PassmillPredicate)32u)
// `fcmp oeq`
#define PASSMILL_PREDICATE_FLOAT_OEQ ((PassmillPredicate)33u)
// `fcmp ogt`
#define PASSMILL_PREDICATE_FLOAT_OGT ((PassmillPredicate)34u)
// `fcmp oge`
#define PASSMILL_PREDICATE_FLOAT_OGE ((PassmillPredicate)35u)
// `fcmp olt`
#define PASSMILL_PREDICATE_FLOAT_OLT ((PassmillPredicate)36u)
// `fcmp ole`
#define PASSMILL_PREDICATE_FLOAT_OLE ((PassmillPredicate)37u)
// `fcmp one`
#define PASSMILL_PREDICATE_FLOAT_ONE ((PassmillPredicate)38u)
// `fcmp ord`
#define PASSMILL_PREDICATE_FLOAT_ORD ((PassmillPredicate)39u)
// `fcmp uno`
#define PASSMILL_PREDICATE_FLOAT_UNO ((PassmillPredicate)40u)
// `fcmp ueq`
#define PASSMILL_PREDICATE_FLOAT_UEQ ((PassmillPredicate)41u)
// `fcmp ugt`
#define PASSMILL_PREDICATE_FLOAT_UGT ((PassmillPredicate)42u)
// `fcmp uge`
#define PASSMILL_PREDICATE_FLOAT_UGE ((PassmillPredicate)43u)
// `fcmp ult`
#define PASSMILL_PREDICATE_FLOAT_ULT ((PassmillPredicate)44u)
// `fcmp ule`
#define PASSMILL_PREDICATE_FLOAT_ULE ((PassmillPredicate)45u)
// `fcmp une`
#define PASSMILL_PREDICATE_FLOAT_UNE ((PassmillPredicate)46u)
// `fcmp true`
#define PASSMILL_PREDICATE_FLOAT_TRUE ((PassmillPredicate)47u)

// ---- PassmillFlags ----

// `nuw`
#define PASSMILL_FLAGS_NUW ((PassmillFlags)1u)
// `nsw`
#define PASSMILL_FLAGS_NSW ((PassmillFlags)2u)
// `exact`
#define PASSMILL_FLAGS_EXACT ((PassmillFlags)4u)
// `disjoint`
#define PASSMILL_FLAGS_DISJOINT ((PassmillFlags)8u)
// `nneg`
#define PASSMILL_FLAGS_NNEG ((PassmillFlags)16u)
// `samesign`
#define PASSMILL_FLAGS_SAME_SIGN ((PassmillFlags)32u)
// `inbounds`
#define PASSMILL_FLAGS_INBOUNDS ((PassmillFlags)64u)
// `nusw` without `inbounds`, which implies it.
#define PASSMILL_FLAGS_NUSW ((PassmillFlags)128u)
// `reassoc`
#define PASSMILL_FLAGS_REASSOC ((PassmillFlags)256u)
// `nnan`
#define PASSMILL_FLAGS_NNAN ((PassmillFlags)512u)
// `ninf`
#define PASSMILL_FLAGS_NINF ((PassmillFlags)1024u)
// `nsz`
#define PASSMILL_FLAGS_NSZ ((PassmillFlags)2048u)
// `arcp`
#define PASSMILL_FLAGS_ARCP ((PassmillFlags)4096u)
// `contract`
#define PASSMILL_FLAGS_CONTRACT ((PassmillFlags)8192u)
// `afn`
#define PASSMILL_FLAGS_AFN ((PassmillFlags)16384u)
// `volatile`
#define PASSMILL_FLAGS_VOLATILE ((PassmillFlags)32768u)
// `cmpxchg weak`
#define PASSMILL_FLAGS_WEAK ((PassmillFlags)65536u)
// `alloca inalloca`
#define PASSMILL_FLAGS_INALLOCA ((PassmillFlags)131072u)
// `alloca swifterror`
#define PASSMILL_FLAGS_SWIFT_ERROR ((PassmillFlags)262144u)
// `landingpad cleanup`
#define PASSMILL_FLAGS_CLEANUP ((PassmillFlags)524288u)
// The second operand of this `catchswitch` is where it unwinds to.
#define PASSMILL_FLAGS_UNWINDS_TO_BLOCK ((PassmillFlags)1048576u)
// `tail call`
#define PASSMILL_FLAGS_TAIL ((PassmillFlags)2097152u)
// `musttail call`
#define PASSMILL_FLAGS_MUST_TAIL ((PassmillFlags)4194304u)
// `notail call`
#define PASSMILL_FLAGS_NO_TAIL ((PassmillFlags)8388608u)
// `atomicrmw elementwise`
#define PASSMILL_FLAGS_ELEMENTWISE ((PassmillFlags)16777216u)

// ---- PassmillGuarantees ----

// It reads no memory.
#define PASSMILL_GUARANTEES_NO_READ ((PassmillGuarantees)1u)
// It writes no memory, and is neither volatile nor ordered.
#define PASSMILL_GUARANTEES_NO_WRITE ((PassmillGuarantees)2u)
// It has no undefined behaviour, whatever its operands hold at run time.
#define PASSMILL_GUARANTEES_NO_TRAP ((PassmillGuarantees)4u)
// It neither unwinds nor runs for ever: control reaches what follows it.
#define PASSMILL_GUARANTEES_CONTINUES ((PassmillGuarantees)8u)
// It may also run where it did not, wherever its operands are available.
#define PASSMILL_GUARANTEES_SPECULATABLE ((PassmillGuarantees)16u)
// It is not convergent: it may be made to depend on a further condition.
#define PASSMILL_GUARANTEES_NOT_CONVERGENT ((PassmillGuarantees)32u)
// It may be copied, with a phi merging the copies' results.
#define PASSMILL_GUARANTEES_DUPLICABLE ((PassmillGuarantees)64u)
// It may be erased when nothing uses its result.
#define PASSMILL_GUARANTEES_REMOVABLE ((PassmillGuarantees)128u)
// It has nothing that `Assumptions::POISON` would drop.
#define PASSMILL_GUARANTEES_NO_POISON_ASSUMPTIONS ((PassmillGuarantees)256u)

// ---- PassmillAccessFlags ----

// It reads.
#define PASSMILL_ACCESS_FLAGS_READ ((PassmillAccessFlags)1u)
// It writes, or as `cmpxchg` may.
#define PASSMILL_ACCESS_FLAGS_WRITE ((PassmillAccessFlags)2u)
// It is volatile.
#define PASSMILL_ACCESS_FLAGS_VOLATILE ((PassmillAccessFlags)4u)
// It is atomic, as a whole or element by element.
#define PASSMILL_ACCESS_FLAGS_ATOMIC ((PassmillAccessFlags)8u)

// ---- PassmillAccessShape ----

// Any bytes of the object, or none. The address may be a vector of addresses.
#define PASSMILL_ACCESS_SHAPE_UNKNOWN ((PassmillAccessShape)0u)
// The store size of `value_type`.
#define PASSMILL_ACCESS_SHAPE_VALUE ((PassmillAccessShape)1u)
// `count` bytes, which may be none.
#define PASSMILL_ACCESS_SHAPE_BYTES ((PassmillAccessShape)2u)
// Of the vector `value_type` at the address, the lanes that `mask` has, and that are below
// `count` unless that is null.
#define PASSMILL_ACCESS_SHAPE_LANES ((PassmillAccessShape)3u)
// The lanes of `LANES`, one right after the other from the address on.
#define PASSMILL_ACCESS_SHAPE_PACKED_LANES ((PassmillAccessShape)4u)
// The lanes of `LANES`, each at its own lane of the address, which is a vector.
#define PASSMILL_ACCESS_SHAPE_SCATTERED_LANES ((PassmillAccessShape)5u)
// The lanes of `LANES`, each `stride` bytes after the one before.
#define PASSMILL_ACCESS_SHAPE_STRIDED_LANES ((PassmillAccessShape)6u)

// ---- PassmillMemoryGuarantees ----

// It reads nothing through its pointer arguments.
#define PASSMILL_MEMORY_GUARANTEES_NO_ARGUMENT_READ ((PassmillMemoryGuarantees)1u)
// It writes nothing through its pointer arguments.
#define PASSMILL_MEMORY_GUARANTEES_NO_ARGUMENT_WRITE ((PassmillMemoryGuarantees)2u)
// It reads nothing that the module cannot name.
#define PASSMILL_MEMORY_GUARANTEES_NO_INACCESSIBLE_READ ((PassmillMemoryGuarantees)4u)
// It writes nothing that the module cannot name.
#define PASSMILL_MEMORY_GUARANTEES_NO_INACCESSIBLE_WRITE ((PassmillMemoryGuarantees)8u)
// It reads no other memory.
#define PASSMILL_MEMORY_GUARANTEES_NO_OTHER_READ ((PassmillMemoryGuarantees)16u)
// It writes no other memory.
#define PASSMILL_MEMORY_GUARANTEES_NO_OTHER_WRITE ((PassmillMemoryGuarantees)32u)
// Nothing of the one argument that was asked about outlives the call.
#define PASSMILL_MEMORY_GUARANTEES_NO_CAPTURE ((PassmillMemoryGuarantees)64u)

// ---- PassmillAssumptions ----

// Those that make the result poison when they are false, such as `nsw` and `!range`.
#define PASSMILL_ASSUMPTIONS_POISON ((PassmillAssumptions)1u)
// Those that make behaviour undefined when they are false, such as `!noundef`.
#define PASSMILL_ASSUMPTIONS_UNDEFINED_BEHAVIOUR ((PassmillAssumptions)2u)
// Those by which a call or a function promises to have few effects or none, such as
// `memory(read)`, `nosync`, `willreturn` and a parameter's `nocapture`. When the pass ends, a
// function's calls and callers lose them too, and `nounwind` if a new call in it may throw.
#define PASSMILL_ASSUMPTIONS_EFFECTS ((PassmillAssumptions)4u)

// ---- PassmillOverlap ----

// They may share bytes.
#define PASSMILL_OVERLAP_POSSIBLE ((PassmillOverlap)0u)
// A write of one does not change the other.
#define PASSMILL_OVERLAP_DISJOINT ((PassmillOverlap)1u)
// They start at the same address, and have the same size.
#define PASSMILL_OVERLAP_EXACT ((PassmillOverlap)2u)

// ---- PassmillLinkFlags ----

// Only what the module declares and what that needs, from the libraries in any order. One of
// which nothing is needed is left out with its constructors.
#define PASSMILL_LINK_FLAGS_ONLY_NEEDED ((PassmillLinkFlags)1u)

// ---- PassmillProperty ----

// Number: the handle's `Kind`.
#define PASSMILL_PROPERTY_KIND ((PassmillProperty)1u)
// Truth: it has not been erased. No other property of an erased thing can be read.
#define PASSMILL_PROPERTY_IS_LIVE ((PassmillProperty)2u)
// Text, settable: the name, without `%`, `@`, `!` or `$`; absent if it has none. A name that
// is taken gets a suffix. Not settable for an attribute, a target type or a node
// (`DILocation`).
#define PASSMILL_PROPERTY_NAME ((PassmillProperty)3u)
// Text: the whole thing as it would be printed.
#define PASSMILL_PROPERTY_TEXT ((PassmillProperty)4u)
// Text: a value as it is printed where it is used, without its type: `%7`, `@f`.
#define PASSMILL_PROPERTY_OPERAND_TEXT ((PassmillProperty)5u)
// Handle: a value's type.
#define PASSMILL_PROPERTY_TYPE ((PassmillProperty)6u)
// Handle: a GEP's source element type, an alloca's allocated type, the function type of a call,
// a function or inline assembly, what another symbol holds, or an attribute's type. Settable
// for a GEP, alloca or call, whose `TYPE` follows.
#define PASSMILL_PROPERTY_STORED_TYPE ((PassmillProperty)7u)
// Handle: an instruction's block, or a block's or argument's function.
#define PASSMILL_PROPERTY_PARENT ((PassmillProperty)8u)
// Handle: the function that an instruction, block or argument is in.
#define PASSMILL_PROPERTY_FUNCTION ((PassmillProperty)9u)
// Handle: the next block, or the block's next instruction that is no debug marker.
#define PASSMILL_PROPERTY_NEXT ((PassmillProperty)10u)
// Handle: the opposite of `NEXT`.
#define PASSMILL_PROPERTY_PREVIOUS ((PassmillProperty)11u)
// List, settable: the operands of an instruction, or the nodes of named metadata. Also those
// of a constant, which cannot be set.
#define PASSMILL_PROPERTY_OPERANDS ((PassmillProperty)12u)
// Number: how many uses `ReadTable::uses` would list.
#define PASSMILL_PROPERTY_USE_COUNT ((PassmillProperty)13u)
// Truth: `USE_COUNT` is not zero. It is quicker to ask.
#define PASSMILL_PROPERTY_IS_USED ((PassmillProperty)14u)
// List: the debug markers that mention an instruction or argument.
#define PASSMILL_PROPERTY_DEBUG_USERS ((PassmillProperty)15u)
// Number, settable: an instruction's or symbol's alignment in bytes, or 0 if it states none.
// Of a type, its ABI alignment, or 0 if that is unknown.
#define PASSMILL_PROPERTY_ALIGNMENT ((PassmillProperty)16u)
// Text: the source file of an instruction, function, variable or debug node.
#define PASSMILL_PROPERTY_SOURCE_FILE ((PassmillProperty)17u)
// Text: the folder that `SOURCE_FILE` is relative to.
#define PASSMILL_PROPERTY_SOURCE_DIRECTORY ((PassmillProperty)18u)
// Number: its line in `SOURCE_FILE`, or 0.
#define PASSMILL_PROPERTY_SOURCE_LINE ((PassmillProperty)19u)
// Number: its column, or 0.
#define PASSMILL_PROPERTY_SOURCE_COLUMN ((PassmillProperty)20u)
// List: the functions, in order.
#define PASSMILL_PROPERTY_FUNCTIONS ((PassmillProperty)100u)
// List: the global variables, in order.
#define PASSMILL_PROPERTY_VARIABLES ((PassmillProperty)101u)
// List: the aliases, in order.
#define PASSMILL_PROPERTY_ALIASES ((PassmillProperty)102u)
// List: the ifuncs, in order.
#define PASSMILL_PROPERTY_IFUNCS ((PassmillProperty)103u)
// List: the comdats.
#define PASSMILL_PROPERTY_COMDATS ((PassmillProperty)104u)
// List: the named metadata.
#define PASSMILL_PROPERTY_NAMED_METADATA ((PassmillProperty)105u)
// List, for module passes: the named structs, and every other type that the module uses.
#define PASSMILL_PROPERTY_TYPES ((PassmillProperty)106u)
// Text, settable: the target triple.
#define PASSMILL_PROPERTY_TRIPLE ((PassmillProperty)107u)
// Text, settable: the data layout that the module states.
#define PASSMILL_PROPERTY_DATA_LAYOUT ((PassmillProperty)108u)
// Text, settable: `source_filename`.
#define PASSMILL_PROPERTY_SOURCE_FILENAME ((PassmillProperty)109u)
// Number: the oldest major version of LLVM that may have to read the output.
#define PASSMILL_PROPERTY_OLDEST_LLVM ((PassmillProperty)110u)
// Number: the newest one.
#define PASSMILL_PROPERTY_NEWEST_LLVM ((PassmillProperty)111u)
// Truth: pointers have a pointee type. A module pass may clear it; it must then call
// `map_types`, which makes opaque every typed pointer that its map does not replace.
#define PASSMILL_PROPERTY_TYPED_POINTERS ((PassmillProperty)112u)
// Truth: variables are described by debug records, not by `llvm.dbg.*` calls.
#define PASSMILL_PROPERTY_DEBUG_RECORDS ((PassmillProperty)113u)
// Truth: no other module calls into this one, except at its entry points.
#define PASSMILL_PROPERTY_WHOLE_PROGRAM ((PassmillProperty)114u)
// Truth: the user will see remarks that are no warnings.
#define PASSMILL_PROPERTY_REMARKS_WANTED ((PassmillProperty)115u)
// Truth: there is a data layout to go by. If not, every size is unknown.
#define PASSMILL_PROPERTY_KNOWS_SIZES ((PassmillProperty)116u)
// Truth: the data layout is big-endian.
#define PASSMILL_PROPERTY_BIG_ENDIAN ((PassmillProperty)117u)
// Number: the address space of the stack.
#define PASSMILL_PROPERTY_ALLOCA_SPACE ((PassmillProperty)118u)
// Number: the address space of functions.
#define PASSMILL_PROPERTY_PROGRAM_SPACE ((PassmillProperty)119u)
// Number: the default address space of variables.
#define PASSMILL_PROPERTY_GLOBAL_SPACE ((PassmillProperty)120u)
// Numbers: the integer widths that the target's registers have.
#define PASSMILL_PROPERTY_NATIVE_WIDTHS ((PassmillProperty)121u)
// Number: which step of a function pass is running on the module, as its bit of
// `PassFlags`, or else 0. A host that takes those bits has this property.
#define PASSMILL_PROPERTY_MODULE_STEP ((PassmillProperty)140u)
// Truth: its target's object files have comdats. A host with `passmill.instrument/1` has this
// property.
#define PASSMILL_PROPERTY_HAS_COMDATS ((PassmillProperty)141u)
// Number: the `TypeKind`.
#define PASSMILL_PROPERTY_TYPE_KIND ((PassmillProperty)200u)
// Number: the `TypeFlags`. `PACKED` and `OPAQUE` are settable for a named
// struct.
#define PASSMILL_PROPERTY_TYPE_FLAGS ((PassmillProperty)201u)
// Number: the width of an integer or float type.
#define PASSMILL_PROPERTY_BIT_WIDTH ((PassmillProperty)202u)
// Number: the length of an array or vector type.
#define PASSMILL_PROPERTY_LENGTH ((PassmillProperty)203u)
// Number: the address space of a pointer type, or `NO_NUMBER` for another type.
#define PASSMILL_PROPERTY_ADDRESS_SPACE ((PassmillProperty)204u)
// Handle: an array's or vector's element, a typed pointer's pointee, or a function type's
// result.
#define PASSMILL_PROPERTY_ELEMENT_TYPE ((PassmillProperty)205u)
// List: a struct's fields, or a function or target type's type parameters. Settable for a
// named struct, which then has a body.
#define PASSMILL_PROPERTY_MEMBERS ((PassmillProperty)206u)
// Numbers: a target type's integer parameters.
#define PASSMILL_PROPERTY_TARGET_PARAMETERS ((PassmillProperty)207u)
// Truth: values of the type can be in memory.
#define PASSMILL_PROPERTY_IS_SIZED ((PassmillProperty)208u)
// Number: the size in bits. Each size is `NO_NUMBER` if it is unknown or scalable.
#define PASSMILL_PROPERTY_SIZE_IN_BITS ((PassmillProperty)209u)
// Number: the bytes that a store may write.
#define PASSMILL_PROPERTY_STORE_SIZE ((PassmillProperty)210u)
// Number: the bytes from one array element to the next.
#define PASSMILL_PROPERTY_ALLOC_SIZE ((PassmillProperty)211u)
// Number: what `vscale` is multiplied by to give a scalable type's `ALLOC_SIZE`.
#define PASSMILL_PROPERTY_SCALABLE_SIZE ((PassmillProperty)212u)
// Number: the preferred alignment in bytes, or 0 if it is unknown.
#define PASSMILL_PROPERTY_PREFERRED_ALIGNMENT ((PassmillProperty)213u)
// Numbers: the offset of each field of a struct in bytes; none if they are unknown or
// scalable.
#define PASSMILL_PROPERTY_FIELD_OFFSETS ((PassmillProperty)214u)
// Number: the bits in which a GEP on this pointer type computes, or `NO_NUMBER`.
#define PASSMILL_PROPERTY_INDEX_WIDTH ((PassmillProperty)215u)
// Truth: pointers of this type have no stable integer form.
#define PASSMILL_PROPERTY_NON_INTEGRAL ((PassmillProperty)216u)
// Number: the `ConstantKind`.
#define PASSMILL_PROPERTY_CONSTANT_KIND ((PassmillProperty)300u)
// Numbers: the bits of an integer or float, least significant word first, padded with zeros.
#define PASSMILL_PROPERTY_WORDS ((PassmillProperty)301u)
// Number: the lowest word of an integer, or an attribute's first number, or `NO_NUMBER` if it
// has none.
#define PASSMILL_PROPERTY_INTEGER ((PassmillProperty)302u)
// Text: the elements of a constant array of `i8`, if all are integers.
#define PASSMILL_PROPERTY_BYTES ((PassmillProperty)303u)
// Truth: it is zero, positive zero, `null`, or an aggregate of these.
#define PASSMILL_PROPERTY_IS_ZERO ((PassmillProperty)304u)
// Handle: the constant in every lane of a vector, however that is written.
#define PASSMILL_PROPERTY_SPLAT_VALUE ((PassmillProperty)305u)
// Numbers: a GEP expression's `inrange`: the operand that has it (to LLVM 18), or its two
// signed bounds.
#define PASSMILL_PROPERTY_IN_RANGE ((PassmillProperty)306u)
// Text: the code of inline assembly. Of the module, its assembly, which is settable.
#define PASSMILL_PROPERTY_ASSEMBLY ((PassmillProperty)307u)
// Text: the constraints of inline assembly.
#define PASSMILL_PROPERTY_CONSTRAINTS ((PassmillProperty)308u)
// Number: the `AssemblyFlags`.
#define PASSMILL_PROPERTY_ASSEMBLY_FLAGS ((PassmillProperty)309u)
// Number: the `Opcode` of an instruction or constant expression.
#define PASSMILL_PROPERTY_OPCODE ((PassmillProperty)400u)
// Number, settable: the `Flags`.
#define PASSMILL_PROPERTY_FLAGS ((PassmillProperty)401u)
// Number, settable: a comparison's `Predicate`.
#define PASSMILL_PROPERTY_PREDICATE ((PassmillProperty)402u)
// Numbers, settable: the indices of `extractvalue` or `insertvalue`.
#define PASSMILL_PROPERTY_INDICES ((PassmillProperty)403u)
// Text, settable: the atomic ordering, such as `seq_cst`; absent if it is not atomic.
#define PASSMILL_PROPERTY_ORDERING ((PassmillProperty)404u)
// Text, settable: the ordering of a `cmpxchg` that fails.
#define PASSMILL_PROPERTY_FAILURE_ORDERING ((PassmillProperty)405u)
// Text, settable: the `syncscope`; absent for the whole system.
#define PASSMILL_PROPERTY_SYNC_SCOPE ((PassmillProperty)406u)
// Text, settable: what an `atomicrmw` does, such as `xchg`.
#define PASSMILL_PROPERTY_ATOMIC_OPERATION ((PassmillProperty)407u)
// Handle, settable: the operand that a `call`, `invoke` or `callbr` calls.
#define PASSMILL_PROPERTY_CALLEE ((PassmillProperty)408u)
// List: a function's parameters, or a call's arguments, which are settable.
#define PASSMILL_PROPERTY_ARGUMENTS ((PassmillProperty)409u)
// Text, settable: that of a function or call, such as `ccc`, `spir_kernel` or `cc 1023`.
#define PASSMILL_PROPERTY_CALLING_CONVENTION ((PassmillProperty)410u)
// List: where a terminator or its block may go, one item an edge. Each item is settable; phis
// are not updated.
#define PASSMILL_PROPERTY_SUCCESSORS ((PassmillProperty)411u)
// Handle, settable: an instruction's `DILocation`.
#define PASSMILL_PROPERTY_DEBUG_LOCATION ((PassmillProperty)412u)
// Truth: it is a debug record or a call of `llvm.dbg.*`.
#define PASSMILL_PROPERTY_IS_DEBUG_MARKER ((PassmillProperty)413u)
// Text, settable: which debug marker it is, such as `dbg_value` or `dbg_label`. Only a
// record's can be set.
#define PASSMILL_PROPERTY_RECORD_NAME ((PassmillProperty)414u)
// Truth: it ends a block.
#define PASSMILL_PROPERTY_IS_TERMINATOR ((PassmillProperty)415u)
// Truth: it must be the first in its block after the phis, where an exception arrives.
#define PASSMILL_PROPERTY_IS_PAD ((PassmillProperty)416u)
// List: a function's blocks in order, the entry first.
#define PASSMILL_PROPERTY_BLOCKS ((PassmillProperty)500u)
// List: the instructions of a block or function in order, without debug markers.
#define PASSMILL_PROPERTY_INSTRUCTIONS ((PassmillProperty)501u)
// List: the same with debug markers.
#define PASSMILL_PROPERTY_ALL_INSTRUCTIONS ((PassmillProperty)502u)
// List: a block's phis.
#define PASSMILL_PROPERTY_PHIS ((PassmillProperty)503u)
// Handle: a function's entry block, or the first of a block's `INSTRUCTIONS`.
#define PASSMILL_PROPERTY_FIRST ((PassmillProperty)504u)
// Handle: a block's last instruction, if that is a terminator.
#define PASSMILL_PROPERTY_TERMINATOR ((PassmillProperty)505u)
// Handle: the first of a block's `INSTRUCTIONS` that is neither a phi nor a pad.
#define PASSMILL_PROPERTY_FIRST_INSERTION ((PassmillProperty)506u)
// List: the blocks that may go to a block, one item an edge.
#define PASSMILL_PROPERTY_PREDECESSORS ((PassmillProperty)507u)
// Number: which parameter an argument is, from 0.
#define PASSMILL_PROPERTY_POSITION ((PassmillProperty)508u)
// Truth: it is a function with no block, or a variable with no initialiser.
#define PASSMILL_PROPERTY_IS_DECLARATION ((PassmillProperty)600u)
// Truth: the pass is to work on this function: it has a body, the pipeline's `functions` match
// it, and it is not `optnone` or the pass is required.
#define PASSMILL_PROPERTY_IS_SELECTED ((PassmillProperty)601u)
// Truth: another definition, which may do something else, can replace this one.
#define PASSMILL_PROPERTY_IS_INTERPOSABLE ((PassmillProperty)602u)
// Text, settable: such as `external` or `linkonce_odr`.
#define PASSMILL_PROPERTY_LINKAGE ((PassmillProperty)603u)
// Text, settable: `default`, `hidden` or `protected`.
#define PASSMILL_PROPERTY_VISIBILITY ((PassmillProperty)604u)
// Text, settable: `dllimport`, `dllexport` or absent.
#define PASSMILL_PROPERTY_DLL_STORAGE ((PassmillProperty)605u)
// Text, settable: `generaldynamic`, `localdynamic`, `initialexec`, `localexec` or absent.
#define PASSMILL_PROPERTY_THREAD_LOCAL ((PassmillProperty)606u)
// Text, settable: `unnamed_addr`, `local_unnamed_addr` or absent.
#define PASSMILL_PROPERTY_UNNAMED_ADDRESS ((PassmillProperty)607u)
// Truth, settable: it is written `dso_local`.
#define PASSMILL_PROPERTY_DSO_LOCAL ((PassmillProperty)608u)
// Text, settable: the section.
#define PASSMILL_PROPERTY_SECTION ((PassmillProperty)609u)
// Text, settable: the partition.
#define PASSMILL_PROPERTY_PARTITION ((PassmillProperty)610u)
// Handle, settable: the comdat.
#define PASSMILL_PROPERTY_COMDAT ((PassmillProperty)611u)
// Handle, settable: a variable's initialiser, an alias's target or an ifunc's resolver.
#define PASSMILL_PROPERTY_INITIALIZER ((PassmillProperty)612u)
// Truth, settable: a variable is `constant`.
#define PASSMILL_PROPERTY_IS_READ_ONLY ((PassmillProperty)613u)
// Truth, settable: a variable is `externally_initialized`.
#define PASSMILL_PROPERTY_EXTERNALLY_INITIALIZED ((PassmillProperty)614u)
// Text, settable: a variable's `code_model`.
#define PASSMILL_PROPERTY_CODE_MODEL ((PassmillProperty)615u)
// Text, settable: a variable's sanitizer keywords, separated by spaces.
#define PASSMILL_PROPERTY_SANITIZER ((PassmillProperty)616u)
// Text, settable: a function's `gc`.
#define PASSMILL_PROPERTY_GARBAGE_COLLECTOR ((PassmillProperty)617u)
// Handle, settable: a function's personality.
#define PASSMILL_PROPERTY_PERSONALITY ((PassmillProperty)618u)
// Handle, settable: a function's prefix data.
#define PASSMILL_PROPERTY_PREFIX ((PassmillProperty)619u)
// Handle, settable: a function's prologue data.
#define PASSMILL_PROPERTY_PROLOGUE ((PassmillProperty)620u)
// Text, settable: a comdat's selection kind, such as `any`.
#define PASSMILL_PROPERTY_SELECTION ((PassmillProperty)621u)
// Number: the `AttributeForm`.
#define PASSMILL_PROPERTY_ATTRIBUTE_FORM ((PassmillProperty)700u)
// Text: a string attribute's value, or a keyword's arguments as LLVM writes them, without
// parentheses.
#define PASSMILL_PROPERTY_ATTRIBUTE_VALUE ((PassmillProperty)701u)
// Truth: a node is `distinct`.
#define PASSMILL_PROPERTY_IS_DISTINCT ((PassmillProperty)702u)
// Truth: a metadata value is a `DIArgList`.
#define PASSMILL_PROPERTY_IS_ARGUMENT_LIST ((PassmillProperty)703u)
// List: a function's reachable blocks, each after its dominators.
#define PASSMILL_PROPERTY_REVERSE_POST_ORDER ((PassmillProperty)800u)
// Truth: some path leads from the entry to this block.
#define PASSMILL_PROPERTY_IS_REACHABLE ((PassmillProperty)801u)
// Handle: a block's immediate dominator.
#define PASSMILL_PROPERTY_DOMINATOR ((PassmillProperty)802u)
// List: the blocks whose `DOMINATOR` this block is.
#define PASSMILL_PROPERTY_DOMINATED ((PassmillProperty)803u)
// Handle: a block's immediate post-dominator.
#define PASSMILL_PROPERTY_POST_DOMINATOR ((PassmillProperty)804u)
// List: the headers of a function's natural loops, each before those inside it.
#define PASSMILL_PROPERTY_LOOPS ((PassmillProperty)805u)
// Handle: the header of the innermost loop that a block or instruction is in.
#define PASSMILL_PROPERTY_LOOP ((PassmillProperty)806u)
// Handle: the header of the loop around the one with this header.
#define PASSMILL_PROPERTY_OUTER_LOOP ((PassmillProperty)807u)
// List: the blocks of the loop with this header and of those inside it, each after its
// dominators.
#define PASSMILL_PROPERTY_LOOP_BLOCKS ((PassmillProperty)808u)
// Number: how many loops a block is in.
#define PASSMILL_PROPERTY_LOOP_DEPTH ((PassmillProperty)809u)
// Truth: a block is on a cycle that can be entered at more than one block.
#define PASSMILL_PROPERTY_IN_IRREDUCIBLE_CYCLE ((PassmillProperty)810u)
// List, for module passes: the functions that a function calls directly, each once.
#define PASSMILL_PROPERTY_CALLEES ((PassmillProperty)811u)
// List, for module passes: the functions that call it directly, each once.
#define PASSMILL_PROPERTY_CALLERS ((PassmillProperty)812u)
// Truth, for module passes: it calls something that is neither a function nor inline assembly.
#define PASSMILL_PROPERTY_CALLS_INDIRECTLY ((PassmillProperty)813u)
// Truth, for module passes: it has a use other than as a callee, in a `blockaddress`, in
// metadata or in `llvm.used`. Of a block, for any pass: a `blockaddress` may name it.
#define PASSMILL_PROPERTY_ADDRESS_TAKEN ((PassmillProperty)814u)

#endif
