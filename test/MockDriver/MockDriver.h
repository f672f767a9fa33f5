//===- MockDriver.h - CUDA and HIP drivers for tests ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_MOCKDRIVER_MOCKDRIVER_H
#define TILE_TEST_MOCKDRIVER_MOCKDRIVER_H

#include "Emulator/SIMT/Emulator.h"
#include "Target/TargetInfo.h"

#include "llvm/ADT/Twine.h"

#include <functional>
#include <map>
#include <mutex>

// A libcuda.so.1 or libamdhip64.so.7 that refuses what the driver's
// documentation forbids, and runs kernels in the emulator, as late as it may:
// when their stream is waited for. It cannot run PTX or machine code, so the
// environment tells it more:
//
//   TILE_MOCK_KERNELS  Files from `tile-compile --emit=llvm`, joined by ':'.
//                      A kernel comes from the first that defines it.
//   TILE_MOCK_CHIP     The chip: sm_90 or gfx942 by default, or "none". There
//                      are 32 such devices, which share their memory.
//   TILE_MOCK_OUTDATED If set, all code is too new for the driver.
//   TILE_MOCK_TRACE    If set, loads and launches are logged to stderr.
//
// Tests may also call these, which no real driver has:
//   mockFailAllocation(n)   Of the coming calls that need memory, the one after
//                           `n` others finds none. A negative `n` ends that.
//   mockCountReferences(d)  CUDA's references to the primary context of `d`.

namespace mlir::tile::mock {

/// The two drivers agree on these values.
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
  InvalidKernelFile = 218,
  UnsupportedPtxVersion = 222,
  InvalidHandle = 400,
  IllegalState = 401,
  NotFound = 500,
  ContextIsDestroyed = 709,
  LaunchFailed = 719,
  CaptureUnsupported = 900,
  CaptureInvalidated = 901,
  CaptureImplicit = 906,
};

using Work = std::function<runtime::Status()>;

struct Graph {
  std::vector<Work> nodes;
  bool isInvalidated = false;
};

/// In HIP, each device is one context.
struct Context {
  uint64_t id = 0;
  int device = 0;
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
  /// Null until the driver has started.
  const TargetInfo *target = nullptr;
  std::unique_ptr<simt::Emulator> emulator;
  std::vector<Stream *> streams, capturing;
  std::map<runtime::DeviceAddress, uint64_t> allocations;
  uint64_t freeBytes = kMemoryBytes;
  int allocationsBeforeFailure = -1;

  static constexpr uint64_t kMemoryBytes = uint64_t{4} << 30;
  /// What a loaded module takes.
  static constexpr uint64_t kModuleBytes = 4096;
  static constexpr int kNumDevices = 32;
};

struct Kernel;

/// A kernel in one context.
struct Function {
  Kernel *kernel = nullptr;
  uint64_t contextId = 0;
  /// The driver may put off loading until it needs the code.
  bool isLoaded = false;
  int maxDynamicSharedBytes = 0;
};

struct Kernel {
  std::string name;
  /// LLVM IR that defines it.
  std::string source;
  std::vector<size_t> parameterBytes;
  std::map<uint64_t, Function> functions;
  /// By threads and dynamic shared memory, which the emulator must know early.
  std::map<std::pair<unsigned, unsigned>,
           std::unique_ptr<runtime::LoadedModule>>
      emulated;
};

Machine &getMachine();

/// Finds the chip, unless that has been done.
Result startMachine(StringRef defaultChip);

Result checkInitialized();
Result checkDevice(int device);

/// Takes from the free memory. Launches need some for a while, and ask for
/// none.
Result reserve(uint64_t bytes);

/// What HIP keeps for the thread until it is asked for it.
Result &getLastError();

/// Null if the calling thread has none. Each driver defines this.
Context *getCurrentContext();

bool isOutdated();

/// Looks for the kernel in TILE_MOCK_KERNELS, unless that has been done.
Result findSource(Kernel &kernel);

Result load(Function &function);

/// Checks that there is a usable current context, to which `stream` belongs.
Result checkContext(const Stream *stream = nullptr);

/// Fails, and invalidates them all, if any capture is in progress and the
/// thread's mode is not relaxed.
Result forbidCapture();

/// Adds `work` to the stream or to the graph that it is capturing.
Result enqueue(Stream *stream, Work work);

void trace(const Twine &event);

/// Names a function that the drivers have in common.
#ifdef TILE_MOCK_HIP
#define TILE_MOCK_SYMBOL(cuda, hip) hip
#else
#define TILE_MOCK_SYMBOL(cuda, hip) cuda
#endif

#define TILE_MOCK_LOCK const std::scoped_lock lock(getMachine().mutex)

#define TILE_MOCK_TRY(expression)                                              \
  do {                                                                         \
    if (Result failure = (expression))                                         \
      return getLastError() = failure;                                         \
  } while (false)

} // namespace mlir::tile::mock

#endif // TILE_TEST_MOCKDRIVER_MOCKDRIVER_H
