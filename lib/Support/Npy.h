//===- Npy.h - NumPy's .npy files -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_SUPPORT_NPY_H
#define TILE_LIB_SUPPORT_NPY_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>

namespace mlir::tile {

struct NpyElementType {
  /// The values are NumPy's letters.
  enum class Kind : char {
    Bool = 'b',
    Signed = 'i',
    Unsigned = 'u',
    Float = 'f',
    Void = 'V',
  };
  Kind kind = Kind::Void;
  int64_t bytes = 0;

  bool operator==(const NpyElementType &) const = default;

  /// NumPy's name, such as "float32".
  std::string getName() const;
};

struct NpyArray {
  NpyElementType element;
  SmallVector<int64_t> shape;
  bool bigEndian = false;
  /// Whether the first dimension varies fastest.
  bool fortranOrder = false;
  /// The elements as the file has them; they point into it.
  StringRef data;
};

/// Reads versions 1 to 3. An error says what is wrong with "it", the file.
llvm::Expected<NpyArray> parseNpy(StringRef file);

/// Writes what precedes little-endian elements in row-major order.
void writeNpyHeader(raw_ostream &os, NpyElementType element,
                    ArrayRef<int64_t> shape);

/// A shape as Python prints it: "()", "(3,)" or "(3, 4)".
std::string formatNpyShape(ArrayRef<int64_t> shape);

} // namespace mlir::tile

#endif // TILE_LIB_SUPPORT_NPY_H
