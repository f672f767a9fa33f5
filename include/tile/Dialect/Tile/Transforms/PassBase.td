//===- PassBase.td - What our passes share --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_TRANSFORMS_PASSBASE_TD
#define TILE_DIALECT_TILE_TRANSFORMS_PASSBASE_TD

include "mlir/Pass/PassBase.td"

class Tile_Pass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tile::TileDialect"];
}

def Tile_ChipOption : Option<"chip", "chip", "std::string", [{"sm_90"}],
                             "The target chip">;

#endif // TILE_DIALECT_TILE_TRANSFORMS_PASSBASE_TD
