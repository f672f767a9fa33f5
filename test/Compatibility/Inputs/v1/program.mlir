// Every op that programs are written with. Each fills a row of `out`, from the 2 x 4 array `in`.

!in = memref<?x4xi32>
!out = memref<?x?xi32>
!row = tensor<4xi32>
!pairs = tensor<2x2xi32>

func.func private @put(%row: !row, %out: !out, %number: i32) {
  %c0 = arith.constant 0 : index
  %i = arith.index_cast %number : i32 to index
  tile.store %row, %out[%i, %c0] : !row, !out
  return
}

func.func @program(%in: !in, %out: !out, %pad: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %rows = memref.dim %in, %c0 : !in
  %two_rows = arith.cmpi eq, %rows, %c2 : index
  cf.assert %two_rows, "expected two rows"
  %offset = tile.param "offset" default 100 : i32
  %scale = tile.param "scale" default 1.0 : f32

  tile.launch (%id) in (%c1) threads(32) occupancy(auto) {
    %n0 = arith.constant 0 : i32
    %n1 = arith.constant 1 : i32
    %n2 = arith.constant 2 : i32
    %n3 = arith.constant 3 : i32
    %n4 = arith.constant 4 : i32
    %n5 = arith.constant 5 : i32
    %n6 = arith.constant 6 : i32
    %n7 = arith.constant 7 : i32
    %n8 = arith.constant 8 : i32
    %n9 = arith.constant 9 : i32
    %n11 = arith.constant 11 : i32

    %all = tile.load %in[%c0, %c0] : !in -> tensor<2x4xi32>
    %shifted = tile.load %in[%c1, %c2] pad %pad : !in -> !row
    func.call @put(%shifted, %out, %n0) : (!row, !out, i32) -> ()

    %iota = tile.iota : !row
    %offsets = tile.broadcast %offset : i32 -> !row
    %counted = arith.addi %iota, %offsets : !row
    func.call @put(%counted, %out, %n1) : (!row, !out, i32) -> ()

    %sums = tile.reduce add %all axis 0 : tensor<2x4xi32> -> !row
    func.call @put(%sums, %out, %n2) : (!row, !out, i32) -> ()
    %first = tile.slice %all[%c0, %c0] : tensor<2x4xi32> -> !row
    %products = tile.scan mul %first axis 0 : !row
    func.call @put(%products, %out, %n3) : (!row, !out, i32) -> ()

    %last = tile.reduce_by %all axis 0 : tensor<2x4xi32> -> !row {
    ^bb0(%left: i32, %right: i32):
      tile.yield %right : i32
    }
    func.call @put(%last, %out, %n4) : (!row, !out, i32) -> ()
    %running = tile.scan_by %last axis 0 : !row {
    ^bb0(%left: i32, %right: i32):
      %sum = arith.addi %left, %right : i32
      tile.yield %sum : i32
    }
    func.call @put(%running, %out, %n5) : (!row, !out, i32) -> ()

    %square = tile.reshape %first : !row -> !pairs
    %flipped = tile.transpose %square [1, 0] : !pairs -> !pairs
    %lhs = arith.sitofp %square : !pairs to tensor<2x2xf32>
    %rhs = arith.sitofp %flipped : !pairs to tensor<2x2xf32>
    %start = tile.broadcast %scale : f32 -> tensor<2x2xf32>
    %dot = tile.dot %lhs, %rhs, %start : tensor<2x2xf32>, tensor<2x2xf32> -> tensor<2x2xf32>
    %whole = arith.fptosi %dot : tensor<2x2xf32> to !pairs
    %flat = tile.reshape %whole : !pairs -> !row
    func.call @put(%flat, %out, %n6) : (!row, !out, i32) -> ()

    %odd = tile.slice %last[%c1] strides [2] : !row -> tensor<2xi32>
    %twice = tile.concatenate %odd, %odd axis 0 : tensor<2xi32>, tensor<2xi32> -> !row
    %updated = tile.update %pad, %twice[%c2] : i32, !row
    func.call @put(%updated, %out, %n7) : (!row, !out, i32) -> ()

    %mask = arith.constant dense<[true, false, true, true]> : tensor<4xi1>
    %places = arith.constant dense<[3, 2, 9, 0]> : !row
    %gathered = tile.gather %in[%n1, %places] mask %mask pad %pad : !in[i32, !row] -> !row
    func.call @put(%gathered, %out, %n8) : (!row, !out, i32) -> ()
    tile.scatter %first, %out[%n9, %places] mask %mask : !row, !out[i32, !row]

    %c10 = arith.constant 10 : index
    %some = tile.masked_load %in[%c1, %c1] mask %mask pad %pad : !in -> !row
    tile.masked_store %some, %out[%c10, %c0] mask %mask : !row, !out

    %repeated = arith.constant dense<[1, 1, 3, 1]> : !row
    %old = tile.atomic add %first, %out[%n11, %repeated] : !row, !out[i32, !row]
    %swapped = tile.atomic_cas acq_rel %n0, %pad, %out[%n11, %n2] : i32, !out[i32, i32]
    tile.print "sums: {}", %sums : !row
  }
  return
}
