//===- MockCuda.h - A CUDA driver for tests -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_MOCKCUDA_MOCKCUDA_H
#define TILE_TEST_MOCKCUDA_MOCKCUDA_H

#include "Emulator/SIMT/Emulator.h"
#include "Target/TargetInfo.h"

#include "llvm/ADT/Twine.h"

#include <functional>
#include <map>
#include <mutex>

// A libcuda.so.1 that refuses what the driver's documentation forbids, and runs
// kernels in the emulator, as late as it may: when their stream is waited for.
// It cannot run PTX or machine code, so the environment tells it more:
//
//   TILE_MOCK_KERNELS  Files from `tile-compile --emit=llvm`, joined by ':'.
//                      A kernel comes from the first that defines it.
//   TILE_MOCK_CHIP     The one device: sm_90 by default, or "none".
//   TILE_MOCK_TRACE    If set, loads and launches are logged to stderr.

namespace mlir::tile::mock {

enum Result : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NotInitialized = 3,
  NoDevice = 100,
  InvalidDevice = 101,
  InvalidImage = 200,
  InvalidContext = 201,
  NoBinaryForGpu = 209,
  InvalidHandle = 400,
  IllegalState = 401,
  NotFound = 500,
  ContextIsDestroyed = 709,
  LaunchFailed = 719,
  CaptureUnsupported = 900,
  CaptureInvalidated = 901,
};

using Work = std::function<runtime::Status()>;

struct Graph {
  std::vector<Work> nodes;
  bool isInvalidated = false;
};

struct Context {
  uint64_t id = 0;
  bool isDestroyed = false;
  /// A failed kernel makes every later call in its context fail.
  Result stickyError = Success;
  /// The work of the default stream, and of those that synchronise with it.
  std::vector<Work> queue;
};

struct Stream {
  Context *context = nullptr;
  bool isNonBlocking = false;
  std::vector<Work> queue;
  std::unique_ptr<Graph> capture;
};

struct Machine {
  /// Each function of the driver holds this while it runs.
  std::mutex mutex;
  /// Null until `cuInit` succeeds.
  const TargetInfo *target = nullptr;
  std::unique_ptr<simt::Emulator> emulator;
  Context primary{.id = 1};
  uint64_t numContexts = 1;
  std::vector<Stream *> capturing;
  std::map<runtime::DeviceAddress, uint64_t> allocations;
  uint64_t freeBytes = kMemoryBytes;

  static constexpr uint64_t kMemoryBytes = uint64_t{4} << 30;
};

Machine &getMachine();

/// Null if the calling thread has none.
Context *getCurrentContext();

/// Checks that there is a usable current context, to which `stream` belongs.
Result checkContext(const Stream *stream = nullptr);

/// Fails, and invalidates them all, if any capture is in progress.
Result forbidCapture();

/// Adds `work` to the stream or to the graph that it is capturing.
Result enqueue(Stream *stream, Work work);

/// 90 for "sm_90".
int getCapability(StringRef chip);

void trace(const Twine &event);

#define TILE_MOCK_LOCK const std::scoped_lock lock(getMachine().mutex)

#define TILE_MOCK_TRY(expression)                                              \
  do {                                                                         \
    if (Result failure = (expression))                                         \
      return failure;                                                          \
  } while (false)

} // namespace mlir::tile::mock

#endif // TILE_TEST_MOCKCUDA_MOCKCUDA_H
