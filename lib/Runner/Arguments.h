//===- Arguments.h - From ARGs to memory, and back ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNNER_ARGUMENTS_H
#define TILE_LIB_RUNNER_ARGUMENTS_H

#include "Support/Npy.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <memory>
#include <variant>
#include <vector>

namespace mlir::tile {

/// The memory of one file. Its copy on a device starts at an aligned address.
struct Buffer {
  std::string path;
  std::unique_ptr<char, llvm::FreeDeleter> memory;
  uint64_t bytes = 0;
  /// The bytes at its start that belong to no array.
  uint64_t leadingBytes = 0;
};

struct ArrayArgument {
  std::shared_ptr<Buffer> buffer;
  /// The bytes from the start of the buffer to the first element.
  uint64_t start = 0;
  NpyElementType element;
  SmallVector<int64_t> shape;
  SmallVector<int64_t> strides;

  char *getData() const { return buffer->memory.get() + start; }

  /// Writes the elements as they are now, as a .npy file.
  void write(raw_ostream &os) const;
};

/// The bits of a scalar, or an array.
using Argument = std::variant<uint64_t, ArrayArgument>;

/// Reads one ARG for each argument of `entry`, as docs/tile-run.md describes
/// them. An error is a diagnostic at the function or the argument.
FailureOr<std::vector<Argument>> readArguments(func::FuncOp entry,
                                               ArrayRef<std::string> texts);

} // namespace mlir::tile

#endif // TILE_LIB_RUNNER_ARGUMENTS_H
