//===- Runtime.cpp - Calling entries from C -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CAPI/WrapRuntime.h"
#include "Launch/Scalars.h"
#include "Launch/Staging.h"
#include "Runtime/LastMessage.h"

using namespace mlir::tile;
using capi::report;
using capi::toStringRef;

MlirTileResult capi::report(runtime::Status &&status) {
  return static_cast<MlirTileResult>(runtime::keepMessage(std::move(status)));
}

static launch::Runnable &unwrap(MlirTileRunnable runnable) {
  return *static_cast<launch::Runnable *>(runnable.ptr);
}

static const runtime::Interface &getInterface(MlirTileRunnable runnable) {
  return unwrap(runnable).getInterface();
}

static MlirTileArgumentInfo wrap(const runtime::ArgumentInfo &info) {
  return {.name = toStringRef(info.name),
          .type = toStringRef(info.type),
          .element = launch::getElement(info.element),
          .isArray = info.isArray,
          .isWritten = info.isWritten,
          .rank = static_cast<int32_t>(info.sizes.size()),
          .sizes = info.sizes.data()};
}

MlirStringRef mlirTileGetMessage() {
  return toStringRef(runtime::getLastMessage());
}

MlirStringRef mlirTileElementGetName(MlirTileElement type) {
  return toStringRef(launch::getName(type));
}

MlirTileResult mlirTileArrayRead(const MlirTileArray *array, void *stream,
                                 void *elements) {
  return report(
      launch::readArray(*array, stream, static_cast<char *>(elements)));
}

MlirTileResult mlirTileArrayWrite(const MlirTileArray *array, void *stream,
                                  const void *elements) {
  return report(
      launch::writeArray(*array, stream, static_cast<const char *>(elements)));
}

MlirTileResult mlirTileRunnableOpenLibrary(MlirStringRef path,
                                           MlirTileRunnable *runnable) {
  std::unique_ptr<launch::Runnable> opened;
  runtime::Status status =
      launch::openLibrary({path.data, path.length}, opened);
  *runnable = {opened.release()};
  return report(std::move(status));
}

void mlirTileRunnableDestroy(MlirTileRunnable runnable) {
  delete static_cast<launch::Runnable *>(runnable.ptr);
}

MlirStringRef mlirTileRunnableGetTarget(MlirTileRunnable runnable) {
  return toStringRef(getInterface(runnable).target);
}

intptr_t mlirTileRunnableGetNumEntries(MlirTileRunnable runnable) {
  return getInterface(runnable).entries.size();
}

MlirStringRef mlirTileRunnableGetEntryName(MlirTileRunnable runnable,
                                           intptr_t entry) {
  return toStringRef(getInterface(runnable).entries[entry].name);
}

intptr_t mlirTileRunnableGetNumArguments(MlirTileRunnable runnable,
                                         intptr_t entry) {
  return getInterface(runnable).entries[entry].arguments.size();
}

MlirTileArgumentInfo mlirTileRunnableGetArgument(MlirTileRunnable runnable,
                                                 intptr_t entry, intptr_t pos) {
  return wrap(getInterface(runnable).entries[entry].arguments[pos]);
}

intptr_t mlirTileRunnableGetNumParams(MlirTileRunnable runnable) {
  return getInterface(runnable).params.size();
}

MlirTileArgumentInfo mlirTileRunnableGetParam(MlirTileRunnable runnable,
                                              intptr_t param) {
  return wrap(getInterface(runnable).params[param]);
}

MlirTileValue mlirTileRunnableGetParamValue(MlirTileRunnable runnable,
                                            intptr_t param) {
  return unwrap(runnable).getParam(param);
}

MlirTileResult mlirTileRunnableSetParamValue(MlirTileRunnable runnable,
                                             intptr_t param,
                                             const MlirTileValue *value) {
  return report(unwrap(runnable).setParam(param, *value));
}

static MlirTileResult makeCall(MlirTileRunnable runnable,
                               const MlirTileCall &call,
                               launch::Timing *timing) {
  launch::Values values(call.arguments, call.numArguments);
  if (report(launch::checkTypes(getInterface(runnable).entries[call.entry],
                                values)) != MlirTileOk)
    return MlirTileWrongType;
  return report(unwrap(runnable).call(call.entry, values,
                                      {call.stream, call.waits, timing}));
}

MlirTileResult mlirTileRunnableCall(MlirTileRunnable runnable,
                                    const MlirTileCall *call) {
  return makeCall(runnable, *call, /*timing=*/nullptr);
}

MlirTileResult mlirTileRunnableTime(MlirTileRunnable runnable,
                                    const MlirTileCall *call, intptr_t repeats,
                                    double *seconds) {
  launch::Timing timing{.repeats = repeats};
  MlirTileResult result = makeCall(runnable, *call, &timing);
  *seconds = timing.elapsed.count();
  return result;
}

MlirTileResult mlirTileRunnableSynchronize(MlirTileRunnable runnable) {
  return report(unwrap(runnable).synchronize());
}

void mlirTileRunnableGetStatistics(MlirTileRunnable runnable,
                                   MlirStringCallback callback,
                                   void *userData) {
  callback(toStringRef(unwrap(runnable).getStatistics()), userData);
}
