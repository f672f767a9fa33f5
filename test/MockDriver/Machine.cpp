//===- Machine.cpp - The state of a mock driver ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

#include "llvm/Support/Process.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::mock;

Machine &mock::getMachine() {
  static auto *machine = new Machine;
  return *machine;
}

Result mock::startMachine(StringRef defaultChip) {
  Machine &machine = getMachine();
  if (machine.target)
    return Success;
  const TargetInfo *target = lookupTarget(
      llvm::sys::Process::GetEnv("TILE_MOCK_CHIP").value_or(defaultChip.str()));
  if (!target ||
      target->architecture != lookupTarget(defaultChip)->architecture)
    return NoDevice;
  machine.target = target;
  machine.emulator = simt::createEmulator(*target);
  return Success;
}

Result mock::checkInitialized() {
  return getMachine().target ? Success : NotInitialized;
}

Result mock::checkDevice(int device) {
  TILE_MOCK_TRY(checkInitialized());
  return device >= 0 && device < Machine::kNumDevices ? Success : InvalidDevice;
}

Result mock::reserve(uint64_t bytes) {
  Machine &machine = getMachine();
  int &left = machine.allocationsBeforeFailure;
  bool isChosenToFail = left == 0;
  left -= left >= 0;
  if (isChosenToFail || bytes > machine.freeBytes)
    return OutOfMemory;
  machine.freeBytes -= bytes;
  return Success;
}

extern "C" void mockFailAllocation(int others) {
  TILE_MOCK_LOCK;
  getMachine().allocationsBeforeFailure = others;
}

Result &mock::getLastError() {
  static thread_local Result error = Success;
  return error;
}

Result mock::checkContext(const Stream *stream) {
  TILE_MOCK_TRY(checkInitialized());
  Context *context = getCurrentContext();
  if (!context)
    return InvalidContext;
  if (context->isDestroyed)
    return ContextIsDestroyed;
  if (stream && stream->context != context)
    return InvalidHandle;
  return context->stickyError;
}

bool mock::isOutdated() {
  return llvm::sys::Process::GetEnv("TILE_MOCK_OUTDATED").has_value();
}

void mock::trace(const Twine &event) {
  if (llvm::sys::Process::GetEnv("TILE_MOCK_TRACE"))
    llvm::errs() << "mock: " << event << '\n';
}
