//===- Backend.h - What a target adds to the driver -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_BACKEND_H
#define TILE_LIB_TARGET_BACKEND_H

#include "Target/CommonPipeline.h"
#include "Target/Compiler.h"

#include "llvm/Bitcode/BitcodeWriter.h"

namespace mlir::tile {

/// The target's steps of `compileProgram`, `emitAssembly` and `emitBinary`.
/// Errors go to the context's diagnostics.
class Backend {
public:
  virtual ~Backend() = default;

  virtual ArrayRef<OutputFormat> getFormats() const = 0;

  /// The pipeline leaves one function with a body in the `gpu.module` for each
  /// kernel; host code numbers them in their order there.
  virtual void buildPipeline(OpPassManager &pm,
                             const CommonPipelineOptions &options) const = 0;

  /// Runs after the pipeline. Fills `program.kernels`, and `program.device` if
  /// the target has LLVM IR.
  virtual LogicalResult finishKernels(CompiledProgram &program) const = 0;

  virtual FailureOr<std::string>
  emitAssembly(const CompiledProgram &program) const = 0;

  virtual std::string emitFinalIR(const CompiledProgram &program) const {
    std::string bitcode;
    llvm::raw_string_ostream os(bitcode);
    llvm::WriteBitcodeToFile(*program.device, os);
    return bitcode;
  }

  /// Empty if `assemble` can run.
  virtual StringRef whyNoAssembler(const ToolkitPaths &toolkit) const {
    return "the vendor's compiler allocates them";
  }

  virtual FailureOr<DeviceBinary> assemble(const CompiledProgram &program,
                                           StringRef assembly) const {
    return emitError(UnknownLoc::get(program.host.get().getContext()))
           << "there is no assembler for " << program.target->chip;
  }
};

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_BACKEND_H
