//===- ScalarOps.h - Scalar arithmetic as C++ -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_POPLAR_SCALAROPS_H
#define TILE_LIB_TARGET_IPU_POPLAR_SCALAROPS_H

#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/IR/Operation.h"

// The expressions are over what Runtime/IPU/HostValues.h defines.

namespace mlir::tile::ipu {

std::string spellInteger(int64_t value);
std::string spellConstant(TypedAttr value);

/// Between a scalar and its bits, extended with zeros.
std::string spellToBits(Type type, StringRef value);
std::string spellFromBits(Type type, StringRef bits);

/// An expression for each result of an `arith` or `math` op; none if the op is
/// unknown.
SmallVector<std::string> spellScalarOp(Operation *op,
                                       ArrayRef<std::string> operands);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_POPLAR_SCALAROPS_H
