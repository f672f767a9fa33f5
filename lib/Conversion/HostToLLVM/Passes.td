//===- Passes.td - Host lowering ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_HOSTTOLLVM_PASSES_TD
#define TILE_LIB_CONVERSION_HOSTTOLLVM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertTileHostToLLVM : Pass<"convert-tile-host-to-llvm", "ModuleOp"> {
  let summary = "Lower the host half of the GPU-dialect form to LLVM";
  let description = [{
    Turns the entry `@f` into `@tile__host_f(call, parameters)`. `parameters`
    points to one 64-bit word for each value of the C ABI, and `call` is the
    runtime's state, where a failure is left.

    The function first checks the sizes and pointers that it was given.
    Launches, allocations and assertions become calls to the runtime, and the
    first to fail returns from the function. No arithmetic traps or gives
    poison.

    Kernels are numbered by their order in the `gpu.module`, which is removed.
  }];
  let dependentDialects = [
    "arith::ArithDialect",
    "cf::ControlFlowDialect",
    "func::FuncDialect",
    "LLVM::LLVMDialect",
    "math::MathDialect",
    "scf::SCFDialect",
    "TileDialect",
  ];
}

#endif // TILE_LIB_CONVERSION_HOSTTOLLVM_PASSES_TD
