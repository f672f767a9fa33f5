//===- Passes.td - The import of Triton kernels ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_TRITONTOTILE_PASSES_TD
#define TILE_LIB_CONVERSION_TRITONTOTILE_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertTritonToTile : Pass<"convert-triton-to-tile", "::mlir::ModuleOp"> {
  let summary = "Turn Triton kernels into entries";
  let description = [{
    Replaces each public `tt.func` by an entry that takes its arguments, with a
    memref for each pointer, and then the grid. Accesses become gathers and
    scatters. Those that are affine become block accesses in a second launch,
    which runs instead where a host test finds that exact. See
    [Triton kernels](triton.md).

    Only `tile-opt` has this pass, since a host compiler may have Triton's own
    dialect.
  }];
  let options = [
    Option<"checkBounds", "check-bounds", "bool", "true",
           "Keep accesses inside the memrefs">,
    Option<"raiseAccesses", "raise-accesses", "bool", "true",
           "Make the launch with block accesses">,
    Option<"threads", "threads", "unsigned", "0",
           "The threads of each program; by default from `ttg.num-warps`, or "
           "else from the tiles">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::func::FuncDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::tile::TileDialect",
                           "::mlir::ub::UBDialect"];
}

#endif // TILE_LIB_CONVERSION_TRITONTOTILE_PASSES_TD
