//===- Streams.cpp - The mock's streams, graphs and memory ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MockDriver.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::mock;
using runtime::DeviceAddress;

static std::vector<Work> &getQueue(Stream *stream) {
  return stream && stream->isNonBlocking ? stream->queue
                                         : getCurrentContext()->queue;
}

static bool isCapturing(Stream *stream) { return stream && stream->capture; }

/// The default stream would have to wait for a blocking one that is captured.
static bool dependsOnCapture(Stream *stream) {
  return !stream && llvm::any_of(getMachine().capturing, [](Stream *other) {
    return !other->isNonBlocking && other->context == getCurrentContext();
  });
}

static Result invalidateCaptures(Result reason = CaptureUnsupported) {
  for (Stream *stream : getMachine().capturing)
    stream->capture->isInvalidated = true;
  return getMachine().capturing.empty() ? Success : reason;
}

/// Each thread starts in the global mode, which is 0.
static thread_local int captureMode = 0;

Result mock::forbidCapture() {
  enum { Relaxed = 2 };
  return captureMode == Relaxed ? Success : invalidateCaptures();
}

Result mock::enqueue(Stream *stream, Work work) {
  TILE_MOCK_TRY(checkContext(stream));
  if (dependsOnCapture(stream))
    return invalidateCaptures(CaptureImplicit);
  if (isCapturing(stream) && stream->capture->isInvalidated)
    return CaptureInvalidated;
  (isCapturing(stream) ? stream->capture->nodes : getQueue(stream))
      .push_back(std::move(work));
  return Success;
}

static Result drain(Stream *stream) {
  TILE_MOCK_TRY(checkContext(stream));
  if (isCapturing(stream) || dependsOnCapture(stream))
    return invalidateCaptures();
  for (const Work &work : std::exchange(getQueue(stream), {})) {
    if (runtime::Status status = work(); status.failed()) {
      llvm::errs() << "mock: " << status.message << '\n';
      return getCurrentContext()->stickyError = LaunchFailed;
    }
  }
  return Success;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Result TILE_MOCK_SYMBOL(cuStreamCreate,
                        hipStreamCreateWithFlags)(Stream **stream,
                                                  unsigned flags) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkContext());
  *stream = new Stream{getCurrentContext(), /*isNonBlocking=*/flags == 1};
  getMachine().streams.push_back(*stream);
  return Success;
}

Result TILE_MOCK_SYMBOL(cuStreamSynchronize,
                        hipStreamSynchronize)(Stream *stream) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(forbidCapture());
  return drain(stream);
}

Result TILE_MOCK_SYMBOL(cuCtxSynchronize, hipDeviceSynchronize)() {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(invalidateCaptures());
  for (Stream *stream : getMachine().streams)
    if (stream->context == getCurrentContext())
      TILE_MOCK_TRY(drain(stream));
  return drain(nullptr);
}

Result TILE_MOCK_SYMBOL(cuStreamDestroy_v2, hipStreamDestroy)(Stream *stream) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(drain(stream));
  std::erase(getMachine().streams, stream);
  delete stream;
  return Success;
}

/// Not ready while any work waits, which it does until the stream is drained.
int TILE_MOCK_SYMBOL(cuStreamQuery, hipStreamQuery)(Stream *stream) {
  enum { NotReady = 600 };
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkContext(stream));
  return getQueue(stream).empty() ? 0 : NotReady;
}

/// Every capture is in the global mode, which forbids the most.
Result TILE_MOCK_SYMBOL(cuStreamBeginCapture_v2,
                        hipStreamBeginCapture)(Stream *stream, int mode) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkContext(stream));
  if (!stream || stream->capture)
    return stream ? IllegalState : CaptureUnsupported;
  stream->capture = std::make_unique<Graph>();
  getMachine().capturing.push_back(stream);
  return Success;
}

Result TILE_MOCK_SYMBOL(cuStreamIsCapturing,
                        hipStreamIsCapturing)(Stream *stream, int *status) {
  TILE_MOCK_LOCK;
  *status = isCapturing(stream) ? 1 + stream->capture->isInvalidated : 0;
  TILE_MOCK_TRY(checkContext(stream));
  return dependsOnCapture(stream) ? CaptureImplicit : Success;
}

