//===- Backend.h - What differs between vendors ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_BACKEND_H
#define TILE_LIB_TARGET_BACKEND_H

#include "Target/CommonPipeline.h"
#include "Target/Compiler.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace mlir::tile {

/// The vendor's steps of `compileProgram` and `emitBinary`. Errors go to the
/// context's diagnostics.
class Backend {
public:
  virtual ~Backend() = default;

  virtual CodeFormats getFormats() const = 0;

  /// Registers how the target's own ops translate to LLVM IR.
  virtual void registerTranslations(DialectRegistry &registry) const = 0;

  virtual void buildPipeline(OpPassManager &pm,
                             const CommonPipelineOptions &options) const = 0;

  /// Returns null after an error.
  virtual std::unique_ptr<llvm::TargetMachine>
  createTargetMachine(const TargetInfo &target, Location loc) const = 0;

  /// Returns the bitcode file that defines the math functions that kernels
  /// call. An error's text names what is missing, and how to get it.
  virtual llvm::Expected<std::string>
  findMathLibrary(const ToolkitPaths &toolkit) const = 0;

  /// Configures that library's functions in `module`, before they are inlined.
  virtual void configureMathLibrary(llvm::Module &module,
                                    llvm::TargetMachine &machine,
                                    const TargetInfo &target) const = 0;

  /// The last step on the kernels' LLVM IR, after the shared optimisations.
  virtual void finishModule(llvm::Module &module,
                            llvm::TargetMachine &machine) const {}

  virtual bool hasAssembler(const ToolkitPaths &toolkit) const = 0;

  virtual FailureOr<DeviceBinary> assemble(const CompiledProgram &program,
                                           StringRef assembly) const = 0;
};

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_BACKEND_H
