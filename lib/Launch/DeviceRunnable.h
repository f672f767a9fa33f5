//===- DeviceRunnable.h - Host code that drives a device ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_LAUNCH_DEVICERUNNABLE_H
#define TILE_LIB_LAUNCH_DEVICERUNNABLE_H

#include "Launch/Runnable.h"

#include <mutex>
#include <set>

namespace mlir::tile::launch {

/// Takes a call to the right context, or its host arrays to the device.
class DeviceRunnable : public Runnable {
public:
  runtime::Status synchronize() override;

protected:
  /// Without `device`, a call works in the context of its arrays, or else in
  /// the calling thread's.
  DeviceRunnable(const runtime::Interface &interface,
                 std::shared_ptr<runtime::Device> device);

  /// Runs the entry's host code in the current context.
  virtual runtime::Status enqueue(size_t entry, const uint64_t *words,
                                  runtime::Stream stream) = 0;
  /// The status call, in the current context.
  virtual runtime::Status checkStatus(runtime::Stream stream) = 0;

  const std::shared_ptr<runtime::Device> device;

private:
  runtime::Status run(size_t entry, BoundArguments &bound,
                      const CallOptions &options) final;
  runtime::Status runOnCopies(size_t entry, BoundArguments &bound,
                              const CallOptions &options);
  runtime::Status runAndWait(size_t entry, const uint64_t *words,
                             const CallOptions &options);
  void markBusy(int32_t ordinal);
  runtime::Status waitForDevice(int32_t ordinal);

  /// Keeps a call that waits from taking the failure of another such call.
  std::mutex waiting;
  /// The devices that may have work which nobody has waited for.
  std::set<int32_t> busyOrdinals;
  std::mutex ordinalsMutex;
};

} // namespace mlir::tile::launch

#endif // TILE_LIB_LAUNCH_DEVICERUNNABLE_H
