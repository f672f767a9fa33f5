//===- Library.cpp - The runtime's half of a C library --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runtime/Library.h"

#include "Runtime/BFloat16.h"
#include "Runtime/ContextPrograms.h"
#include "Runtime/LastMessage.h"

#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <set>

namespace mlir::tile::runtime {

namespace {
/// The library, as loaded on an attached device.
struct Instance {
  std::unique_ptr<Device> device;
  std::unique_ptr<Program> program;
};
} // namespace

// Each library has its own copy of the runtime's state.
static constinit ContextPrograms contextPrograms;

/// The streams that `attachDevice` has made, each the address of an `Instance`.
/// Never destroyed, so that calls during the process's exit still work.
static std::set<Stream> &getAttached() {
  static auto *streams = new std::set<Stream>;
  return *streams;
}
static std::mutex attaching;

static std::string_view asString(LibraryContents::Bytes bytes) {
  return {bytes.data, bytes.size};
}

static std::vector<std::string>
asStrings(LibraryContents::Array<LibraryContents::Bytes> array) {
  std::vector<std::string> strings;
  for (LibraryContents::Bytes bytes : array.asSpan())
    strings.emplace_back(asString(bytes));
  return strings;
}

static Status loadImage(Device &device, const LibraryContents::Image &image,
                        Stream stream, std::unique_ptr<Program> &program) {
  std::vector<KernelInfo> kernels;
  for (const LibraryContents::Kernel &kernel : image.kernels.asSpan())
    kernels.push_back({std::string(asString(kernel.name)),
                       static_cast<uint32_t>(kernel.threads),
                       static_cast<uint32_t>(kernel.dynamicSharedBytes),
                       static_cast<uint32_t>(kernel.staticSharedBytes),
                       static_cast<uint32_t>(kernel.numParameters),
                       static_cast<uint32_t>(kernel.subgroupSize)});
  return Program::load(device, asString(image.code), kernels,
                       asStrings(tile__contents.assertions),
                       asStrings(tile__contents.printFormats), stream, program);
}

/// Takes the first image that loads.
static Status load(Device &device, Stream stream,
                   std::unique_ptr<Program> &program) {
  Status status;
  for (const LibraryContents::Image &image : tile__contents.images.asSpan()) {
    status = loadImage(device, image, stream, program);
    if (!callsForOtherImage(status))
      break;
  }
  return status;
}

Status attachDevice(std::unique_ptr<Device> device,
                    const LibraryContents::Image &image, Stream &stream) {
  auto instance = std::make_unique<Instance>();
  instance->device = std::move(device);
  TILE_RETURN_IF_FAILED(
      loadImage(*instance->device, image, nullptr, instance->program));
  std::scoped_lock lock(attaching);
  stream = instance.release();
  getAttached().insert(stream);
  return {};
}

static Status getNotAttached() {
  return {StatusCode::InvalidArgument,
          "the stream is not from this library's attach function, or has been "
          "detached"};
}

static Status getAttachedProgram(Stream stream, const Program *&program) {
  std::scoped_lock lock(attaching);
  if (!getAttached().contains(stream))
    return getNotAttached();
  program = static_cast<Instance *>(stream)->program.get();
  return {};
}

/// Finds the program of the caller's context, or loads it. Where there are no
/// contexts, it is the stream's.
static Status getProgram(Stream stream, const Program *&program) {
  std::string_view chip = asString(tile__contents.chip);
  if (!findDriver(chip))
    return getAttachedProgram(stream, program);
  return contextPrograms.get(
      chip, stream,
      "load the library, whose init function has not been called,", load,
      program);
}

static Status findParam(const char *name,
                        const LibraryContents::Param *&found) {
  std::string wanted = name ? name : "", known;
  for (const LibraryContents::Param &param : tile__contents.params.asSpan()) {
    found = &param;
    if (asString(param.name) == wanted)
      return {};
    known.append(known.empty() ? "" : ", ").append(asString(param.name));
  }
  return {StatusCode::InvalidArgument,
          "unknown param '" + wanted + "'; the library has " + known};
}

template <typename Number>
static Status setParam(const char *name, Number value) {
  const LibraryContents::Param *param = nullptr;
  TILE_RETURN_IF_FAILED(findParam(name, param));
  auto refuse = [&](const std::string &problem) -> Status {
    return {StatusCode::InvalidArgument,
            "param '" + std::string(name) + "' " + problem};
  };
  bool isFloat = param->largest != 0;
  if (isFloat != std::is_floating_point_v<Number>)
    return refuse(isFloat ? "is a float" : "is an integer");
  if (isFloat ? std::isfinite(value) && std::fabs(value) > param->largest
              : value < param->min || value > param->max)
    return refuse("cannot hold " + std::to_string(value));
  std::atomic_ref(*param->word)
      .store(std::bit_cast<uint64_t>(value), std::memory_order_relaxed);
  return {};
}

StatusCode tile__init() {
  const Program *program = nullptr;
  return keepMessage(getProgram(nullptr, program));
}

StatusCode tile__detach(Stream stream) {
  if (std::scoped_lock lock(attaching); !getAttached().erase(stream))
    return keepMessage(getNotAttached());
  std::unique_ptr<Instance> instance(static_cast<Instance *>(stream));
  return keepMessage(instance->program->checkStatus(stream));
}

StatusCode tile__call(HostFunction function, const uint64_t *parameters,
                      Stream stream) {
  const Program *program = nullptr;
  if (Status status = getProgram(stream, program); status.failed())
    return keepMessage(
        callUnloadedEntry(function, parameters, std::move(status)));
  return keepMessage(callEntry(function, parameters, *program, stream));
}

StatusCode tile__check_status(Stream stream) {
  const Program *program = nullptr;
  if (Status status = getProgram(stream, program); status.failed())
    return keepMessage(std::move(status));
  return keepMessage(program->checkStatus(stream));
}

const char *tile__get_message() { return getLastMessage().data(); }

StatusCode tile__set_param(const char *name, int64_t value) {
  return keepMessage(setParam(name, value));
}

StatusCode tile__set_float_param(const char *name, double value) {
  return keepMessage(setParam(name, value));
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" __bf16 __truncsfbf2(float value) { return roundToBFloat16(value); }
extern "C" __bf16 __truncdfbf2(double value) { return roundToBFloat16(value); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace mlir::tile::runtime
