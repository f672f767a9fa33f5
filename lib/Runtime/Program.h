//===- Program.h - A program's kernels on one device ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_PROGRAM_H
#define TILE_LIB_RUNTIME_PROGRAM_H

#include "Runtime/Device.h"

#include <mutex>

namespace mlir::tile::runtime {

/// The loaded kernels of a program, their status record and the log of their
/// prints. Several threads may use it at once.
class Program {
public:
  /// `assertions` holds the message of each device assertion, and
  /// `printFormats` the format of each print. If there are any, this waits for
  /// `stream`. `device` must outlive the result.
  static Status load(Device &device, std::string_view image,
                     const std::vector<KernelInfo> &kernels,
                     std::vector<std::string> assertions,
                     std::vector<std::string> printFormats, Stream stream,
                     std::unique_ptr<Program> &program);
  ~Program();

  Device &getDevice() const { return device; }
  LoadedModule &getModule() const { return *module; }
  /// Zero if the kernels have no assertions.
  DeviceAddress getStatusRecord() const { return statusRecord; }
  /// Zero if the program has no prints.
  DeviceAddress getPrintLog() const { return printLog; }

  /// Waits for `stream` and prints the log, then reports and clears a failed
  /// device assertion.
  Status checkStatus(Stream stream) const;

private:
  explicit Program(Device &device) : device(device) {}
  Status clearWord(DeviceAddress word, Stream stream) const;
  Status flushPrintLog(Stream stream) const;

  Device &device;
  std::unique_ptr<LoadedModule> module;
  std::vector<std::string> assertions, printFormats;
  DeviceAddress statusRecord = 0, printLog = 0;
  /// Keeps two status calls from printing the same lines.
  mutable std::mutex printing;
};

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_PROGRAM_H
