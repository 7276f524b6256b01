// The bridge: an LLVM pass plugin that writes the module as bitcode, runs passmill on that, and
// reads the result back into the same module. It is the only code that is built for each LLVM.
//
// `passmill bridge` puts a definition of DriverPath before this text.

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <utility>

using namespace llvm;

namespace {

Error failure(const Twine &Message) {
  return make_error<StringError>(Message, inconvertibleErrorCode());
}

/// A temporary folder that is removed with this object.
struct ScratchFolder {
  SmallString<128> Path;

  ~ScratchFolder() {
    if (!Path.empty())
      sys::fs::remove_directories(Path);
  }
};

std::error_code writeFile(StringRef Path, StringRef Bytes) {
  std::error_code Cause;
  raw_fd_ostream Stream(Path, Cause);
  if (Cause)
    return Cause;
  Stream << Bytes;
  Stream.close();
  Cause = Stream.error();
  Stream.clear_error();
  return Cause;
}

/// Runs passmill and returns its output. Its messages go straight to standard error.
Expected<std::string> runDriver(ArrayRef<StringRef> Arguments, StringRef Input) {
  SmallString<128> Parent, Made;
  sys::path::system_temp_directory(/*ErasedOnReboot=*/true, Parent);
  auto unwritable = [&](std::error_code Cause) {
    return failure("cannot write a temporary file in " + Parent + ": " + Cause.message() +
                   "; set TMPDIR to a folder that has room");
  };
  if (std::error_code Cause = sys::fs::createUniqueDirectory("passmill", Made))
    return unwritable(Cause);
  ScratchFolder Folder{Made};
  std::string In = (Made + "/in").str(), Out = (Made + "/out").str();
  // LLVM makes the folder for the group too.
  if (std::error_code Cause = sys::fs::setPermissions(Made, sys::fs::owner_all))
    return unwritable(Cause);
  if (std::error_code Cause = writeFile(In, Input))
    return unwritable(Cause);

  std::string OutFlag = "--output=" + Out;
  std::vector<StringRef> Words = {DriverPath, "run", OutFlag};
  Words.insert(Words.end(), Arguments.begin(), Arguments.end());
  std::string Cause;
  int Status = sys::ExecuteAndWait(DriverPath, Words, /*Env=*/{}, {StringRef(In), {}, {}},
                                   /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Cause);
  if (Status == -1)
    return failure(Twine("cannot run ") + DriverPath + ": " + Cause +
                   "; if it has moved, run `passmill bridge` again");
  if (Status != 0)
    return failure(Cause.empty() ? "stopped by the error above" : Cause);

  // The file appears only when it is complete, which a status of 0 does not prove.
  if (!sys::fs::exists(Out))
    return failure("the pipeline has ended with no result, as when a plugin ends its process");
  auto Output = MemoryBuffer::getFile(Out);
  if (!Output)
    return failure("cannot read " + Out + ": " + Output.getError().message());
  return (*Output)->getBuffer().str();
}

/// Removes all that reading would add again.
void empty(Module &M) {
  // Types outlive the module, and a name that is still taken would come back with a suffix.
  for (StructType *Type : M.getIdentifiedStructTypes())
    Type->setName("");
  M.dropAllReferences();
  std::vector<GlobalValue *> Globals;
  for (GlobalValue &Global : M.global_values())
    Globals.push_back(&Global);
  for (GlobalValue *Global : Globals) {
    Global->removeDeadConstantUsers();
    Global->replaceAllUsesWith(UndefValue::get(Global->getType()));
    Global->eraseFromParent();
  }
  while (!M.named_metadata_empty())
    M.eraseNamedMetadata(&*M.named_metadata_begin());
  M.getComdatSymbolTable().clear();
  M.setModuleInlineAsm("");
}

/// Moves all that `From` has into `M`, which is empty. Bitcode can only be read into a new module.
void moveInto(Module &M, Module &From) {
  M.setSourceFileName(From.getSourceFileName());
  M.setTargetTriple(From.getTargetTriple());
  M.setDataLayout(From.getDataLayout());
  M.setModuleInlineAsm(From.getModuleInlineAsm());
  for (GlobalObject &Object : From.global_objects())
    if (const Comdat *Old = Object.getComdat()) {
      Comdat *New = M.getOrInsertComdat(Old->getName());
      New->setSelectionKind(Old->getSelectionKind());
      Object.setComdat(New);
    }
  for (NamedMDNode &Old : From.named_metadata()) {
    NamedMDNode *New = M.getOrInsertNamedMetadata(Old.getName());
    for (MDNode *Node : Old.operands())
      New->addOperand(Node);
  }
#if LLVM_VERSION_MAJOR >= 18 && LLVM_VERSION_MAJOR <= 20
  From.setIsNewDbgInfoFormat(M.IsNewDbgInfoFormat);
#endif
  M.getFunctionList().splice(M.end(), From.getFunctionList());
#if LLVM_VERSION_MAJOR >= 17
  auto move = [&](auto Symbols, auto Insert) {
    for (auto &Symbol : make_early_inc_range(Symbols)) {
      Symbol.removeFromParent();
      Insert(&Symbol);
    }
  };
  move(From.globals(), [&](GlobalVariable *Variable) { M.insertGlobalVariable(Variable); });
  move(From.aliases(), [&](GlobalAlias *Alias) { M.insertAlias(Alias); });
  move(From.ifuncs(), [&](GlobalIFunc *IFunc) { M.insertIFunc(IFunc); });
#else
  M.getGlobalList().splice(M.global_end(), From.getGlobalList());
  M.getAliasList().splice(M.alias_end(), From.getAliasList());
  M.getIFuncList().splice(M.ifunc_end(), From.getIFuncList());
#endif
}

/// Makes `Bitcode` the contents of `M`. After a failure `M` is empty, since the compiler goes on.
Error replace(Module &M, StringRef Bitcode) {
  LLVMContext &Context = M.getContext();
  empty(M);
  // Forgets the old debug types, which the reader would reuse along with their compile unit.
  if (Context.isODRUniquingDebugTypes()) {
    Context.disableDebugTypeODRUniquing();
    Context.enableDebugTypeODRUniquing();
  }
  auto Read = parseBitcodeFile(MemoryBufferRef(Bitcode, M.getModuleIdentifier()), Context);
  if (!Read)
    return failure("LLVM cannot read the pipeline's output: " + toString(Read.takeError()));
  // The reader has verified a module that states the version of its debug information.
  if (getDebugMetadataVersionFromModule(**Read) != DEBUG_METADATA_VERSION && verifyModule(**Read, &errs()))
    return failure("LLVM refuses the pipeline's output, for the reason above");
  moveInto(M, **Read);
  return Error::success();
}

/// Runs the pipeline that the flag `Choice` names, if any. Returns whether the module changed.
Expected<bool> runPipeline(Module &M, ModuleAnalysisManager &Analyses, StringRef Choice) {
  SmallString<0> Before;
  {
#if LLVM_VERSION_MAJOR == 18
    // Its bitcode has no debug records.
    bool HasRecords = M.IsNewDbgInfoFormat;
    M.setIsNewDbgInfoFormat(false);
    auto Restore = make_scope_exit([&] { M.setIsNewDbgInfoFormat(HasRecords); });
#endif
    raw_svector_ostream Stream(Before);
    WriteBitcodeToFile(M, Stream);
  }
  std::string Version = "--llvm=" + std::to_string(LLVM_VERSION_MAJOR);
  std::string Name = "--input-name=" + M.getSourceFileName();
  std::vector<StringRef> Words = {"--bridge", "--emit=bc", "--empty-if-unchanged", Version, Name, "-"};
  if (!Choice.empty())
    Words.push_back(Choice);
  Expected<std::string> After = runDriver(Words, Before);
  if (!After)
    return After.takeError();
  // Reading would cost time, and reorder use lists, which can change the machine code.
  if (After->empty())
    return false;

  // Cached analyses point into the functions that are about to go.
  Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager().clear();
  Analyses.clear(M, M.getName());
  if (Error Failed = replace(M, *After))
    return Failed;
  return true;
}

/// What the passes of one pass builder share.
struct Schedule {
  /// The user's pipeline names `passmill`, so no position counts.
  bool IsNamed = false;
  /// The optimiser that is being put together has had its start, and not yet its end. One that has
  /// an end and no start belongs to a link.
  bool IsOpen = false;
  /// LLVM has asked for our passes.
  bool IsPlaced = false;
  /// The optimiser is known to prepare for a link.
  bool IsBeforeLink = false;
  /// The positions that have a pipeline. It is empty until we ask.
  std::string Positions;
};

/// Whether `-ffat-lto-objects` has put the module's bitcode aside, to optimise the rest again.
bool hasEmbeddedItself(const Module &M) {
  return any_of(M.globals(), [](auto &Global) { return Global.getSection() == ".llvm.lto"; });
}

struct PassmillPass : PassInfoMixin<PassmillPass> {
  std::shared_ptr<Schedule> Shared;
  /// `start`, `end` or `link`, or empty where the user's pipeline names this pass.
  StringRef Position;
  /// The flag that chooses the pipeline, or nothing for that of `[bridge]`.
  std::string Choice;

