//===- CodeGen.cpp - LLVM's part in compiling kernels ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/CodeGen.h"

#include "Conversion/UnorderedStores.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Linker/Linker.h"
#include "llvm/PassInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

/// The tile passes have made the decisions that -O3 spends its time on.
static constexpr StringLiteral kKernelPasses =
    "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop-mssa(loop-rotate,licm),simplifycfg,adce),globaldce";

namespace {

/// Collects LLVM's errors while it lives; by default they end the process.
class ErrorCollector {
public:
  explicit ErrorCollector(LLVMContext &context) : context(context) {
    context.setDiagnosticHandlerCallBack(collect, &message);
  }
  ~ErrorCollector() { context.setDiagnosticHandlerCallBack(nullptr); }

  Error takeError() {
    return message.empty() ? Error::success() : createStringError(message);
  }

private:
  static void collect(const DiagnosticInfo *diagnostic, void *first) {
    auto &message = *static_cast<std::string *>(first);
    if (diagnostic->getSeverity() != DS_Error || !message.empty())
      return;
    raw_string_ostream os(message);
    DiagnosticPrinterRawOStream printer(os);
    diagnostic->print(printer);
  }

  LLVMContext &context;
  std::string message;
};

/// Leaves out the passes of the back ends that do harm.
class CodeGenPasses : public legacy::PassManager {
public:
  explicit CodeGenPasses(StringRef chip) {
    // It folds scalar registers into DPP instructions, which RDNA 3 forbids.
    if (chip.starts_with("gfx11"))
      unwanted.push_back("gcn-dpp-combine");
  }

  void add(Pass *pass) override {
    const PassInfo *info = Pass::lookupPassInfo(pass->getPassID());
    if (info && is_contained(unwanted, info->getPassArgument()))
      delete pass;
    else
      legacy::PassManager::add(pass);
  }

private:
  /// The search for related addresses takes quadratic time, and distribution
  /// already builds addresses from shared parts.
  SmallVector<StringRef> unwanted = {"nary-reassociate", "slsr"};
};

/// While it lives, spares very long kernels the optional passes whose time
/// grows with the square of their length, or faster.
class LongKernelGate : public OptPassGate {
public:
  explicit LongKernelGate(Module &module)
      : context(module.getContext()), previous(context.getOptPassGate()) {
    for (Function &kernel : module)
      if (kernel.size() > kMaxBlocks ||
          kernel.getInstructionCount() > kMaxInstructions)
        longKernels.insert(("function (" + kernel.getName() + ")").str());
    context.setOptPassGate(*this);
  }
  ~LongKernelGate() override { context.setOptPassGate(previous); }

  bool isEnabled() const override { return !longKernels.empty(); }
  bool shouldRunPass(StringRef pass, StringRef function) const override {
    return !longKernels.contains(function) ||
           !is_contained({"codegenprepare", "early-cse", "machine-sink",
                          "si-form-memory-clauses"},
                         pass);
  }

private:
  /// About twice what attention takes.
  static constexpr size_t kMaxBlocks = 1024, kMaxInstructions = 10'000;

  LLVMContext &context;
  OptPassGate &previous;
  StringSet<> longKernels;
};

} // namespace

/// There is no C library on a GPU, and a kernel named `exp` is not its `exp`.
static TargetLibraryInfoImpl getEmptyLibraryInfo(const Module &module) {
  TargetLibraryInfoImpl info(module.getTargetTriple());
  info.disableAllFunctions();
  return info;
}

void mlir::tile::runPasses(Module &module, TargetMachine *machine,
                           StringRef pipeline) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  PassBuilder builder(machine);
  functions.registerPass(
      [&] { return TargetLibraryAnalysis(getEmptyLibraryInfo(module)); });
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

static void forbidUnrolling(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    loop->setLoopAlreadyUnrolled();
}

static bool isUndefined(const Function &function) {
  return function.isDeclaration() && !function.isIntrinsic() &&
         !function.use_empty();
}

/// A store that simplifycfg moves out of its branch would lose its mark, and it
/// leaves volatile ones alone.
static void setUnorderedStoresVolatile(Module &module, bool isVolatile) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *store = dyn_cast<StoreInst>(&instruction);
          store && mlir::tile::isUnordered(*store))
        store->setVolatile(isVolatile);
}

Error mlir::tile::linkLibrary(Module &module, TargetMachine &machine,
                              StringRef path, function_ref<void()> configure) {
  auto file = errorOrToExpected(MemoryBuffer::getFile(path));
  if (!file)
    return file.takeError();
  auto library =
      getOwningLazyBitcodeModule(std::move(*file), module.getContext());
  if (!library)
    return library.takeError();
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());

  ErrorCollector errors(module.getContext());
  Linker::linkModules(module, std::move(*library), Linker::LinkOnlyNeeded,
                      [](Module &linked, const StringSet<> &imported) {
                        internalizeModule(linked, [&](const GlobalValue &x) {
                          return !imported.contains(x.getName());
                        });
                      });
  if (Error error = errors.takeError())
    return error;

  setUnorderedStoresVolatile(module, true);
  configure();
  setUnorderedStoresVolatile(module, false);
  runPasses(module, &machine, "always-inline,globaldce");
  auto undefined = find_if(module, isUndefined);
  if (undefined != module.end())
    return createStringError("it does not define " + undefined->getName());
  return Error::success();
}

void mlir::tile::optimizeKernels(Module &module, TargetMachine &machine) {
  setUnorderedStoresVolatile(module, true);
  runPasses(module, &machine, kKernelPasses);
  setUnorderedStoresVolatile(module, false);
  for (Function &function : module)
    if (!function.isDeclaration())
      forbidUnrolling(function);
}

Expected<std::string> mlir::tile::generateAssembly(const Module &module,
                                                   TargetMachine &machine) {
  // Code generation rewrites the IR as it goes.
  std::unique_ptr<Module> copy = CloneModule(module);
  ErrorCollector errors(module.getContext());
  LongKernelGate gate(*copy);
  SmallString<0> assembly;
  raw_svector_ostream os(assembly);
  CodeGenPasses passes(machine.getTargetCPU());
  passes.add(new TargetLibraryInfoWrapperPass(getEmptyLibraryInfo(module)));
  if (machine.addPassesToEmitFile(passes, os, nullptr,
                                  CodeGenFileType::AssemblyFile))
    return createStringError("the target has no assembly printer");
  passes.run(*copy);
  if (Error error = errors.takeError())
    return error;
  return assembly.str().str();
}
