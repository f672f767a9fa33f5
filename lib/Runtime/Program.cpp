//===- Program.cpp - A program's kernels on one device --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Program.h"

using namespace mlir::tile::runtime;

Status Program::load(Device &device, std::string_view image,
                     const std::vector<KernelInfo> &kernels,
                     std::vector<std::string> assertions, Stream stream,
                     std::unique_ptr<Program> &program) {
  std::unique_ptr<Program> loaded(new Program(device));
  loaded->assertions = std::move(assertions);
  // Some drivers refuse an image that has no kernel.
  if (!kernels.empty())
    TILE_RETURN_IF_FAILED(device.load(image, kernels, loaded->module));
  if (!loaded->assertions.empty()) {
    TILE_RETURN_IF_FAILED(
        device.allocate(sizeof(uint32_t), stream, loaded->statusRecord));
    TILE_RETURN_IF_FAILED(loaded->clearStatusRecord(stream));
  }
  program = std::move(loaded);
  return {};
}

Program::~Program() {
  if (statusRecord)
    (void)device.deallocate(statusRecord, nullptr);
}

Status Program::clearStatusRecord(Stream stream) const {
  const uint32_t zero = 0;
  return device.copyToDevice(statusRecord, &zero, sizeof(zero), stream);
}

Status Program::checkStatus(Stream stream) const {
  TILE_RETURN_IF_FAILED(device.synchronize(stream));
  if (!statusRecord)
    return {};
  uint32_t record = 0;
  TILE_RETURN_IF_FAILED(
      device.copyToHost(&record, statusRecord, sizeof(record), stream));
  if (!record)
    return {};
  TILE_RETURN_IF_FAILED(clearStatusRecord(stream));
  // The inverse of `encodeAssertion`.
  uint32_t index = ~record;
  if (index >= assertions.size())
    return {StatusCode::DeviceError, "the status record was overwritten"};
  return {StatusCode::AssertionFailed, assertions[index]};
}
