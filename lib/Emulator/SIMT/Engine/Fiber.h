//===- Fiber.h - Threads that take turns ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_SIMT_ENGINE_FIBER_H
#define TILE_LIB_EMULATOR_SIMT_ENGINE_FIBER_H

#include "llvm/Support/Memory.h"

#include <memory>
#include <vector>

namespace mlir::tile::simt {

/// A stack on which a function can stop and later go on.
class Fiber {
public:
  explicit Fiber(llvm::sys::OwningMemoryBlock stack)
      : stack(std::move(stack)) {}

  /// Makes the next `resume` call `function(data)`. Whatever was suspended is
  /// dropped without running its destructors.
  void reset(void (*function)(void *), void *data);

  /// Runs the fiber until it suspends or its function returns.
  void resume() { transfer(&caller, &self); }

  /// Called on the fiber; returns from `resume`.
  void suspend() { transfer(&self, &caller); }

private:
  struct Context {
    void *stackPointer;
    void *framePointer;
    void *instruction;
    Fiber *fiber;
  };

  static void transfer(Context *from, Context *to);
  static void enter(Context *from, Context *to);

  llvm::sys::OwningMemoryBlock stack;
  Context self{}, caller{};
  void (*body)(void *) = nullptr;
  void *argument = nullptr;
};

/// Reuses the most recent fiber first, so that threads which never wait all
/// run on one warm stack.
class FiberPool {
public:
  /// Starts a launch: makes every fiber free, with at least this much stack.
  void reset(size_t bytes);

  /// Returns null if the host is out of memory.
  Fiber *take();
  void release(Fiber *fiber) { idle.push_back(fiber); }

private:
  size_t stackBytes = 0;
  std::vector<std::unique_ptr<Fiber>> fibers;
  std::vector<Fiber *> idle;
};

} // namespace mlir::tile::simt

#endif // TILE_LIB_EMULATOR_SIMT_ENGINE_FIBER_H
