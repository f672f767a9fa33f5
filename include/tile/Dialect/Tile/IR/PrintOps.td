//===- PrintOps.td - Output for debugging ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_PRINTOPS_TD
#define TILE_DIALECT_TILE_IR_PRINTOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_PrintOp : Tile_Op<"print", [MemoryEffects<[MemWrite]>]> {
  let summary = "Prints scalars and tiles as one line of text";
  let description = [{
    Prints `format` and a newline, with each `{}` replaced by the next value.
    `{{` and `}}` print one brace; all other text prints as it is. Integers
    print as signed, i1 as `true` or `false`, and floats with the fewest digits
    that identify them, f16 and bf16 as f32 does. A tile prints as nested lists:
    `[[1, 2], [3, 4]]`.

    In a launch it prints once per program. The host can print only scalars.
    The lines go to a log on the device, and from there to standard output at
    the next status call. They keep their order, except between the programs of
    one launch. The log holds 2^18 words of 32 bits; a line takes one, and one
    for each element, or two if that has 64 bits. Once it is full, lines are
    dropped, and the status call says so on standard error.

    Constraints:

    - (C1) Each brace of `format` is part of a `{}`, a `{{` or a `}}`.
    - (C2) There is one value for each `{}`.

    ```mlir
    func.func @show(%m: memref<?xf32>, %n: index) {
      tile.print "{} programs", %n : index
      tile.launch (%i) in (%n) {
        %t = tile.load %m[%i] : memref<?xf32> -> tensor<4xf32>
        tile.print "from {}: {}", %i, %t : index, tensor<4xf32>
      }
      return
    }
    ```
  }];
  let arguments = (ins StrAttr:$format, Variadic<Tile_ScalarOrTile>:$values);
  let assemblyFormat = "$format (`,` $values^ `:` type($values))? attr-dict";
  let hasVerifier = 1;
}

#endif // TILE_DIALECT_TILE_IR_PRINTOPS_TD
