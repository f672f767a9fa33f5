//===- CombinerOps.td - Reductions and scans by a region ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_COMBINEROPS_TD
#define TILE_DIALECT_TILE_IR_COMBINEROPS_TD

include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

class Tile_CombinerOp<string mnemonic> : Tile_Op<mnemonic, [
    RecursiveMemoryEffects, RecursivelySpeculatable, SingleBlock]> {
  let arguments = (ins Variadic<Tile_Tile>:$sources, I64Attr:$axis);
  let regions = (region SizedRegion<1>:$combiner);
  let hasRegionVerifier = 1;
}

def Tile_ReduceByOp : Tile_CombinerOp<"reduce_by"> {
  let summary = "Reduces several tiles together, by a function of your own";
  let description = [{
    Removes `axis` from all sources at once. The combiner takes one element of
    each source from the left, then one of each from the right, and yields their
    combination. It must be associative, since any grouping may be used. It need
    not commute, and needs no identity. It may use scalars from outside.

    Constraints:

    - (C1) There is at least one source, and all have one shape.
    - (C2) `axis` is an axis of the sources.
    - (C3) Each result is its source without that axis.
    - (C4) The combiner takes the sources' element types twice, and yields them
      once.
    - (C5) Its ops work on scalars and have no side effects.

    ```mlir
    func.func private @argmax(%x: tensor<128xi32>) -> i32 {
      %n = tile.iota : tensor<128xi32>
      %max, %at = tile.reduce_by %x, %n axis 0 : tensor<128xi32>, tensor<128xi32> -> i32, i32 {
      ^bb0(%left: i32, %i: i32, %right: i32, %j: i32):
        %greater = arith.cmpi sgt, %right, %left : i32
        %value = arith.select %greater, %right, %left : i32
        %position = arith.select %greater, %j, %i : i32
        tile.yield %value, %position : i32, i32
      }
      return %at : i32
    }
    ```
  }];
  let results = (outs Variadic<Tile_ScalarOrTile>:$results);
  let assemblyFormat = [{
    $sources `axis` $axis attr-dict `:` type($sources) `->` type($results)
    $combiner
  }];
}

def Tile_ScanByOp : Tile_CombinerOp<"scan_by"> {
  let summary = "Scans several tiles together, by a function of your own";
  let description = [{
    Element `k` along `axis` is what `tile.reduce_by` makes of elements 0 to `k`.

    Constraints:

    - (C1), (C2), (C4) and (C5) are those of `tile.reduce_by`.
    - (C3) Each result has the type of its source.

    ```mlir
    // h[k] = a[k] * h[k - 1] + b[k]
    func.func private @recur(%a: tensor<128xf32>, %b: tensor<128xf32>) {
      %decay, %h = tile.scan_by %a, %b axis 0 : tensor<128xf32>, tensor<128xf32> {
      ^bb0(%a0: f32, %b0: f32, %a1: f32, %b1: f32):
        %a01 = arith.mulf %a0, %a1 : f32
        %b01 = math.fma %a1, %b0, %b1 : f32
        tile.yield %a01, %b01 : f32, f32
      }
      return
    }
    ```
  }];
  let results = (outs Variadic<Tile_Tile>:$results);
  let assemblyFormat = [{
    $sources `axis` $axis attr-dict
    `:` custom<SharedTypes>(type($sources), type($results)) $combiner
  }];
}

class Tile_ScanStepOp<string mnemonic> : Tile_CombinerOp<mnemonic> {
  let results = (outs Variadic<Tile_Tile>:$results);
  let assemblyFormat = [{
    $sources `axis` $axis attr-dict `:` type($sources) `->` type($results)
    $combiner
  }];
}

def Tile_PartialScanOp : Tile_ScanStepOp<"partial_scan"> {
  let summary = "Scans an axis as far as each subgroup can alone";
  let description = [{
    A segment is the neighbours along `axis` that lie in one digit of a thread's
    registers, and then one digit of lanes. The first half of the results are
    the scans within each segment; the second half have each segment's total.

    `tile-allocate-shared` builds scans and `tile.reduce_by` from this op.

    Constraints, beside those of `tile.scan_by`:

    - (C3) The sources have one layout. The scans have their types, and the
      totals the shape and layout that are left without segments.

    ```mlir
    #all = #tile.layout<registers = [], lanes = [32:0*1], subgroups = [4:0*32]>
    #totals = #tile.layout<registers = [], lanes = [32:0*0], subgroups = [4:0*1]>
    func.func private @parts(%t: tensor<128xi32, #all>) {
      %scans, %totals = tile.partial_scan %t axis 0
          : tensor<128xi32, #all> -> tensor<128xi32, #all>, tensor<4xi32, #totals> {
      ^bb0(%left: i32, %right: i32):
        %sum = arith.addi %left, %right : i32
        tile.yield %sum : i32
      }
      return
    }
    ```
  }];
}

def Tile_FinishScanOp : Tile_ScanStepOp<"finish_scan"> {
  let summary = "Joins the scans of segments";
  let description = [{
    The second half of the sources are the scans of a `tile.partial_scan`. The
    first half hold, for each segment, the total of all before it, which is
    combined into each of its elements. The first segment stays as it is.

    Constraints, beside those of `tile.scan_by`:

    - (C3) The results have one layout. The sources have the types of their
      totals, and then their own.

    ```mlir
    #all = #tile.layout<registers = [], lanes = [32:0*1], subgroups = [4:0*32]>
    #totals = #tile.layout<registers = [], lanes = [32:0*0], subgroups = [4:0*1]>
    func.func private @join(%before: tensor<4xi32, #totals>, %scans: tensor<128xi32, #all>) {
      %t = tile.finish_scan %before, %scans axis 0
          : tensor<4xi32, #totals>, tensor<128xi32, #all> -> tensor<128xi32, #all> {
      ^bb0(%left: i32, %right: i32):
        %sum = arith.addi %left, %right : i32
        tile.yield %sum : i32
      }
      return
    }
    ```
  }];
}

def Tile_YieldOp : Tile_Op<"yield", [
    Pure, Terminator,
    ParentOneOf<["ReduceByOp", "ScanByOp", "PartialScanOp", "FinishScanOp"]>]> {
  let summary = "Ends a combiner";
  let description = [{
    Gives the combination of the combiner's arguments, one scalar per source.

    ```mlir
    %n = tile.iota : tensor<8xi32>
    %last = tile.reduce_by %n axis 0 : tensor<8xi32> -> i32 {
    ^bb0(%left: i32, %right: i32):
      tile.yield %right : i32
    }
    ```
  }];
  let arguments = (ins Variadic<Tile_Scalar>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

#endif // TILE_DIALECT_TILE_IR_COMBINEROPS_TD
