//===- Bundle.h - A compiled program as plain data ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_JIT_BUNDLE_H
#define TILE_LIB_JIT_BUNDLE_H

#include "JIT/Devices.h"
#include "Launch/Runnable.h"
#include "Runtime/IPU/MappedKernel.h"
#include "tile/Compilation.h"

namespace mlir::tile::jit {

/// All that it takes to run a program on one kind of device. Only the build
/// that serialised one may read it.
struct Bundle {
  runtime::Interface interface;
  /// An object file; for the interpreter, the program as MLIR bytecode.
  std::string hostCode;
  /// The kernels as `Device::load` takes them, the best form first.
  std::vector<std::string> images;
  std::vector<runtime::KernelInfo> kernels;
  std::vector<ipu::MappedKernel> mappedKernels;
  std::vector<std::string> assertions, printFormats;
};

/// Errors go to the context's diagnostics.
FailureOr<Bundle> buildBundle(ModuleOp module, const DeviceChoice &device,
                              CompilationOptions options);

runtime::Status loadBundle(Bundle bundle, const DeviceChoice &device,
                           std::unique_ptr<launch::Runnable> &runnable);

/// What `loadBundle` does for the interpreter.
runtime::Status loadForInterpreter(const Bundle &bundle,
                                   std::unique_ptr<launch::Runnable> &runnable);

/// Text that changes with all that a bundle depends on, other than its module
/// and options.
std::string getFingerprint(const DeviceChoice &device,
                           const CompilationOptions &options);

} // namespace mlir::tile::jit

#endif // TILE_LIB_JIT_BUNDLE_H
