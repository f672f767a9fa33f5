//===- tile-compile.cpp - Compiles tile programs --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Triton/Reader.h"
#include "Support/OutputFiles.h"
#include "Support/Source.h"
#include "Target/Host/SharedLibrary.h"
#include "tile/Compilation.h"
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
               "ptx, amdgcn, air, ipu-asm: assembly text (the default)\n"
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

static CompilationOptions getOptions(const Flags &flags) {
  CompilationOptions options{.target = flags.target,
                             .kind = flags.emit,
                             .entry = flags.entry,
                             .pipelineOptions = flags.pipelineOptions,
                             .remarks = flags.remarks,
                             .tuningFile = flags.tuning,
                             .ptxas = flags.ptxas,
                             .libdevice = flags.libdevice,
                             .ocml = flags.ocml};
  if (flags.subgroupSize.getNumOccurrences())
    options.subgroupSize = flags.subgroupSize;
  return options;
}

static LogicalResult addOutputs(Compilation &compilation, const Flags &flags,
                                OutputFiles &files) {
  auto add = [&](StringRef path, StringRef contents) {
    return check(files.add(path, [&](raw_ostream &os) { os << contents; }));
  };
  if (flags.emit != "library") {
    FailureOr<std::string> output = compilation.emit();
    return failed(output) ? failure() : add(flags.output, *output);
  }
  if (!canHoldLibrary(flags.output))
    return check(
        llvm::createStringError("cannot write a library to '" + flags.output +
                                "'; name a file, as in -o libNAME.so"));
  FailureOr<SharedLibrary> library = compilation.emitLibrary(flags.output);
  if (failed(library) || failed(add(flags.output, library->image)))
    return failure();
  return add(getHeaderPath(flags.output), library->header);
}

static LogicalResult writeOutputs(Compilation &compilation,
                                  const Flags &flags) {
  // Standard output is written at once, so whatever may fail comes before it.
  FailureOr<std::string> report = std::string();
  if (flags.report)
    report = compilation.emitReport();
  OutputFiles files;
  if (failed(report) || failed(addOutputs(compilation, flags, files)))
    return failure();
  if (flags.output == "-")
    llvm::errs() << *report;
  else if (failed(
               check(files.add("-", [&](raw_ostream &os) { os << *report; }))))
    return failure();
  return check(files.commit());
}

static LogicalResult run(const Flags &flags) {
  for (StringRef input : {StringRef(flags.input), StringRef(flags.tuning)})
    if (llvm::sys::fs::equivalent(input, flags.output) &&
        llvm::sys::fs::is_regular_file(input))
      return check(llvm::createStringError("the output '" + flags.output +
                                           "' would replace the input"));
  DialectRegistry registry;
  registerTileDialects(registry);
  registerTritonReader(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  SourceLoader loader(context);
  OwningOpRef<ModuleOp> source = loader.load(flags.input);
  if (!source)
    return failure();
  FailureOr<Compilation> compilation = compile(*source, getOptions(flags));
  return failed(compilation) ? failure() : writeOutputs(*compilation, flags);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Flags flags;
  cl::HideUnrelatedOptions(flags.category);
  cl::SetVersionPrinter(
      [](raw_ostream &os) { os << "mlir-tile " << getVersion() << '\n'; });
  cl::ParseCommandLineOptions(argc, argv, "Tile compiler\n");
  return failed(run(flags));
}
