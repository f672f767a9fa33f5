//===- Compiler.h - From tile IR to device and host code ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_COMPILER_H
#define TILE_LIB_TARGET_COMPILER_H

#include "Conversion/GPUForm.h"
#include "Runtime/Device.h"
#include "Runtime/IPU/MappedKernel.h"
#include "Runtime/Interface.h"
#include "Target/TargetInfo.h"
#include "tile/Compilation.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace mlir::tile {

/// Files of a vendor's toolkit. An empty path means to search for the file.
struct ToolkitPaths {
  std::string ptxas;
  std::string libdevice;
  /// Searched last: where NVIDIA's installer and Linux distributions put it.
  std::vector<std::string> cudaRoots = {"/usr/local/cuda", "/opt/cuda",
                                        "/usr/lib/cuda"};
  std::string ocml;
  /// Where AMD's installer, Debian and others put the device libraries.
  std::vector<std::string> rocmRoots = {
      "/opt/rocm", "/usr/lib/x86_64-linux-gnu", "/usr/lib"};
};

enum class OutputKind {
  /// `CompiledProgram::device`.
  LLVM,
  /// What `emitAssembly` makes.
  Assembly,
  /// What `emitBinary` makes.
  Binary,
  Library,
  /// What `emitAssembly` makes when the options ask for this.
  MSL,
  /// C++ that adds the kernels to a Poplar graph.
  Poplar,
};

struct CompileOptions {
  std::string chip;
  /// For a chip that has several sizes; it replaces the pipeline's option.
  std::optional<unsigned> subgroupSize;
  /// The one entry to compile; all of them if empty.
  std::string entry;
  /// Options of the target's pipeline, as `tile-opt` takes them.
  std::string pipelineOptions;
  /// Whether to say what became of each access.
  bool remarks = false;
  ToolkitPaths toolkit;
  /// What the program is compiled for, where that changes the pipeline.
  OutputKind output = OutputKind::Assembly;
  /// Called before the passes run.
  std::function<void(PassManager &)> configurePassManager;
};

struct CompiledProgram {
  const TargetInfo *target = nullptr;
  OutputKind output = OutputKind::Assembly;
  ToolkitPaths toolkit;
  std::vector<EntryInfo> entries;
  /// The same entries, and the params, in a form that needs no MLIR.
  runtime::Interface interface;
  /// In the order of the `gpu.module`, by which host code numbers them.
  std::vector<runtime::KernelInfo> kernels;
  /// In the same order, on a target whose host places each program's data.
  std::vector<ipu::MappedKernel> mappedKernels;
  std::vector<std::string> deviceAssertions;
  /// The format of each `tile.print`; see Runtime/PrintLog.h.
  std::vector<std::string> printFormats;

  std::unique_ptr<llvm::LLVMContext> context;
  /// The final LLVM IR of the kernels, linked and optimised. Null on a target
  /// whose code is not made from LLVM IR.
  std::unique_ptr<llvm::Module> device;
  /// The host code in the GPU-dialect form, beside the lowered `gpu.module`.
  OwningOpRef<ModuleOp> host;

  /// Null if the program launches nothing.
  gpu::GPUModuleOp getKernelModule() const {
    return host.get().lookupSymbol<gpu::GPUModuleOp>(kKernelModuleName);
  }
};

/// What one thread of a kernel uses, as the assembler reports it.
struct KernelResources {
  uint32_t registers = 0;
  uint32_t spillBytes = 0;
  /// Private memory, spills included.
  uint32_t stackBytes = 0;

  /// Only a back end that makes the machine code itself knows the following.
  std::optional<uint32_t> scalarRegisters;
  /// The subgroups that one scheduler of a core can hold.
  std::optional<uint32_t> occupancy;
  /// The most global loads that are issued before a wait.
  std::optional<uint32_t> loadsInFlight;
};

struct DeviceBinary {
  std::string image;
  llvm::StringMap<KernelResources> resources;
};

/// A value of `--emit`.
struct OutputFormat {
  StringRef name;
  OutputKind kind;
};

ArrayRef<OutputFormat> getOutputFormats(const TargetInfo &target);

/// Appends the passes that `compileProgram` runs on tile IR.
LogicalResult buildTargetPipeline(OpPassManager &pm,
                                  const CompileOptions &options,
                                  MLIRContext *context);

/// Compiles a copy of `source`. Errors go to the context's diagnostics.
FailureOr<CompiledProgram> compileProgram(ModuleOp source,
                                          const CompileOptions &options);

/// Returns the code that the vendor's assembler or driver takes, such as PTX
/// text or a SPIR-V module.
FailureOr<std::string> emitAssembly(const CompiledProgram &program);

/// Returns `program.device` for the emulator: as the text that the target takes
/// if that is LLVM IR, and else as bitcode.
std::string emitFinalIR(const CompiledProgram &program);

/// Whether the vendor's assembler, which `emitBinary` runs, is there.
bool canEmitBinary(const CompiledProgram &program);

/// The reason if `canEmitBinary` is false, and else empty.
StringRef whyNoBinary(const CompiledProgram &program);

/// Turns the result of `emitAssembly` into machine code: a cubin or an hsaco.
FailureOr<DeviceBinary> emitBinary(const CompiledProgram &program,
                                   StringRef assembly);

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_COMPILER_H
