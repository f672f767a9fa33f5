func.func @sine(%data: memref<128xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  tile.launch (%i) in (%c1) {
    %x = tile.load %data[%c0] : memref<128xf32> -> tensor<128xf32>
    %y = math.sin %x : tensor<128xf32>
    tile.store %y, %data[%c0] : tensor<128xf32>, memref<128xf32>
  }
  return
}
