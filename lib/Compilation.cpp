//===- Compilation.cpp - Compiling a module for a target ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/Compilation.h"

#include "Dialect/Tile/Transforms/Params.h"
#include "Target/Compiler.h"
#include "Target/Host/SharedLibrary.h"
#include "Target/IPU/Poplar/Poplar.h"
#include "Target/Report.h"
#include "Version.h"
#include "tile/InitAll.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::tile;

StringRef tile::getVersion() { return TILE_VERSION; }

SmallVector<StringRef> tile::getTargetNames() {
  return llvm::map_to_vector(
      getTargets(), [](const TargetInfo &target) { return target.chip; });
}

SmallVector<StringRef> tile::getOutputKindNames(StringRef target) {
  const TargetInfo *info = lookupTarget(target);
  if (!info)
    return {};
  return llvm::map_to_vector(getOutputFormats(*info),
                             [](OutputFormat format) { return format.name; });
}

/// An empty name stands for the assembly.
static FailureOr<OutputKind> lookupKind(StringRef name, StringRef chip,
                                        MLIRContext *context) {
  Location loc = UnknownLoc::get(context);
  const TargetInfo *target = lookupTarget(chip, loc);
  if (!target)
    return failure();
  for (OutputFormat format : getOutputFormats(*target))
    if (name.empty() ? format.kind == OutputKind::Assembly
                     : format.name == name)
      return format.kind;
  return emitError(loc) << "cannot emit '" << name << "' for " << target->chip
                        << "; expected one of "
                        << llvm::join(getOutputKindNames(chip), ", ");
}

static FailureOr<CompileOptions> resolve(const CompilationOptions &options,
                                         MLIRContext *context) {
  FailureOr<OutputKind> kind =
      lookupKind(options.kind, options.target, context);
  if (failed(kind))
    return failure();
  return CompileOptions{.chip = options.target,
                        .subgroupSize = options.subgroupSize,
                        .entry = options.entry,
                        .pipelineOptions = options.pipelineOptions,
                        .remarks = options.remarks,
                        .toolkit = {.ptxas = options.ptxas,
                                    .libdevice = options.libdevice,
                                    .ocml = options.ocml},
                        .output = *kind,
                        .configurePassManager = options.configurePassManager};
}

/// The caller's context may know only the dialects that its module uses.
static void addDialects(MLIRContext *context) {
  DialectRegistry registry;
  registerTileDialects(registry);
  context->appendDialectRegistry(registry);
}

LogicalResult tile::buildPipeline(OpPassManager &pm,
                                  const CompilationOptions &options,
                                  MLIRContext *context) {
  FailureOr<CompileOptions> resolved = resolve(options, context);
  if (failed(resolved))
    return failure();
  addDialects(context);
  return buildTargetPipeline(pm, *resolved, context);
}

//===----------------------------------------------------------------------===//
// Compilation
//===----------------------------------------------------------------------===//

struct Compilation::State {
  FailureOr<StringRef> getAssembly();
  /// Null if there is no assembler and `isOptional`.
  FailureOr<const DeviceBinary *> getBinary(bool isOptional);
  /// For a kind that `program` did not take the pipeline of.
  FailureOr<std::string> compileAgain(OutputKind kind);

  /// With its params tuned.
  OwningOpRef<ModuleOp> source;
  CompileOptions options;
  CompiledProgram program;
  std::optional<std::string> assembly;
  std::optional<DeviceBinary> binary;
};

FailureOr<StringRef> Compilation::State::getAssembly() {
  if (!assembly)
    assembly = emitAssembly(program);
  if (!assembly)
    return failure();
  return StringRef(*assembly);
}

FailureOr<const DeviceBinary *> Compilation::State::getBinary(bool isOptional) {
  if (binary)
    return &*binary;
  if (isOptional && !canEmitBinary(program))
    return static_cast<const DeviceBinary *>(nullptr);
  if (succeeded(getAssembly()))
    binary = emitBinary(program, *assembly);
  if (!binary)
    return failure();
  return &*binary;
}

FailureOr<std::string> Compilation::State::compileAgain(OutputKind kind) {
  CompileOptions again = options;
  again.output = kind;
  again.remarks = false;
  FailureOr<CompiledProgram> other = compileProgram(*source, again);
  if (failed(other))
    return failure();
  return emitAssembly(*other);
}

Compilation::Compilation(std::unique_ptr<State> state)
    : state(std::move(state)) {}
Compilation::Compilation(Compilation &&) noexcept = default;
Compilation &Compilation::operator=(Compilation &&) noexcept = default;
Compilation::~Compilation() = default;

const CompiledProgram &Compilation::getProgram() const {
  return state->program;
}

ArrayRef<EntryInfo> Compilation::getEntries() const {
  return state->program.entries;
}

FailureOr<std::string> Compilation::emit(StringRef name) {
  MLIRContext *context = state->source->getContext();
  FailureOr<OutputKind> kind = state->options.output;
  if (!name.empty())
    kind = lookupKind(name, state->options.chip, context);
  if (failed(kind))
    return failure();

  switch (*kind) {
  case OutputKind::LLVM:
    return llvm::formatv("{0}", *state->program.device).str();
  case OutputKind::Assembly:
  case OutputKind::MSL:
    if ((*kind == OutputKind::MSL) !=
        (state->program.output == OutputKind::MSL))
      return state->compileAgain(*kind);
    if (failed(state->getAssembly()))
      return failure();
    return *state->assembly;
  case OutputKind::Binary:
    if (failed(state->getBinary(/*isOptional=*/false)))
      return failure();
    return state->binary->image;
  case OutputKind::Poplar:
    return ipu::emitPoplar(state->program);
  case OutputKind::Library:
    return emitError(UnknownLoc::get(context))
           << "a library has a name and a header; use emitLibrary";
  }
  llvm_unreachable("unknown kind of output");
}

FailureOr<SharedLibrary> Compilation::emitLibrary(StringRef fileName) {
  if (failed(lookupKind("library", state->options.chip,
                        state->source->getContext())) ||
      failed(state->getAssembly()) ||
      failed(state->getBinary(/*isOptional=*/true)))
    return failure();
  return emitSharedLibrary(
      state->program, *state->assembly,
      state->binary ? StringRef(state->binary->image) : StringRef(),
      compileOtherSubgroupSizes(*state->source, state->options), fileName);
}

FailureOr<std::string> Compilation::emitReport() {
  FailureOr<const DeviceBinary *> binary =
      state->getBinary(/*isOptional=*/true);
  if (failed(binary))
    return failure();
  std::string report;
  llvm::raw_string_ostream os(report);
  printKernelReport(state->program, *binary, os);
  return report;
}

FailureOr<Compilation> tile::compile(ModuleOp module,
                                     const CompilationOptions &options) {
  FailureOr<CompileOptions> resolved = resolve(options, module.getContext());
  if (failed(resolved) || failed(verify(module)))
    return failure();
  addDialects(module.getContext());
  OwningOpRef<ModuleOp> source = module.clone();
  if (!options.tuningFile.empty() &&
      failed(applyTuningFile(*source, options.tuningFile)))
    return failure();
  FailureOr<CompiledProgram> program = compileProgram(*source, *resolved);
  if (failed(program))
    return failure();
  // What the callback refers to need not outlive this call.
  resolved->configurePassManager = nullptr;
  return Compilation(std::make_unique<Compilation::State>(
      std::move(source), std::move(*resolved), std::move(*program)));
}
