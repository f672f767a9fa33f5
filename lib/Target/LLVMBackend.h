//===- LLVMBackend.h - Targets of LLVM's code generators ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_LLVMBACKEND_H
#define TILE_LIB_TARGET_LLVMBACKEND_H

#include "Target/Backend.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace mlir::tile {

/// Fills `program.kernels` and `program.device` from kernels in the LLVM
/// dialect. `translations` is for the target's own ops.
LogicalResult translateKernels(CompiledProgram &program,
                               DialectRegistry &translations);

/// A back end whose code comes from one of LLVM's code generators.
class LLVMBackend : public Backend {
public:
  LogicalResult finishKernels(CompiledProgram &program) const final;
  FailureOr<std::string>
  emitAssembly(const CompiledProgram &program) const final;

  /// Registers how the target's own ops translate to LLVM IR.
  virtual void registerTranslations(DialectRegistry &registry) const = 0;

  /// Suits `program.device`, once there is one. Returns null after an error.
  virtual std::unique_ptr<llvm::TargetMachine>
  createTargetMachine(const CompiledProgram &program, Location loc) const = 0;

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

private:
  LogicalResult linkMathLibrary(CompiledProgram &program,
                                llvm::TargetMachine &machine) const;
};

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_LLVMBACKEND_H
