//===- SharedOps.td - Shared memory and barriers --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_SHAREDOPS_TD
#define TILE_DIALECT_TILE_IR_SHAREDOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_SharedAllocOp : Tile_Op<"shared_alloc"> {
  let summary = "A buffer that the threads of one program share";
  let description = [{
    An uninitialised, mutable buffer, `offset` bytes into the program's shared
    memory. The strides of its type place each element. `swizzle = [mask, shift]`
    then moves position `p` to `p ^ ((p >> shift) & mask)`, which spreads a
    column over the banks.

    Constraints:

    - (C1) The shape and the strides are static and positive, and the memref's
      own offset is zero.
    - (C2) `offset` is not negative, and is a multiple of the element's size.
    - (C3) `swizzle` has a mask below 2^16 and a shift below 16, and the shifted
      mask shares no bit with the mask.
    - (C4) Only ops that passes introduce use the buffer, and no view does.

    ```mlir
    %s = tile.shared_alloc {offset = 0, swizzle = array<i64: 31, 5>} : memref<32x32xf32>
    ```
  }];
  let arguments = (ins DefaultValuedOptionalAttr<I64Attr, "0">:$offset,
                       OptionalAttr<DenseI64ArrayAttr>:$swizzle);
  let results = (outs Res<Tile_MemRef, "", [MemAlloc<DefaultResource>]>:$buffer);
  let assemblyFormat = "attr-dict `:` type($buffer)";
  let hasVerifier = 1;
}

def Tile_SharedStoreOp : Tile_Op<"shared_store"> {
  let summary = "Writes a whole shared buffer";
  let description = [{
    Writes each element of the tile to the same position of the buffer.

    Constraints:

    - (C1) The buffer is the result of a `tile.shared_alloc`.
    - (C2) Tile and buffer have the same shape and element type.

    ```mlir
    %n = tile.iota : tensor<128xi32>
    %s = tile.shared_alloc : memref<128xi32>
    tile.shared_store %n, %s : tensor<128xi32>, memref<128xi32>
    ```
  }];
  let arguments = (ins Tile_Tile:$value,
                       Arg<Tile_MemRef, "", [MemWrite]>:$buffer);
  let assemblyFormat = [{
    $value `,` $buffer attr-dict `:` type($value) `,` type($buffer)
  }];
  let hasVerifier = 1;
}

def Tile_SharedStorePartOp : Tile_Op<"shared_store_part"> {
  let summary = "Writes a part of a tile to a shared buffer";
  let description = [{
    Cuts the tile along `axis` into parts of the buffer's size, and writes part
    number `part`. Where the last part passes the tile's end, the buffer gets
    unspecified elements or keeps its own. A tile that is too large for shared
    memory passes through it in this way.

    Constraints:

    - (C1) The buffer is the result of a `tile.shared_alloc`.
    - (C2) Tile and buffer have the same element type, and the same shape but
      along `axis`.

    ```mlir
    %n = tile.iota : tensor<128xi32>
    %s = tile.shared_alloc : memref<32xi32>
    %third = arith.constant 2 : index
    tile.shared_store_part %n, %s part %third axis 0 : tensor<128xi32>, memref<32xi32>
    ```
  }];
  let arguments = (ins Tile_Tile:$value,
                       Arg<Tile_MemRef, "", [MemWrite]>:$buffer, Index:$part,
                       I64Attr:$axis);
  let assemblyFormat = [{
    $value `,` $buffer `part` $part `axis` $axis attr-dict
    `:` type($value) `,` type($buffer)
  }];
  let hasVerifier = 1;
}

def Tile_SharedLoadOp : Tile_Op<"shared_load"> {
  let summary = "Reads a whole shared buffer";
  let description = [{
    Reads the buffer as a tile of any layout. The constraints are those of
    `tile.shared_store`.

    ```mlir
    %s = tile.shared_alloc : memref<128xi32>
    %t = tile.shared_load %s : memref<128xi32> -> tensor<128xi32>
    ```
  }];
  let arguments = (ins Arg<Tile_MemRef, "", [MemRead]>:$buffer);
  let results = (outs Tile_Tile:$value);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer) `->` type($value)";
  let hasVerifier = 1;
}

def Tile_BarrierOp : Tile_Op<"barrier"> {
  let summary = "Orders the memory accesses of one program's threads";
  let description = [{
    Every access before the barrier, to shared or global memory, takes effect
    before any after it. `tile-insert-barriers` places these.

    ```mlir
    tile.barrier
    ```
  }];
  let assemblyFormat = "attr-dict";
}

#endif // TILE_DIALECT_TILE_IR_SHAREDOPS_TD