  PassmillPass(std::shared_ptr<Schedule> Shared, StringRef Position, std::string Choice)
      : Shared(std::move(Shared)), Position(Position), Choice(std::move(Choice)) {}

  static PassmillPass at(std::shared_ptr<Schedule> Shared, StringRef Position) {
    Shared->IsPlaced = true;
    return {std::move(Shared), Position, ("--position=" + Position).str()};
  }

  static StringRef name() { return "passmill"; }
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    Expected<bool> Changed = isDue(M);
    if (Changed && *Changed)
      Changed = runPipeline(M, Analyses, Choice);
    if (Changed)
      return *Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
    // Removes the unfinished output file, which opt would leave behind for make to trust.
    sys::RunInterruptHandlers();
    M.getContext().emitError("passmill: " + toString(Changed.takeError()));
    return PreservedAnalyses::none();
  }

  Expected<bool> isDue(const Module &M) {
    if (Position.empty() || Shared->IsNamed)
      return Position.empty();
    if (Position == "link" && hasEmbeddedItself(M))
      return false;
    if (Shared->Positions.empty()) {
      // A failure is reported once.
      Shared->Positions = "nowhere";
      std::string Name = "--input-name=" + M.getSourceFileName();
      std::vector<StringRef> Words = {"--bridge-positions", Name};
      // clang gives a module this flag before it optimises it for LTO.
      if (Position != "link" && !Shared->IsBeforeLink && !M.getModuleFlag("EnableSplitLTOUnit"))
        Words.push_back("--without-lto");
      Expected<std::string> Answer = runDriver(Words, "");
      if (!Answer)
        return Answer.takeError();
      Shared->Positions = *Answer;
    }
    return StringRef(Shared->Positions).contains(Position);
  }
};