Result TILE_MOCK_SYMBOL(cuThreadExchangeStreamCaptureMode,
                        hipThreadExchangeStreamCaptureMode)(int *mode) {
  std::swap(*mode, captureMode);
  return Success;
}

Result TILE_MOCK_SYMBOL(cuStreamEndCapture,
                        hipStreamEndCapture)(Stream *stream, Graph **graph) {
  TILE_MOCK_LOCK;
  if (!isCapturing(stream))
    return IllegalState;
  std::erase(getMachine().capturing, stream);
  std::unique_ptr<Graph> captured = std::move(stream->capture);
  *graph = captured->isInvalidated ? nullptr : captured.release();
  return *graph ? Success : CaptureInvalidated;
}

Result TILE_MOCK_SYMBOL(cuGraphInstantiateWithFlags,
                        hipGraphInstantiateWithFlags)(Graph **executable,
                                                      Graph *graph,
                                                      uint64_t flags) {
  *executable = new Graph(*graph);
  return Success;
}

Result TILE_MOCK_SYMBOL(cuGraphLaunch, hipGraphLaunch)(Graph *executable,
                                                       Stream *stream) {
  TILE_MOCK_LOCK;
  for (const Work &node : executable->nodes)
    TILE_MOCK_TRY(enqueue(stream, node));
  return Success;
}

Result TILE_MOCK_SYMBOL(cuGraphDestroy, hipGraphDestroy)(Graph *graph) {
  delete graph;
  return Success;
}

Result TILE_MOCK_SYMBOL(cuGraphExecDestroy,
                        hipGraphExecDestroy)(Graph *executable) {
  delete executable;
  return Success;
}

Result TILE_MOCK_SYMBOL(cuMemGetInfo_v2, hipMemGetInfo)(size_t *free,
                                                        size_t *total) {
  TILE_MOCK_LOCK;
  *free = getMachine().freeBytes;
  *total = Machine::kMemoryBytes;
  return checkContext();
}

Result TILE_MOCK_SYMBOL(cuMemAllocAsync, hipMallocAsync)(DeviceAddress *address,
                                                         size_t bytes,
                                                         Stream *stream) {
  TILE_MOCK_LOCK;
  Machine &machine = getMachine();
  TILE_MOCK_TRY(checkContext(stream));
  if (!bytes)
    return InvalidValue;
  if (!isCapturing(stream))
    TILE_MOCK_TRY(forbidCapture());
  TILE_MOCK_TRY(reserve(bytes));
  if (machine.emulator->allocate(bytes, nullptr, *address).failed()) {
    machine.freeBytes += bytes;
    return OutOfMemory;
  }
  machine.allocations[*address] = bytes;
  return Success;
}

Result TILE_MOCK_SYMBOL(cuMemFreeAsync, hipFreeAsync)(DeviceAddress address,
                                                      Stream *stream) {
  TILE_MOCK_LOCK;
  Machine &machine = getMachine();
  TILE_MOCK_TRY(checkContext(stream));
  if (!isCapturing(stream))
    TILE_MOCK_TRY(forbidCapture());
  auto allocation = machine.allocations.extract(address);
  if (!allocation)
    return InvalidValue;
  machine.freeBytes += allocation.mapped();
  // Each launch of a graph uses the same address again.
  if (isCapturing(stream))
    return Success;
  return enqueue(stream, [address] {
    return getMachine().emulator->deallocate(address, nullptr);
  });
}

/// Host memory is pageable, so the driver stages it at once.
Result TILE_MOCK_SYMBOL(cuMemcpyHtoDAsync_v2,
                        hipMemcpyHtoDAsync)(DeviceAddress target,
                                            const void *source, size_t bytes,
                                            Stream *stream) {
  TILE_MOCK_LOCK;
  return enqueue(stream, [=, data = std::string(
                                 static_cast<const char *>(source), bytes)] {
    return getMachine().emulator->copyToDevice(target, data.data(), bytes,
                                               nullptr);
  });
}

Result TILE_MOCK_SYMBOL(cuMemcpyDtoHAsync_v2,
                        hipMemcpyDtoHAsync)(void *target, DeviceAddress source,
                                            size_t bytes, Stream *stream) {
  TILE_MOCK_LOCK;
  return enqueue(stream, [=] {
    return getMachine().emulator->copyToHost(target, source, bytes, nullptr);
  });
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
