//===- EntryABI.h - How an entry takes arguments --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_HOSTTOLLVM_ENTRYABI_H
#define TILE_LIB_CONVERSION_HOSTTOLLVM_ENTRYABI_H

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::tile {

/// One value that the caller of an entry passes.
struct EntryParameter {
  enum class Kind { Scalar, Pointer, Size, Stride };

  Kind kind;
  /// The argument of the source function that it belongs to.
  unsigned argument;
  /// Of a size or a stride.
  unsigned dimension = 0;
};

/// A scalar stands for itself. A memref is the address of its first element,
/// then its dynamic sizes, then the dynamic strides that its layout spells out:
/// none for the identity layout. Offsets are never passed.
SmallVector<EntryParameter> getEntryParameters(FunctionType entryType);

/// The symbol of the `runtime::HostFunction` that `entry` becomes.
std::string getHostFunctionName(StringRef entry);

/// The symbol of the word that holds a param's value: an integer extended to 64
/// bits, or a float as an f64.
std::string getParamWordName(StringRef param);

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_HOSTTOLLVM_ENTRYABI_H
