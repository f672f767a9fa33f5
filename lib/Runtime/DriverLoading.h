//===- DriverLoading.h - Finds a driver and its functions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_DRIVERLOADING_H
#define TILE_LIB_RUNTIME_DRIVERLOADING_H

#include "Runtime/Driver.h"

#include <pthread.h>

namespace mlir::tile::runtime {

/// A driver's shared library, which is never closed.
class DriverFile {
public:
  /// Opens the first of `files` that is there. One that the process has already
  /// loaded comes before all others: the caller's streams belong to it.
  DriverFile(std::string_view driverName, std::string_view oldestVersion,
             std::initializer_list<const char *> files);

  template <typename Function>
  void bind(Function *&function, const char *symbol) {
    function = reinterpret_cast<Function *>(find(symbol));
  }

  /// Leaves `function` null if the driver lacks it.
  template <typename Function>
  void bindIfPresent(Function *&function, const char *symbol) {
    Status before = status;
    bind(function, symbol);
    status = std::move(before);
  }

  /// The first failure to open the file or to bind a function.
  const Status &getStatus() const { return status; }

private:
  void *find(const char *symbol);

  std::string_view driverName, oldestVersion;
  void *handle = nullptr;
  Status status;
};

/// What calls give in the child of a process that had started a driver. The
/// child lacks the driver's threads, and shares the parent's device memory.
Status getForkFailure();

/// A `DriverInfo::get` for a driver that has a `Status start()`.
template <typename VendorDriver>
Status getStarted(const Driver *&driver) {
  // Never destroyed, so that calls during the process's exit still work.
  static auto *loaded = new VendorDriver;
  static auto *status = new Status(loaded->start());
  if (!status->failed()) {
    [[maybe_unused]] static int once =
        pthread_atfork(nullptr, nullptr, [] { *status = getForkFailure(); });
  }
  driver = loaded;
  if (!status->failed())
    return {};
  return {StatusCode::Unavailable, status->message};
}

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_DRIVERLOADING_H
