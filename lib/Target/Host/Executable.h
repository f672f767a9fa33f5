//===- Executable.h - Host code, compiled in process ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_HOST_EXECUTABLE_H
#define TILE_LIB_TARGET_HOST_EXECUTABLE_H

#include "Runtime/Device.h"
#include "Target/Compiler.h"

#include <memory>

namespace mlir::tile {

/// The host code of a program, ready to drive a device or an emulator.
class Executable {
public:
  /// Errors go to the context's diagnostics. `program` need not outlive the
  /// result.
  static FailureOr<std::unique_ptr<Executable>>
  create(const CompiledProgram &program);
  ~Executable();

  /// Loads the kernels, from an image as `Device::load` takes it. After a
  /// failure another device may be tried. `device` must outlive this object.
  runtime::Status load(runtime::Device &device, std::string_view image);

  /// Runs the host code of `entry`, which enqueues its kernels. `parameters`
  /// follows `getEntryParameters`, with each value's bits at the low end of its
  /// word. Several threads may call at once.
  runtime::Status call(StringRef entry, ArrayRef<uint64_t> parameters,
                       runtime::Stream stream = nullptr);

  /// The status call: waits for `stream`, then reports and clears a failed
  /// device assertion.
  runtime::Status checkStatus(runtime::Stream stream = nullptr);

private:
  struct State;
  explicit Executable(std::unique_ptr<State> state);

  std::unique_ptr<State> state;
};

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_HOST_EXECUTABLE_H
