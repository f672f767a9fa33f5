//===- ParamOps.td - Tunable values ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_PARAMOPS_TD
#define TILE_DIALECT_TILE_IR_PARAMOPS_TD

include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_ParamOp : Tile_Op<"param", [
    Pure, AllTypesMatch<["default_value", "result"]>]> {
  let summary = "A named, tunable run-time value";
  let description = [{
    Gives the default, unless [a tuning file or the library's
    caller](tuning.md) has set another value for the name. The default is
    written as `arith.constant` writes a scalar. It is never folded, so the
    compiled code is right for every value, and it never sets a shape.

    The op may stand in host or device code. Its value is read once, when the
    entry is called. All params of one name in a program are the same param.

    Constraints:

    - (C1) The name is one or more ASCII letters, digits, `_`, `.` and `-`.
    - (C2) Params of one name have the same type and default.
      `tile-insert-checks` checks this.

    ```mlir
    func.func private @is_small(%n: index) -> i1 {
      %limit = tile.param "small_limit" default 128 : index
      %small = arith.cmpi sle, %n, %limit : index
      return %small : i1
    }
    ```
  }];
  let arguments = (ins StrAttr:$name, TypedAttrInterface:$default_value);
  let results = (outs Tile_Scalar:$result);
  let builders = [
    OpBuilder<(ins "::llvm::StringRef":$name,
                   "::mlir::TypedAttr":$defaultValue), [{
      build($_builder, $_state, defaultValue.getType(), name, defaultValue);
    }]>
  ];
  let assemblyFormat = "$name `default` $default_value attr-dict";
  let hasVerifier = 1;
}

#endif // TILE_DIALECT_TILE_IR_PARAMOPS_TD
