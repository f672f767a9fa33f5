//===- Call.cpp - What compiled host code calls ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Call.h"

#include <algorithm>

namespace mlir::tile::runtime {

struct Call {
  /// Null if loading failed, and then `status` says why.
  const Program *program = nullptr;
  Stream stream = nullptr;
  Status status;
  std::vector<DeviceAddress> allocations;

  /// Returns whether host code may go on.
  bool succeeded(Status &&result) {
    if (!result.failed())
      return true;
    status = std::move(result);
    return false;
  }
};

Status callEntry(HostFunction function, const uint64_t *parameters,
                 const Program &program, Stream stream) {
  Call call{.program = &program, .stream = stream};
  function(&call, parameters);
  auto keepFirstFailure = [&](Status &&status) {
    if (!call.status.failed())
      call.status = std::move(status);
  };
  for (DeviceAddress address : call.allocations)
    keepFirstFailure(program.getDevice().deallocate(address, stream));
  keepFirstFailure(program.getDevice().flush(stream));
  return std::move(call.status);
}

Status callUnloadedEntry(HostFunction function, const uint64_t *parameters,
                         Status loadFailure) {
  Call call{.status = std::move(loadFailure)};
  function(&call, parameters);
  return std::move(call.status);
}

Status getFirstFailure(Status host, Status kernels) {
  // A kernel that failed an assertion ran before the host's failure, if any.
  if (kernels.code == StatusCode::AssertionFailed || !host.failed())
    return kernels;
  return host;
}

uint64_t tile__launch(Call *call, uint64_t kernel, uint64_t gridX,
                      uint64_t gridY, uint64_t gridZ, void **arguments) {
  std::array grid{static_cast<uint32_t>(gridX), static_cast<uint32_t>(gridY),
                  static_cast<uint32_t>(gridZ)};
  return call->program && call->succeeded(call->program->getModule().launch(
                              kernel, grid, arguments, call->stream));
}

void *tile__allocate(Call *call, uint64_t bytes) {
  if (!call->program)
    return nullptr;
  if (bytes > INT64_MAX) {
    call->status = {StatusCode::OutOfMemory,
                    "cannot allocate a buffer of 2^63 bytes or more"};
    return nullptr;
  }
  // An empty buffer needs an address of its own too.
  DeviceAddress address = 0;
  if (!call->succeeded(call->program->getDevice().allocate(
          std::max<uint64_t>(bytes, 1), call->stream, address)))
    return nullptr;
  call->allocations.push_back(address);
  return reinterpret_cast<void *>(address);
}

uint64_t tile__deallocate(Call *call, void *address) {
  // Buffers mostly die youngest first.
  auto &live = call->allocations;
  auto found = std::find(live.rbegin(), live.rend(),
                         reinterpret_cast<DeviceAddress>(address));
  if (found == live.rend())
    return call->succeeded({StatusCode::InvalidArgument,
                            "memref.dealloc of a buffer that the entry did not "
                            "allocate, or has already freed"});
  DeviceAddress freed = *found;
  live.erase(std::next(found).base());
  return call->succeeded(
      call->program->getDevice().deallocate(freed, call->stream));
}

uint64_t tile__encode_tensor_map(Call *call, const TensorMapInfo *info,
                                 TensorMap *map) {
  return call->program &&
         call->succeeded(
             call->program->getDevice().encodeTensorMap(*info, *map));
}

void *tile__get_status_record(Call *call) {
  return call->program
             ? reinterpret_cast<void *>(call->program->getStatusRecord())
             : nullptr;
}

void *tile__get_print_log(Call *call) {
  return call->program ? reinterpret_cast<void *>(call->program->getPrintLog())
                       : nullptr;
}

void tile__fail_assertion(Call *call, const char *message, uint64_t length) {
  call->status = {StatusCode::AssertionFailed, std::string(message, length)};
}

void tile__refuse_argument(Call *call, const char *message, uint64_t length,
                           int64_t value) {
  call->status = {StatusCode::InvalidArgument, std::string(message, length) +
                                                   ", but is " +
                                                   std::to_string(value)};
}

} // namespace mlir::tile::runtime
