func.func @fill(%out: memref<?xi32>, %value: i32) {
  %c0 = arith.constant 0 : index
  %size = arith.constant 64 : index
  %n = memref.dim %out, %c0 : memref<?xi32>
  %tiles = arith.ceildivui %n, %size : index
  tile.launch (%i) in (%tiles) {
    %at = arith.muli %i, %size : index
    %values = tile.broadcast %value : i32 -> tensor<64xi32>
    tile.store %values, %out[%at] : tensor<64xi32>, memref<?xi32>
  }
  return
}

// Doubles up to 64 values by way of a temporary, which it forgets to free.
func.func @twice(%data: memref<?xi32>, %scratch_size: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %n = memref.dim %data, %c0 : memref<?xi32>
  %scratch = memref.alloc(%scratch_size) : memref<?xi32>
  %fits = arith.cmpi sle, %n, %scratch_size : index
  cf.assert %fits, "the scratch is \"too small\" */ 100%s"
  tile.launch (%i) in (%c1) {
    %first = tile.load %data[%c0] : memref<?xi32> -> i32
    %positive = arith.cmpi sgt, %first, %zero : i32
    cf.assert %positive, "the first value is not positive"
    %x = tile.load %data[%c0] : memref<?xi32> -> tensor<64xi32>
    tile.store %x, %scratch[%c0] : tensor<64xi32>, memref<?xi32>
  }
  tile.launch (%i) in (%c1) {
    %x = tile.load %scratch[%c0] : memref<?xi32> -> tensor<64xi32>
    %y = arith.addi %x, %x : tensor<64xi32>
    tile.store %y, %data[%c0] : tensor<64xi32>, memref<?xi32>
  }
  return
}

// More parameters than any calling convention has registers for.
func.func @scalars(%out: memref<?xf64, strided<[?], offset: 5>>, %a: i1, %b: i8, %c: i16, %d: i32,
                   %e: i64, %f: index, %g: f16, %h: bf16, %i: f32, %j: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %squared = arith.mulf %h, %h : bf16
  tile.launch (%id) in (%c1) {
    %fi = arith.index_cast %f : index to i64
    %a64 = arith.uitofp %a : i1 to f64
    %b64 = arith.sitofp %b : i8 to f64
    %c64 = arith.sitofp %c : i16 to f64
    %d64 = arith.sitofp %d : i32 to f64
    %e64 = arith.sitofp %e : i64 to f64
    %f64 = arith.sitofp %fi : i64 to f64
    %g64 = arith.extf %g : f16 to f64
    %h64 = arith.extf %squared : bf16 to f64
    %i64 = arith.extf %i : f32 to f64
    %0 = arith.addf %a64, %b64 : f64
    %1 = arith.addf %0, %c64 : f64
    %2 = arith.addf %1, %d64 : f64
    %3 = arith.addf %e64, %f64 : f64
    %4 = arith.addf %g64, %h64 : f64
    %5 = arith.addf %4, %i64 : f64
    %6 = arith.addf %5, %j : f64
    tile.store %2, %out[%c0] : f64, memref<?xf64, strided<[?], offset: 5>>
    tile.store %3, %out[%c1] : f64, memref<?xf64, strided<[?], offset: 5>>
    tile.store %6, %out[%c2] : f64, memref<?xf64, strided<[?], offset: 5>>
  }
  return
}
