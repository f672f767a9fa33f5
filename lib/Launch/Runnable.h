//===- Runnable.h - A program that is ready to be called ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_LAUNCH_RUNNABLE_H
#define TILE_LIB_LAUNCH_RUNNABLE_H

#include "Launch/Arguments.h"

#include <chrono>

namespace mlir::tile::launch {

/// Asks for a call to be made several times, and receives the time they took.
struct Timing {
  template <typename Run>
  runtime::Status measure(Run run) {
    auto start = std::chrono::steady_clock::now();
    runtime::Status status = run();
    elapsed = std::chrono::steady_clock::now() - start;
    return status;
  }

  int64_t repeats = 1;
  std::chrono::duration<double> elapsed{};
};

struct CallOptions {
  runtime::Stream stream = nullptr;
  bool waits = false;
  /// Implies waiting.
  Timing *timing = nullptr;
};

/// What tile-c/Runtime.h describes. Several threads may use it at once.
class Runnable {
public:
  virtual ~Runnable() = default;

  const runtime::Interface &getInterface() const { return interface; }

  /// `checkTypes` must have passed.
  runtime::Status call(size_t entry, Values values, const CallOptions &options);

  MlirTileValue getParam(size_t param) const;
  runtime::Status setParam(size_t param, const MlirTileValue &value);

  virtual runtime::Status synchronize() { return {}; }

  /// As JSON.
  virtual std::string getStatistics() const { return "null"; }

protected:
  /// Arrays may be on the host or in `deviceMemory`.
  Runnable(runtime::Interface interface, MlirTileMemoryKind deviceMemory)
      : interface(std::move(interface)), deviceMemory(deviceMemory) {}

  virtual runtime::Status run(size_t entry, BoundArguments &bound,
                              const CallOptions &options) = 0;

  const runtime::Interface interface;
  const MlirTileMemoryKind deviceMemory;
  /// Where each param's value is: an integer in 64 bits, or a float as an f64.
  std::vector<uint64_t *> paramWords;
};

/// Opens a file from `--emit=library`, and never closes it.
runtime::Status openLibrary(const std::string &path,
                            std::unique_ptr<Runnable> &runnable);

} // namespace mlir::tile::launch

#endif // TILE_LIB_LAUNCH_RUNNABLE_H
