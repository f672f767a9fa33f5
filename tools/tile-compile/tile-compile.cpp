//===- tile-compile.cpp - Compiles tile programs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Params.h"
#include "Support/OutputFiles.h"
#include "Support/Source.h"
#include "Target/Compiler.h"
#include "Target/Host/SharedLibrary.h"
#include "Target/IPU/Poplar/Poplar.h"
#include "Target/Report.h"
#include "tile/InitAll.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::tile;
namespace cl = llvm::cl;

namespace {

struct Flags {
  cl::OptionCategory category{"Options"};
  cl::opt<std::string> input{cl::Positional, cl::Required, cl::desc("FILE"),
                             cl::cat(category)};
  cl::opt<std::string> target{"target", cl::Required, cl::value_desc("chip"),
                              cl::desc("The chip, such as sm_90 or gfx942"),
                              cl::cat(category)};
  cl::opt<std::string> emit{
      "emit", cl::value_desc("kind"),
      cl::desc("What to write:\n"
               "llvm: the kernels' LLVM IR\n"
               "ptx, amdgcn, air: the target's assembly text (the default)\n"
               "cubin, hsaco: its machine code; a cubin needs ptxas\n"
               "spirv: for vulkan, a SPIR-V module (the default)\n"
               "msl: for apple, Metal source\n"
               "poplar: for an IPU, vertex classes and host code in C++\n"
               "library: a C library, with its header beside it"),
      cl::cat(category)};
  cl::opt<std::string> output{
      "o", cl::init("-"), cl::value_desc("file"),
      cl::desc("The output; standard output by default"), cl::cat(category)};
  cl::opt<std::string> entry{"entry", cl::value_desc("name"),
                             cl::desc("Compile only this entry"),
                             cl::cat(category)};
  cl::opt<unsigned> subgroupSize{
      "subgroup-size", cl::value_desc("threads"),
      cl::desc("For vulkan: the device's subgroup size; by default 32, and all "
               "of them in a library"),
      cl::cat(category)};
  cl::opt<bool> remarks{"remarks", cl::desc("Say what became of each access"),
                        cl::cat(category)};
  cl::opt<bool> report{
      "report",
      cl::desc(
          "Print each kernel's threads, registers, shared memory and spills"),
      cl::cat(category)};
  cl::opt<std::string> pipelineOptions{
      "pipeline-options", cl::value_desc("options"),
      cl::desc("Options of the target's pipeline, such as 'unroll=false'"),
      cl::cat(category)};
  cl::opt<std::string> tuning{
      "tuning", cl::value_desc("file"),
      cl::desc("A tuning file, with defaults for params"), cl::cat(category)};
  cl::opt<std::string> ptxas{"ptxas", cl::value_desc("file"),
                             cl::desc("NVIDIA's assembler"), cl::cat(category)};
  cl::opt<std::string> libdevice{"libdevice", cl::value_desc("file"),
                                 cl::desc("NVIDIA's math library"),
                                 cl::cat(category)};
  cl::opt<std::string> ocml{"ocml", cl::value_desc("file"),
                            cl::desc("AMD's math library"), cl::cat(category)};
};

} // namespace

static LogicalResult check(llvm::Error error) {
  if (!error)
    return success();
  llvm::WithColor::error() << toString(std::move(error)) << '\n';
  return failure();
}

static llvm::Expected<OutputKind> getOutputKind(StringRef name,
                                                const TargetInfo &target) {
  SmallVector<StringRef> names;
  for (OutputFormat format : getOutputFormats(target)) {
    if (name.empty() ? format.kind == OutputKind::Assembly
                     : format.name == name)
      return format.kind;
    names.push_back(format.name);
  }
  return llvm::createStringError("cannot emit '" + name + "' for " +
                                 target.chip + "; expected one of " +
                                 llvm::join(names, ", "));
}

