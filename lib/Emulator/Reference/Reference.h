//===- Reference.h - The interpreter that defines the language ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_EMULATOR_REFERENCE_REFERENCE_H
#define TILE_LIB_EMULATOR_REFERENCE_REFERENCE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <memory>
#include <span>
#include <variant>

namespace mlir::tile::reference {

/// A scalar, or a tile in row-major order. Each element is its bits, extended
/// with zeros.
using Elements = SmallVector<uint64_t, 1>;

struct Allocation;

struct MemRef {
  /// Memory of the caller's, as an argument of `type`.
  static MemRef get(MemRefType type, char *data, std::span<const int64_t> sizes,
                    std::span<const int64_t> strides) {
    int64_t offset = type.getStridesAndOffset().second;
    return {.data = data,
            .sizes = llvm::to_vector<4>(sizes),
            .strides = llvm::to_vector<4>(strides),
            .offset = ShapedType::isDynamic(offset) ? 0 : offset};
  }

  /// The address of the first element.
  char *data = nullptr;
  SmallVector<int64_t, 4> sizes;
  SmallVector<int64_t, 4> strides;
  /// The layout's offset. `data` includes it, so only casts can observe it.
  int64_t offset = 0;
  /// Null unless the memory comes from a `memref.alloc`.
  std::shared_ptr<Allocation> allocation;
};

/// What a value holds at run time.
using Datum = std::variant<Elements, MemRef>;

struct Statistics {
  /// Launches that ran at least one program.
  uint64_t launches = 0;
};

/// Runs `entry`, which no pass need have seen, on arguments of its types. The
/// programs of a launch run one by one. The first failure ends the run, and
/// reads "FILE:LINE:COL: message".
llvm::Expected<Statistics> interpret(func::FuncOp entry,
                                     ArrayRef<Datum> arguments);

} // namespace mlir::tile::reference

#endif // TILE_LIB_EMULATOR_REFERENCE_REFERENCE_H
