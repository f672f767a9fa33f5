//===- Library.h - The runtime's half of a C library ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_LIBRARY_H
#define TILE_LIB_RUNTIME_LIBRARY_H

#include "Runtime/Call.h"

#include <span>

namespace mlir::tile::runtime {

/// What the compiler puts in a library. Every field is a pointer or a word, so
/// that the compiler can lay it out as a list of them.
struct LibraryContents {
  template <typename T>
  struct Array {
    const T *data;
    uint64_t size;

    std::span<const T> asSpan() const { return {data, size}; }
  };
  using Bytes = Array<char>;
  struct Kernel {
    Bytes name;
    uint64_t threads;
    uint64_t dynamicSharedBytes;
    uint64_t staticSharedBytes;
    uint64_t numParameters;
    uint64_t subgroupSize;
  };
  struct Image {
    Bytes code;
    Array<Kernel> kernels;
  };
  struct Param {
    Bytes name;
    /// What host code reads: an integer, or the bits of a double.
    uint64_t *word;
    /// The range of an integer.
    int64_t min, max;
    /// The largest finite value of a float; zero for an integer.
    double largest;
  };

  Bytes chip;
  /// The same kernels in several forms, the best first.
  Array<Image> images;
  Array<Bytes> assertions;
  Array<Bytes> printFormats;
  Array<Param> params;
};

/// What a library exports for callers that have no header, such as Python. They
/// may be of another release, so any change needs a new version.
struct LibraryInterface {
  uint64_t version;
  /// A serialised `Interface`, whose order the arrays follow.
  LibraryContents::Bytes description;
  LibraryContents::Array<HostFunction> entries;
  LibraryContents::Array<uint64_t *> paramWords;
  StatusCode (*call)(HostFunction, const uint64_t *, Stream);
  StatusCode (*checkStatus)(Stream);
  const char *(*getMessage)();
  /// Both are null in a library that finds its device itself.
  StatusCode (*attach)(void *, void *, uint32_t, void *, Stream *);
  StatusCode (*detach)(Stream);
};
constexpr uint64_t kLibraryInterfaceVersion = 1;
constexpr char kLibraryInterfaceSymbol[] = "tile__interface";

/// Loads `image` on a device that the application has handed over, and gives
/// the stream that stands for both until `tile__detach`.
Status attachDevice(std::unique_ptr<Device> device,
                    const LibraryContents::Image &image, Stream &stream);

// The functions that a library exports forward to these.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

/// Defined by the compiler.
extern const LibraryContents tile__contents;

StatusCode tile__init();
/// Takes Vulkan's handles.
StatusCode tile__attach(void *physicalDevice, void *device,
                        uint32_t queueFamily, void *queue, Stream *stream);
StatusCode tile__detach(Stream stream);
StatusCode tile__call(HostFunction function, const uint64_t *parameters,
                      Stream stream);
StatusCode tile__check_status(Stream stream);
const char *tile__get_message();
StatusCode tile__set_param(const char *name, int64_t value);
StatusCode tile__set_float_param(const char *name, double value);

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_LIBRARY_H
