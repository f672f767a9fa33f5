//===- CudaContexts.cpp - The CUDA mock's device and contexts -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Cuda.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::mock;

static thread_local Context *currentContext;
static uint64_t numContexts = 0;

namespace {
/// It lives from its first reference to a reset, or to its last reference.
struct PrimaryContext {
  Context context{.isDestroyed = true};
  int references = 0;
};
} // namespace

static auto *primaries = new PrimaryContext[Machine::kNumDevices];

Context *mock::getCurrentContext() { return currentContext; }

int mock::getCapability(StringRef chip) {
  int capability = 0;
  chip.consume_front("sm_");
  return chip.consumeInteger(10, capability) ? 0 : capability;
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

Result cuInit(unsigned flags) {
  TILE_MOCK_LOCK;
  return flags ? InvalidValue : startMachine("sm_90");
}

Result cuGetErrorName(Result result, const char **name) {
  static constexpr std::pair<Result, const char *> kNames[] = {
      {Success, "CUDA_SUCCESS"},
      {InvalidValue, "CUDA_ERROR_INVALID_VALUE"},
      {OutOfMemory, "CUDA_ERROR_OUT_OF_MEMORY"},
      {NotInitialized, "CUDA_ERROR_NOT_INITIALIZED"},
      {NoDevice, "CUDA_ERROR_NO_DEVICE"},
      {InvalidDevice, "CUDA_ERROR_INVALID_DEVICE"},
      {InvalidImage, "CUDA_ERROR_INVALID_IMAGE"},
      {InvalidContext, "CUDA_ERROR_INVALID_CONTEXT"},
      {NoBinaryForGpu, "CUDA_ERROR_NO_BINARY_FOR_GPU"},
      {UnsupportedPtxVersion, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"},
      {InvalidHandle, "CUDA_ERROR_INVALID_HANDLE"},
      {IllegalState, "CUDA_ERROR_ILLEGAL_STATE"},
      {NotFound, "CUDA_ERROR_NOT_FOUND"},
      {ContextIsDestroyed, "CUDA_ERROR_CONTEXT_IS_DESTROYED"},
      {LaunchFailed, "CUDA_ERROR_LAUNCH_FAILED"},
      {CaptureUnsupported, "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED"},
      {CaptureInvalidated, "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED"},
      {CaptureImplicit, "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT"},
  };
  *name = nullptr;
  for (auto [known, text] : kNames)
    if (known == result)
      *name = text;
  return *name ? Success : InvalidValue;
}

Result cuGetErrorString(Result result, const char **text) {
  TILE_MOCK_TRY(cuGetErrorName(result, text));
  *text = "the mock driver refused";
  return Success;
}

Result cuDeviceGet(int *device, int ordinal) {
  TILE_MOCK_LOCK;
  *device = ordinal;
  return checkDevice(ordinal);
}

Result cuDeviceGetName(char *name, int length, int device) {
  TILE_MOCK_LOCK;
  snprintf(name, length, "Mock CUDA device");
  return checkDevice(device);
}

Result cuDeviceGetAttribute(int *value, int attribute, int device) {
  enum { CapabilityMajor = 75, CapabilityMinor = 76, SharedBytesOptIn = 97 };
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkDevice(device));
  const TargetInfo &target = *getMachine().target;
  if (attribute == CapabilityMajor)
    *value = getCapability(target.chip) / 10;
  else if (attribute == CapabilityMinor)
    *value = getCapability(target.chip) % 10;
  else if (attribute == SharedBytesOptIn)
    *value = target.maxSharedBytes;
  else
    return InvalidValue;
  return Success;
}

Result cuDevicePrimaryCtxRetain(Context **context, int device) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkDevice(device));
  *context = &primaries[device].context;
  if ((*context)->isDestroyed)
    **context = {++numContexts, device};
  ++primaries[device].references;
  return Success;
}

Result cuDevicePrimaryCtxRelease_v2(int device) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkDevice(device));
  auto &[context, references] = primaries[device];
  if (!references)
    return InvalidContext;
  context.isDestroyed |= --references == 0;
  return Success;
}

/// Its handle stays, and the next reference revives it under a new id.
Result cuDevicePrimaryCtxReset_v2(int device) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkDevice(device));
  primaries[device].context.isDestroyed = true;
  return Success;
}

int mockCountReferences(int device) {
  TILE_MOCK_LOCK;
  return primaries[device].references;
}

Result cuCtxCreate_v4(Context **context, void *parameters, unsigned flags,
                      int device) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkDevice(device));
  currentContext = *context = new Context{++numContexts, device};
  return Success;
}

Result cuCtxDestroy_v2(Context *context) {
  TILE_MOCK_LOCK;
  context->isDestroyed = true;
  if (currentContext == context)
    currentContext = nullptr;
  return Success;
}

Result cuCtxGetCurrent(Context **context) {
  TILE_MOCK_LOCK;
  *context = currentContext;
  return checkInitialized();
}

Result cuCtxSetCurrent(Context *context) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkInitialized());
  currentContext = context;
  return Success;
}

Result cuCtxGetDevice(int *device) {
  TILE_MOCK_LOCK;
  TILE_MOCK_TRY(checkContext());
  *device = currentContext->device;
  return Success;
}

Result cuCtxGetId(Context *context, uint64_t *id) {
  TILE_MOCK_LOCK;
  context = context ? context : currentContext;
  if (!context)
    return InvalidContext;
  *id = context->id;
  return context->isDestroyed ? ContextIsDestroyed : Success;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
