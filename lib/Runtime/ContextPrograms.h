//===- ContextPrograms.h - A program in each context ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_CONTEXTPROGRAMS_H
#define TILE_LIB_RUNTIME_CONTEXTPROGRAMS_H

#include "Runtime/Driver.h"
#include "Runtime/Program.h"

#include <atomic>
#include <functional>

namespace mlir::tile::runtime {

/// Whether another form of the kernels is to be tried after a load. Which one
/// runs must not depend on how much memory happened to be free.
inline bool callsForOtherImage(const Status &load) {
  return load.failed() && load.code != StatusCode::OutOfMemory;
}

/// The same kernels, loaded once in each context that uses them. They are never
/// unloaded: a captured graph may still use them, and at exit the driver may be
/// gone.
class ContextPrograms {
public:
  using Loader =
      std::function<Status(Device &, Stream, std::unique_ptr<Program> &)>;

  /// Finds the program of the calling thread's context without taking a lock,
  /// or else loads it. `loading` is the action that a capture would forbid.
  Status get(std::string_view chip, Stream stream, std::string_view loading,
             const Loader &load, const Program *&program);

private:
  struct Instance;
  const Program *find(uint64_t contextId) const;

  /// The list only grows.
  std::atomic<const Instance *> instances = nullptr;
  std::mutex mutex;
};

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_CONTEXTPROGRAMS_H
