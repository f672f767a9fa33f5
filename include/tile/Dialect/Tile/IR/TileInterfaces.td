//===- TileInterfaces.td - Op interfaces of the dialect -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_TILEINTERFACES_TD
#define TILE_DIALECT_TILE_IR_TILEINTERFACES_TD

include "mlir/IR/OpBase.td"

def Tile_BlockAccessOpInterface : OpInterface<"BlockAccessOpInterface"> {
  let cppNamespace = "::mlir::tile";
  let description = [{
    An op that reads or writes a scalar or a rectangular block of a memref.
  }];
  let methods = [
    InterfaceMethod<"The memref that is accessed.",
      "::mlir::TypedValue<::mlir::MemRefType>", "getMemref">,
    InterfaceMethod<"Where the block starts in each dimension of the memref.",
      "::mlir::Operation::operand_range", "getIndices">,
    InterfaceMethod<"The scalar or tile that is read or written.",
      "::mlir::Value", "getValue">,
    InterfaceMethod<"For each dimension, whether it needs no check; or null.",
      "::mlir::DenseBoolArrayAttr", "getInBoundsAttr">,
    InterfaceMethod<"", "void", "setInBoundsAttr",
      (ins "::mlir::DenseBoolArrayAttr":$inBounds)>,
    InterfaceMethod<"How many elements one thread moves at a time.",
      "uint64_t", "getWidth">,
    InterfaceMethod<"", "void", "setWidth", (ins "uint64_t":$width)>,
  ];
  let extraSharedClassDeclaration = [{
    /// The block's extent in each dimension of the memref.
    ::llvm::SmallVector<int64_t> getExtents() {
      auto shape = ::mlir::tile::getShape($_op.getValue().getType());
      ::llvm::SmallVector<int64_t> extents(
          $_op.getIndices().size() - shape.size(), 1);
      extents.append(shape.begin(), shape.end());
      return extents;
    }

    bool isInBounds(unsigned dim) {
      ::mlir::DenseBoolArrayAttr inBounds = $_op.getInBoundsAttr();
      return inBounds && inBounds[dim];
    }

    bool isInBounds() {
      ::mlir::DenseBoolArrayAttr inBounds = $_op.getInBoundsAttr();
      return inBounds ? !::llvm::is_contained(inBounds.asArrayRef(), false)
                      : $_op.getIndices().empty();
    }
  }];
}

def Tile_IndexedAccessOpInterface : OpInterface<"IndexedAccessOpInterface"> {
  let cppNamespace = "::mlir::tile";
  let description = [{
    An op that accesses a memref at separate indices for each element.
  }];
  let methods = [
    InterfaceMethod<"The memref that is accessed.",
      "::mlir::TypedValue<::mlir::MemRefType>", "getMemref">,
    InterfaceMethod<"A scalar or a tile for each dimension of the memref.",
      "::mlir::Operation::operand_range", "getIndices">,
    InterfaceMethod<"Which elements take part; null if all do.",
      "::mlir::Value", "getMask">,
    InterfaceMethod<"The scalar or tile that is read, written or combined.",
      "::mlir::Value", "getValue">,
  ];
}

#endif // TILE_DIALECT_TILE_IR_TILEINTERFACES_TD
