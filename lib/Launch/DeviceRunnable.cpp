//===- DeviceRunnable.cpp - Host code that drives a device ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/DeviceRunnable.h"

#include "Launch/Staging.h"
#include "Runtime/Call.h"

#include <utility>

using namespace mlir::tile::launch;
using namespace mlir::tile::runtime;

DeviceRunnable::DeviceRunnable(const Interface &interface,
                               std::shared_ptr<Device> device)
    : Runnable(interface,
               device ? MlirTileHostMemory : getMemoryKind(interface.target)),
      device(std::move(device)) {}

Status DeviceRunnable::run(size_t entry, BoundArguments &bound,
                           const CallOptions &options) {
  if (isHost(bound.memory))
    return runOnCopies(entry, bound, options);

  MemoryScope scope;
  TILE_RETURN_IF_FAILED(scope.enter(bound.memory));
  std::vector<uint64_t> words = bound.getWords(interface.entries[entry]);
  if (options.waits || options.timing) {
    std::scoped_lock lock(waiting);
    return runAndWait(entry, words.data(), options);
  }
  Status status = enqueue(entry, words.data(), options.stream);
  markBusy(bound.memory.ordinal);
  return status;
}

void DeviceRunnable::markBusy(int32_t ordinal) {
  std::scoped_lock lock(ordinalsMutex);
  busyOrdinals.insert(ordinal);
}

Status DeviceRunnable::runOnCopies(size_t entry, BoundArguments &bound,
                                   const CallOptions &options) {
  std::unique_ptr<Device> current;
  if (!device)
    TILE_RETURN_IF_FAILED(openDevice(interface.target, current));
  std::scoped_lock lock(waiting);
  const EntrySignature &signature = interface.entries[entry];
  DeviceCopies copies(device ? *device : *current, options.stream);
  TILE_RETURN_IF_FAILED(copies.uploadArrays(bound));
  TILE_RETURN_IF_FAILED(
      runAndWait(entry, bound.getWords(signature).data(), options));
  return copies.downloadArrays(signature, bound);
}

Status DeviceRunnable::runAndWait(size_t entry, const uint64_t *words,
                                  const CallOptions &options) {
  auto runAll = [&] {
    Status host;
    for (int64_t count = options.timing ? options.timing->repeats : 1;
         count > 0 && !host.failed(); --count)
      host = enqueue(entry, words, options.stream);
    return getFirstFailure(std::move(host), checkStatus(options.stream));
  };
  if (!options.timing)
    return runAll();
  // This loads the kernels, and lets earlier work end.
  TILE_RETURN_IF_FAILED(checkStatus(options.stream));
  return options.timing->measure(runAll);
}

Status DeviceRunnable::synchronize() {
  // Another thread must not return while this one still waits on its behalf.
  std::scoped_lock turn(waiting);
  std::unique_lock lock(ordinalsMutex);
  std::set<int32_t> ordinals = std::exchange(busyOrdinals, {});
  lock.unlock();
  Status status;
  for (int32_t ordinal : ordinals) {
    if (status.failed())
      markBusy(ordinal);
    else
      status = waitForDevice(ordinal);
  }
  return status;
}

Status DeviceRunnable::waitForDevice(int32_t ordinal) {
  MemoryScope scope;
  TILE_RETURN_IF_FAILED(scope.enter({deviceMemory, ordinal}));
  const Driver &driver = *scope.getDriver();
  // Some of the streams may have been destroyed, so this waits for all.
  if (Driver::Result result = driver.synchronizeContext()) {
    markBusy(ordinal);
    return driver.check(result, "wait for the device");
  }
  return checkStatus(/*stream=*/nullptr);
}
