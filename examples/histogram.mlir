// Adds one to counts[s] for each sample s. An atomic out of bounds does nothing, so samples out of
// range need no test, and neither does the padding of the last tile.

func.func @histogram(%samples: memref<?xi32>, %counts: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %size = arith.constant 1024 : index
  %no_bin = arith.constant -1 : i32
  %ones = arith.constant dense<1> : tensor<1024xi32>
  %n = memref.dim %samples, %c0 : memref<?xi32>
  %tiles = arith.ceildivui %n, %size : index
  tile.launch (%i) in (%tiles) threads(128) {
    %at = arith.muli %i, %size : index
    %bins = tile.load %samples[%at] pad %no_bin : memref<?xi32> -> tensor<1024xi32>
    %old = tile.atomic add %ones, %counts[%bins] : tensor<1024xi32>, memref<?xi32>[tensor<1024xi32>]
  }
  return
}
