//===- Program.cpp - A program's kernels on one device --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Program.h"

#include "Runtime/PrintLog.h"

#include <algorithm>
#include <cstdio>

using namespace mlir::tile::runtime;

Status Program::load(Device &device, std::string_view image,
                     const std::vector<KernelInfo> &kernels,
                     std::vector<std::string> assertions,
                     std::vector<std::string> printFormats, Stream stream,
                     std::unique_ptr<Program> &program) {
  std::unique_ptr<Program> loaded(new Program(device));
  loaded->assertions = std::move(assertions);
  loaded->printFormats = std::move(printFormats);
  // Some drivers refuse an image that has no kernel.
  if (!kernels.empty())
    TILE_RETURN_IF_FAILED(device.load(image, kernels, loaded->module));
  if (!loaded->assertions.empty()) {
    TILE_RETURN_IF_FAILED(
        device.allocate(sizeof(uint32_t), stream, loaded->statusRecord));
    TILE_RETURN_IF_FAILED(loaded->clearWord(loaded->statusRecord, stream));
  }
  if (!loaded->printFormats.empty()) {
    TILE_RETURN_IF_FAILED(
        device.allocate((device.getPrintLogCapacity() + 1) * sizeof(uint32_t),
                        stream, loaded->printLog));
    TILE_RETURN_IF_FAILED(loaded->clearWord(loaded->printLog, stream));
  }
  program = std::move(loaded);
  return {};
}

Program::~Program() {
  for (DeviceAddress buffer : {statusRecord, printLog})
    if (buffer)
      (void)device.deallocate(buffer, nullptr);
}

Status Program::clearWord(DeviceAddress word, Stream stream) const {
  const uint32_t zero = 0;
  return device.copyToDevice(word, &zero, sizeof(zero), stream);
}

Status Program::flushPrintLog(Stream stream) const {
  std::scoped_lock lock(printing);
  uint32_t count = 0;
  TILE_RETURN_IF_FAILED(
      device.copyToHost(&count, printLog, sizeof(count), stream));
  if (!count)
    return {};
  std::vector<uint32_t> words(
      std::min<uint32_t>(count, device.getPrintLogCapacity()));
  TILE_RETURN_IF_FAILED(
      device.copyToHost(words.data(), printLog + sizeof(count),
                        words.size() * sizeof(uint32_t), stream));
  std::string text = formatPrintLog(printFormats, words);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  if (count > device.getPrintLogCapacity())
    std::fputs(
        "warning: the log of tile.print is full; later lines were dropped\n",
        stderr);
  return clearWord(printLog, stream);
}

Status Program::checkStatus(Stream stream) const {
  TILE_RETURN_IF_FAILED(device.synchronize(stream));
  if (printLog)
    TILE_RETURN_IF_FAILED(flushPrintLog(stream));
  if (!statusRecord)
    return {};
  uint32_t record = 0;
  TILE_RETURN_IF_FAILED(
      device.copyToHost(&record, statusRecord, sizeof(record), stream));
  if (!record)
    return {};
  TILE_RETURN_IF_FAILED(clearWord(statusRecord, stream));
  // The inverse of `encodeAssertion`.
  uint32_t index = ~record;
  if (index >= assertions.size())
    return {StatusCode::DeviceError, "the status record was overwritten"};
  return {StatusCode::AssertionFailed, assertions[index]};
}
