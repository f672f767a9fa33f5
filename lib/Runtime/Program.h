//===- Program.h - A program's kernels on one device ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_PROGRAM_H
#define TILE_LIB_RUNTIME_PROGRAM_H

#include "Runtime/Device.h"

namespace mlir::tile::runtime {

/// The loaded kernels of a program, and their status record. Several threads
/// may use it at once.
class Program {
public:
  /// `assertions` holds the message of each device assertion. If there are any,
  /// this waits for `stream`. `device` must outlive the result.
  static Status load(Device &device, std::string_view image,
                     const std::vector<KernelInfo> &kernels,
                     std::vector<std::string> assertions, Stream stream,
                     std::unique_ptr<Program> &program);
  ~Program();

  Device &getDevice() const { return device; }
  LoadedModule &getModule() const { return *module; }
  /// Zero if the kernels have no assertions.
  DeviceAddress getStatusRecord() const { return statusRecord; }

  /// Waits for `stream`, then reports and clears a failed device assertion.
  Status checkStatus(Stream stream) const;

private:
  explicit Program(Device &device) : device(device) {}
  Status clearStatusRecord(Stream stream) const;

  Device &device;
  std::unique_ptr<LoadedModule> module;
  std::vector<std::string> assertions;
  DeviceAddress statusRecord = 0;
};

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_PROGRAM_H