static LogicalResult addOutputs(const CompiledProgram &program,
                                const Flags &flags, OutputKind kind,
                                StringRef assembly, StringRef binary,
                                ArrayRef<ProgramVariant> variants,
                                OutputFiles &files) {
  auto add = [&](const auto &contents) {
    return check(
        files.add(flags.output, [&](raw_ostream &os) { os << contents; }));
  };
  switch (kind) {
  case OutputKind::LLVM:
    return add(*program.device);
  case OutputKind::Assembly:
  case OutputKind::MSL:
    return add(assembly);
  case OutputKind::Binary:
    return add(binary);
  case OutputKind::Library:
    return addSharedLibrary(program, assembly, binary, variants, flags.output,
                            files);
  case OutputKind::Poplar: {
    FailureOr<std::string> source = ipu::emitPoplar(program);
    return failed(source) ? failure() : add(*source);
  }
  }
  llvm_unreachable("unknown kind of output");
}

static LogicalResult writeOutputs(const CompiledProgram &program,
                                  ArrayRef<ProgramVariant> variants,
                                  const Flags &flags, OutputKind kind) {
  bool wantsBinary = flags.report || kind == OutputKind::Library;
  bool assemble =
      kind == OutputKind::Binary || (wantsBinary && canEmitBinary(program));
  FailureOr<std::string> assembly = std::string();
  if (assemble || kind != OutputKind::LLVM)
    assembly = emitAssembly(program);
  if (failed(assembly))
    return failure();
  FailureOr<DeviceBinary> binary = DeviceBinary();
  if (assemble)
    binary = emitBinary(program, *assembly);
  if (failed(binary))
    return failure();

  OutputFiles files;
  if (failed(addOutputs(program, flags, kind, *assembly, binary->image,
                        variants, files)) ||
      failed(check(files.commit())))
    return failure();

  if (flags.report)
    printKernelReport(program, assemble ? &*binary : nullptr,
                      flags.output == "-" ? llvm::errs() : llvm::outs());
  return success();
}

static LogicalResult compile(const Flags &flags) {
  for (StringRef input : {StringRef(flags.input), StringRef(flags.tuning)})
    if (llvm::sys::fs::equivalent(input, flags.output) &&
        llvm::sys::fs::is_regular_file(input))
      return check(llvm::createStringError("the output '" + flags.output +
                                           "' would replace the input"));
  DialectRegistry registry;
  registerTileDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  SourceLoader loader(context);
  const TargetInfo *target =
      lookupTarget(flags.target, UnknownLoc::get(&context));
  if (!target)
    return failure();
  llvm::Expected<OutputKind> kind = getOutputKind(flags.emit, *target);
  if (!kind)
    return check(kind.takeError());
  OwningOpRef<ModuleOp> source = loader.load(flags.input);
  if (!source ||
      (!flags.tuning.empty() && failed(applyTuningFile(*source, flags.tuning))))
    return failure();

  std::optional<unsigned> subgroupSize;
  if (flags.subgroupSize.getNumOccurrences())
    subgroupSize = flags.subgroupSize;
  CompileOptions options{.chip = flags.target,
                         .subgroupSize = subgroupSize,
                         .entry = flags.entry,
                         .pipelineOptions = flags.pipelineOptions,
                         .remarks = flags.remarks,
                         .toolkit = {.ptxas = flags.ptxas,
                                     .libdevice = flags.libdevice,
                                     .ocml = flags.ocml},
                         .output = *kind};
  FailureOr<CompiledProgram> program = compileProgram(*source, options);
  if (failed(program))
    return failure();
  std::vector<ProgramVariant> variants;
  if (*kind == OutputKind::Library)
    variants = compileOtherSubgroupSizes(*source, options);
  return writeOutputs(*program, variants, flags, *kind);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Flags flags;
  cl::HideUnrelatedOptions(flags.category);
  cl::ParseCommandLineOptions(argc, argv, "Tile compiler\n");
  return failed(compile(flags));
}
