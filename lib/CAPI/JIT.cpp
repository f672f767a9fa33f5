//===- JIT.cpp - Devices and bundles for C --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile-c/JIT.h"

#include "CAPI/Wrap.h"
#include "CAPI/WrapRuntime.h"
#include "Dialect/Triton/Reader.h"
#include "JIT/Bundle.h"
#include "Launch/Serialization.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;
using namespace mlir::tile;
using capi::report;
using capi::toStringRef;

DEFINE_C_API_PTR_METHODS(MlirTileDevice, jit::DeviceChoice)

void mlirTileRegisterTritonReader(MlirDialectRegistry registry) {
  registerTritonReader(*unwrap(registry));
}

MlirTileResult mlirTileDeviceFind(MlirStringRef target, bool emulate,
                                  MlirTileDevice *device) {
  auto choice = std::make_unique<jit::DeviceChoice>();
  runtime::Status status = jit::chooseDevice(unwrap(target), emulate, *choice);
  *device = wrap(status.failed() ? nullptr : choice.release());
  return report(std::move(status));
}

void mlirTileDeviceDestroy(MlirTileDevice device) { delete unwrap(device); }

MlirStringRef mlirTileDeviceGetTarget(MlirTileDevice device) {
  return toStringRef(unwrap(device)->target);
}

MlirStringRef mlirTileDeviceGetDescription(MlirTileDevice device) {
  return toStringRef(unwrap(device)->description);
}

MlirStringRef mlirTileDeviceWhyEmulated(MlirTileDevice device) {
  return toStringRef(unwrap(device)->whyEmulated);
}

MlirStringRef mlirTileDeviceGetPipelineOptions(MlirTileDevice device) {
  return toStringRef(unwrap(device)->pipelineOptions);
}

void mlirTileBundleGetKey(MlirTileDevice device, MlirTileOptions options,
                          MlirStringCallback callback, void *userData) {
  callback(toStringRef(jit::getFingerprint(*unwrap(device), *unwrap(options))),
           userData);
}

MlirLogicalResult mlirTileBundleBuild(MlirModule module, MlirTileDevice device,
                                      MlirTileOptions options,
                                      MlirStringCallback callback,
                                      void *userData) {
  FailureOr<jit::Bundle> bundle =
      jit::buildBundle(unwrap(module), *unwrap(device), *unwrap(options));
  if (failed(bundle))
    return mlirLogicalResultFailure();
  callback(toStringRef(launch::serialize(*bundle)), userData);
  return mlirLogicalResultSuccess();
}

MlirTileResult mlirTileBundleLoad(MlirStringRef bundle, MlirTileDevice device,
                                  MlirTileRunnable *runnable) {
  std::unique_ptr<launch::Runnable> loaded;
  runtime::Status status{runtime::StatusCode::InvalidArgument,
                         "the bytes are not a bundle"};
  if (auto contents = launch::deserialize<jit::Bundle>(unwrap(bundle)))
    status = jit::loadBundle(std::move(*contents), *unwrap(device), loaded);
  *runnable = {loaded.release()};
  return report(std::move(status));
}
