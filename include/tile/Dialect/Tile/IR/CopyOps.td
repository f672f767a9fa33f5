//===- CopyOps.td - Copies that run ahead ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_IR_COPYOPS_TD
#define TILE_DIALECT_TILE_IR_COPYOPS_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "tile/Dialect/Tile/IR/TileBase.td"

def Tile_CopyOp : Tile_Op<"copy", [AttrSizedOperandSegments]> {
  let summary = "Starts to copy a block of a memref to shared memory";
  let description = [{
    Fills a slot of a [panel buffer](#tilepanel_store-tilepanelstoreop) with
    what a `tile.load` at `indices` would give. The launch does not write the
    memref, and the block's rows are contiguous and aligned to 16 bytes. With
    `transposed`, the same holds of its columns instead.

    The threads share the copy, and a `tile.copy_wait` and a barrier complete
    it. With a `ring`, the chip's tensor unit makes it instead, and completes
    the slot's `tile.ring_wait`.

    Constraints:

    - (C1) The buffer is a panel buffer of the memref's element type.
    - (C2) The memref has rank 2 or more, with an index for each dimension, and
      a flag in `in_bounds` if there are any.
    - (C3) There is a `ring` if, and only if, the copy is in a `tile.producer`.

    ```mlir
    func.func private @fetch(%m: memref<?x64xf16>, %i: index, %slot: index) {
      %s = tile.shared_alloc : memref<3x1x16x64xf16>
      tile.copy %m[%i, %i], %s[%slot] : memref<?x64xf16>, memref<3x1x16x64xf16>
      return
    }
    ```
  }];
  let arguments = (ins Arg<Tile_MemRef, "", [MemRead]>:$memref,
                       Variadic<Index>:$indices,
                       Arg<Tile_MemRef, "", [MemWrite]>:$buffer, Index:$slot,
                       Optional<Tile_MemRef>:$ring, UnitAttr:$transposed,
                       OptionalAttr<DenseBoolArrayAttr>:$in_bounds);
  let assemblyFormat = [{
    $memref `[` $indices `]` `,` $buffer `[` $slot `]` (`ring` $ring^)?
    attr-dict `:` type($memref) `,` type($buffer) (`,` type($ring)^)?
  }];
  let hasVerifier = 1;
}

def Tile_CopyWaitOp : Tile_Op<"copy_wait"> {
  let summary = "Waits for the thread's earlier copies";
  let description = [{
    The copies since the last of these ops become one group. Then this waits
    for all groups but the latest `pending`.

    ```mlir
    tile.copy_wait 2
    ```
  }];
  let arguments = (ins ConfinedAttr<I32Attr, [IntNonNegative]>:$pending);
  let assemblyFormat = "$pending attr-dict";
}

def Tile_ProducerOp : Tile_Op<"producer", [NoTerminator, SingleBlock]> {
  let summary = "Runs copies on a thread of their own";
  let description = [{
    One more thread runs the body, while the launch's own threads go on with
    what follows. The body has only scalars, and takes part in no barrier.

    The two sides meet through `rings`. A *ring* is a `tile.shared_alloc` of
    2×S i64, which hands the S slots of some panel buffers from one side to the
    other and back, in order.

    Constraints:

    - (C1) It is directly in a `tile.launch`, and only shared buffers and
      constants come before it.
    - (C2) Each of `rings` is a ring.

    ```mlir
    func.func @stream(%m: memref<?x64xf16>, %n: index) {
      tile.launch (%i) in (%n) threads(128) {
        %s = tile.shared_alloc : memref<2x1x16x64xf16>
        %r = tile.shared_alloc {offset = 4096} : memref<2x2xi64>
        tile.producer %r : memref<2x2xi64> {
          %free = tile.ring_acquire %r bytes 2048 : memref<2x2xi64>
          tile.copy %m[%i, %i], %s[%free] ring %r : memref<?x64xf16>, memref<2x1x16x64xf16>, memref<2x2xi64>
        }
        %full = tile.ring_wait %r : memref<2x2xi64>
        tile.ring_release %r[%full] : memref<2x2xi64>
      }
      return
    }
    ```
  }];
  let arguments = (ins Variadic<Tile_MemRef>:$rings);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$rings `:` type($rings) attr-dict-with-keyword $region";
  let hasVerifier = 1;
}

class Tile_RingOp<string mnemonic> : Tile_Op<mnemonic> {
  let hasVerifier = 1;
}

def Tile_RingAcquireOp : Tile_RingOp<"ring_acquire"> {
  let summary = "Waits for the next free slot of a ring";
  let description = [{
    Gives the slot, which is full once copies have brought `bytes`.

    Constraints:

    - (C1) The ring belongs to a `tile.producer`.

    ```mlir
    func.func @start(%n: index) {
      tile.launch (%i) in (%n) {
        %r = tile.shared_alloc : memref<2x4xi64>
        tile.producer %r : memref<2x4xi64> {
          %slot = tile.ring_acquire %r bytes 0 : memref<2x4xi64>
        }
      }
      return
    }
    ```
  }];
  let arguments = (ins Tile_MemRef:$ring, I32Attr:$bytes);
  let results = (outs Index:$slot);
  let assemblyFormat = "$ring `bytes` $bytes attr-dict `:` type($ring)";
}

def Tile_RingWaitOp : Tile_RingOp<"ring_wait"> {
  let summary = "Waits for the next full slot of a ring";
  let description = [{
    Gives the slot. The constraint is that of `tile.ring_acquire`.

    ```mlir
    func.func @take(%n: index) {
      tile.launch (%i) in (%n) {
        %r = tile.shared_alloc : memref<2x4xi64>
        tile.producer %r : memref<2x4xi64> {
          %free = tile.ring_acquire %r bytes 0 : memref<2x4xi64>
        }
        %slot = tile.ring_wait %r : memref<2x4xi64>
      }
      return
    }
    ```
  }];
  let arguments = (ins Tile_MemRef:$ring);
  let results = (outs Index:$slot);
  let assemblyFormat = "$ring attr-dict `:` type($ring)";
}

def Tile_RingReleaseOp : Tile_RingOp<"ring_release"> {
  let summary = "Hands a slot of a ring back to the producer";
  let description = [{
    A negative `slot` stands for none. The constraint is that of
    `tile.ring_acquire`.

    ```mlir
    func.func @give_back(%n: index) {
      tile.launch (%i) in (%n) {
        %r = tile.shared_alloc : memref<2x4xi64>
        tile.producer %r : memref<2x4xi64> {}
        %none = arith.constant -1 : index
        tile.ring_release %r[%none] : memref<2x4xi64>
      }
      return
    }
    ```
  }];
  let arguments = (ins Tile_MemRef:$ring, Index:$slot);
  let assemblyFormat = "$ring `[` $slot `]` attr-dict `:` type($ring)";
}

#endif // TILE_DIALECT_TILE_IR_COPYOPS_TD
