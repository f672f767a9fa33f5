//===- EntryABI.h - How an entry takes arguments --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_HOSTTOLLVM_ENTRYABI_H
#define TILE_LIB_CONVERSION_HOSTTOLLVM_ENTRYABI_H

#include "Runtime/Interface.h"

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::tile {

using runtime::EntryParameter;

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