#if LLVM_VERSION_MAJOR >= 20
bool isBeforeLink(OptimizationLevel, ThinOrFullLTOPhase Phase) {
  return Phase == ThinOrFullLTOPhase::ThinLTOPreLink || Phase == ThinOrFullLTOPhase::FullLTOPreLink;
}
#else
template <typename Level> bool isBeforeLink(Level) { return false; }
#endif

#if LLVM_VERSION_MAJOR >= 15
/// At level 0, ThinLTO has no place for a plugin. It is known by its last passes, so we follow them.
void followUnoptimisedThinLink(PassBuilder &Builder, std::shared_ptr<Schedule> Shared) {
  PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks();
  if (!Callbacks)
    return;
  struct Progress {
    ModuleAnalysisManager *Analyses = nullptr;
    size_t Seen = 0;
  };
  auto State = std::make_shared<Progress>();
  Builder.registerAnalysisRegistrationCallback(
      [State](ModuleAnalysisManager &Analyses) { State->Analyses = &Analyses; });
  Callbacks->registerAfterPassCallback([=](StringRef Pass, auto Unit, const PreservedAnalyses &) {
    static const char *const Last[] = {"LowerTypeTestsPass", "EliminateAvailableExternallyPass", "GlobalDCEPass"};
    if (Shared->IsPlaced || !State->Analyses || Pass != Last[State->Seen] || ++State->Seen < 3)
      return;
    State->Seen = 0;
    if (auto *M = any_cast<const Module *>(&Unit))
      PassmillPass::at(Shared, "link").run(const_cast<Module &>(**M), *State->Analyses);
  });
}
#endif

void registerPasses(PassBuilder &Builder) {
  auto Shared = std::make_shared<Schedule>();
  // The other parameters differ between versions.
  Builder.registerPipelineStartEPCallback([Shared](ModulePassManager &Passes, auto...) {
    Shared->IsOpen = true;
    Passes.addPass(PassmillPass::at(Shared, "start"));
  });
  Builder.registerOptimizerLastEPCallback([Shared](ModulePassManager &Passes, auto... Others) {
    Shared->IsBeforeLink |= isBeforeLink(Others...);
    Passes.addPass(PassmillPass::at(Shared, std::exchange(Shared->IsOpen, false) ? "end" : "link"));
  });
#if LLVM_VERSION_MAJOR >= 15
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [Shared](ModulePassManager &Passes, auto...) { Passes.addPass(PassmillPass::at(Shared, "link")); });
  followUnoptimisedThinLink(Builder, Shared);
#endif
  Builder.registerPipelineParsingCallback(
      [Shared](StringRef Name, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
        std::string Choice;
        if (Name.consume_front("passmill<") && Name.consume_back(">"))
          Choice = ("--pipeline=" + Name).str();
        else if (Name != "passmill")
          return false;
        Shared->IsNamed = true;
        Passes.addPass(PassmillPass(Shared, "", Choice));
        return true;
      });
}

/// Another version would crash in our first call to it. LLVM tells its version since 16.
void refuseOtherVersions() {
  using GetVersion = void (*)(unsigned *, unsigned *, unsigned *);
  unsigned Major = LLVM_VERSION_MAJOR, Minor, Patch;
  if (auto Get = reinterpret_cast<GetVersion>(dlsym(RTLD_DEFAULT, "LLVMGetVersion")))
    Get(&Major, &Minor, &Patch);
  if (Major == LLVM_VERSION_MAJOR)
    return;
  std::fprintf(stderr, "error: passmill: this bridge is for LLVM %d; use `passmill bridge --llvm %u`\n",
               LLVM_VERSION_MAJOR, Major);
  std::exit(1);
}

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  refuseOtherVersions();
  return {LLVM_PLUGIN_API_VERSION, "passmill", LLVM_VERSION_STRING, registerPasses};
}
