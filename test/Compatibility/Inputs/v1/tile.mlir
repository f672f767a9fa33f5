// Every op and attribute of the tile dialect.

#wide = #tile.layout<registers = [4:0*1], lanes = [32:0*4], subgroups = []>
#all = #tile.layout<registers = [], lanes = [32:0*1], subgroups = [4:0*32]>
#parts = #tile.layout<registers = [], lanes = [32:0*0], subgroups = [4:0*1]>
#odd = #tile.layout<registers = [3:1*1, 2:0*8], lanes = [4:1*3, 8:0*1], subgroups = [2:0*0]>

func.func @launch(%n: index, %m: index) {
  tile.launch (%i) in (%n) {}
  tile.launch (%i, %j, %k) in (%n, %m, %n) threads(96) {
    %gap = arith.subi %k, %i : index
  }
  tile.launch (%i) in (%m) threads(1) attributes {general, kernel = "launch__general"} {}
  return
}

func.func @host_tests(%a: memref<?xf32>, %b: memref<8xf32>) {
  %0 = tile.aligned %a, 16 : memref<?xf32>
  %1 = tile.disjoint %a, %b : memref<?xf32>, memref<8xf32>
  %2 = tile.disjoint %a, %b or_same : memref<?xf32>, memref<8xf32>
  return
}

func.func @load_store(%m: memref<?x?xf32>, %cell: memref<i1>, %i: index, %j: index, %pad: f32) {
  %0 = tile.load %m[%i, %j] pad %pad : memref<?x?xf32> -> tensor<5x7xf32>
  tile.store %0, %m[%j, %i] : tensor<5x7xf32>, memref<?x?xf32>
  %1 = tile.load %cell[] : memref<i1> -> i1
  tile.store %1, %cell[] : i1, memref<i1>
  %2 = tile.load %m[%i, %j] {in_bounds = array<i1: true, false>, width = 4} : memref<?x?xf32> -> tensor<128xf32, #wide>
  tile.store %2, %m[%i, %j] {in_bounds = array<i1: false, true>, width = 2} : tensor<128xf32, #wide>, memref<?x?xf32>
  return
}

func.func @view(%m: memref<?xf32>, %a: index, %b: index, %valid: i1) {
  %0 = tile.view %m offset %a sizes [%a, %b] strides [%b, %a] if %valid : memref<?xf32> -> memref<?x?xf32, strided<[?, ?], offset: ?>>
  %1 = tile.view %m offset %b sizes [] strides [] : memref<?xf32> -> memref<f32, strided<[], offset: ?>>
  return
}

func.func @shapes(%s: bf16, %t: tensor<3x1xi8>, %u: tensor<128xf32, #all>) {
  %0 = tile.iota : tensor<1009xindex>
  %1 = tile.broadcast %s : bf16 -> tensor<13x11xbf16, #odd>
  %2 = tile.broadcast %t dims [2, 0] : tensor<3x1xi8> -> tensor<5x4x3xi8>
  %3 = tile.convert_layout %u : tensor<128xf32, #all> -> tensor<128xf32, #wide>
  return
}

func.func @reductions(%t: tensor<5x7xi16>, %u: tensor<128xf32, #all>) {
  %0 = tile.reduce minui %t axis 1 : tensor<5x7xi16> -> tensor<5xi16>
  %1 = tile.reduce maximumf %u axis 0 : tensor<128xf32, #all> -> f32
  %2 = tile.partial_reduce add %u axis 0 : tensor<128xf32, #all> -> tensor<4xf32, #parts>
  return
}

func.func @shared(%t: tensor<32x32xf32>) {
  %0 = tile.shared_alloc : memref<4xf32>
  %1 = tile.shared_alloc {offset = 16, swizzle = array<i64: 31, 5>} : memref<32x32xf32>
  tile.shared_store %t, %1 : tensor<32x32xf32>, memref<32x32xf32>
  tile.barrier
  %2 = tile.shared_load %1 : memref<32x32xf32> -> tensor<32x32xf32>
  return
}

func.func @indexed(%m: memref<?x?xf32>, %i: tensor<4xi32>, %j: index, %k: tensor<4xi1>, %x: f32, %t: tensor<4xf32>, %cell: memref<f32>) {
  %0 = tile.gather %m[%i, %j] mask %k pad %x : memref<?x?xf32>[tensor<4xi32>, index] -> tensor<4xf32>
  %1 = tile.gather %m[%j, %j] : memref<?x?xf32>[index, index] -> f32
  tile.scatter %t, %m[%i, %j] mask %k : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  %3 = tile.atomic add %t, %m[%i, %j] mask %k : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  %4 = tile.atomic maximumf relaxed %x, %cell[] : f32, memref<f32>[]
  %5 = tile.atomic exchange acq_rel %x, %cell[] : f32, memref<f32>[]
  %6 = tile.atomic_cas %t, %t, %m[%i, %j] mask %k : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  %7 = tile.atomic_cas release %x, %x, %cell[] : f32, memref<f32>[]
  %8 = tile.masked_load %m[%j, %j] mask %k pad %x : memref<?x?xf32> -> tensor<4xf32>
  tile.masked_store %t, %m[%j, %j] mask %k : tensor<4xf32>, memref<?x?xf32>
  return
}

func.func @rearrange(%t: tensor<4x8xf32>, %i: index, %x: f32) {
  %0 = tile.transpose %t [1, 0] : tensor<4x8xf32> -> tensor<8x4xf32>
  %1 = tile.reshape %t : tensor<4x8xf32> -> tensor<32xf32>
  %2 = tile.slice %t[%i, %i] : tensor<4x8xf32> -> f32
  %3 = tile.slice %t[%i, %i] strides [1, 2] pad %x : tensor<4x8xf32> -> tensor<4x4xf32>
  %4 = tile.update %x, %t[%i, %i] : f32, tensor<4x8xf32>
  %5 = tile.update %t, %t[%i, %i] strides [2, 3] : tensor<4x8xf32>, tensor<4x8xf32>
  %6 = tile.concatenate %t, %t axis 1 : tensor<4x8xf32>, tensor<4x8xf32> -> tensor<4x16xf32>
  return
}

func.func @scan_and_dot(%t: tensor<4x8xf32>, %a: tensor<2x2xi8>, %c: tensor<2x2xi32>) {
  %0 = tile.scan maxnumf %t axis 1 : tensor<4x8xf32>
  %1 = tile.dot signed %a, unsigned %a, %c : tensor<2x2xi8>, tensor<2x2xi8> -> tensor<2x2xi32>
  %2 = tile.dot unsigned %a, %a, %c : tensor<2x2xi8>, tensor<2x2xi8> -> tensor<2x2xi32>
  return
}

func.func @combiners(%x: tensor<4xf32>, %n: tensor<4xi32>) {
  %0:2 = tile.reduce_by %x, %n axis 0 : tensor<4xf32>, tensor<4xi32> -> f32, i32 {
  ^bb0(%a: f32, %i: i32, %b: f32, %j: i32):
    tile.yield %a, %j : f32, i32
  }
  %1 = tile.scan_by %x axis 0 : tensor<4xf32> {
  ^bb0(%a: f32, %b: f32):
    tile.yield %b : f32
  }
  return
}

func.func @kinds(%n: i32, %x: f32, %whole: memref<i32>, %real: memref<f32>, %t: tensor<4xi32>, %u: tensor<4xf32>) {
  %old_add = tile.atomic add %n, %whole[] : i32, memref<i32>[]
  %old_mul = tile.atomic mul relaxed %n, %whole[] : i32, memref<i32>[]
  %old_minsi = tile.atomic minsi acquire %n, %whole[] : i32, memref<i32>[]
  %old_minui = tile.atomic minui release %n, %whole[] : i32, memref<i32>[]
  %old_maxsi = tile.atomic maxsi acq_rel %n, %whole[] : i32, memref<i32>[]
  %old_maxui = tile.atomic maxui %n, %whole[] : i32, memref<i32>[]
  %old_and = tile.atomic and relaxed %n, %whole[] : i32, memref<i32>[]
  %old_or = tile.atomic or acquire %n, %whole[] : i32, memref<i32>[]
  %old_xor = tile.atomic xor release %n, %whole[] : i32, memref<i32>[]
  %old_minnumf = tile.atomic minnumf acq_rel %x, %real[] : f32, memref<f32>[]
  %old_maxnumf = tile.atomic maxnumf %x, %real[] : f32, memref<f32>[]
  %old_minimumf = tile.atomic minimumf relaxed %x, %real[] : f32, memref<f32>[]
  %old_maximumf = tile.atomic maximumf acquire %x, %real[] : f32, memref<f32>[]
  %old_exchange = tile.atomic exchange release %n, %whole[] : i32, memref<i32>[]
  %all_add = tile.reduce add %t axis 0 : tensor<4xi32> -> i32
  %all_mul = tile.reduce mul %t axis 0 : tensor<4xi32> -> i32
  %all_minsi = tile.reduce minsi %t axis 0 : tensor<4xi32> -> i32
  %all_minui = tile.reduce minui %t axis 0 : tensor<4xi32> -> i32
  %all_maxsi = tile.reduce maxsi %t axis 0 : tensor<4xi32> -> i32
  %all_maxui = tile.reduce maxui %t axis 0 : tensor<4xi32> -> i32
  %all_and = tile.reduce and %t axis 0 : tensor<4xi32> -> i32
  %all_or = tile.reduce or %t axis 0 : tensor<4xi32> -> i32
  %all_xor = tile.reduce xor %t axis 0 : tensor<4xi32> -> i32
  %all_minnumf = tile.reduce minnumf %u axis 0 : tensor<4xf32> -> f32
  %all_maxnumf = tile.reduce maxnumf %u axis 0 : tensor<4xf32> -> f32
  %all_minimumf = tile.reduce minimumf %u axis 0 : tensor<4xf32> -> f32
  %all_maximumf = tile.reduce maximumf %u axis 0 : tensor<4xf32> -> f32
  return
}

func.func @occupancy(%n: index) {
  tile.launch (%i) in (%n) occupancy(max) {}
  tile.launch (%i) in (%n) occupancy(relaxed) {}
  tile.launch (%i) in (%n) occupancy(auto) {}
  tile.launch (%i) in (%n) threads(64) occupancy(5) {}
  return
}

func.func @params_and_prints(%t: tensor<4xf32>) {
  %0 = tile.param "small.limit-2" default 128 : index
  %1 = tile.param "scale" default 0.5 : bf16
  %2 = tile.param "packed" default true
  tile.print "{{}}"
  tile.print "from {}: {}\0A", %0, %t : index, tensor<4xf32>
  return
}

func.func @hints(%v: memref<?xf32>, %i: tensor<128xi32, #wide>, %a: tensor<8x8xf32>) {
  %0 = tile.gather %v[%i] {width = 4} : memref<?xf32>[tensor<128xi32, #wide>] -> tensor<128xf32, #wide>
  tile.scatter %0, %v[%i] {width = 2} : tensor<128xf32, #wide>, memref<?xf32>[tensor<128xi32, #wide>]
  %1 = tile.dot %a, %a, %a {tile.tf32} : tensor<8x8xf32>, tensor<8x8xf32> -> tensor<8x8xf32>
  return
}

func.func @scan_steps(%t: tensor<128xi32, #all>) {
  %scans, %totals = tile.partial_scan %t axis 0 : tensor<128xi32, #all> -> tensor<128xi32, #all>, tensor<4xi32, #parts> {
  ^bb0(%left: i32, %right: i32):
    tile.yield %right : i32
  }
  %0 = tile.finish_scan %totals, %scans axis 0 : tensor<4xi32, #parts>, tensor<128xi32, #all> -> tensor<128xi32, #all> {
  ^bb0(%left: i32, %right: i32):
    tile.yield %right : i32
  }
  return
}

func.func @moves(%t: tensor<16x16xi32>, %u: tensor<128xi32>, %i: index, %pad: tensor<16xi32>) {
  %0 = tile.remap %t[%i] by affine_map<(j)[i] -> (i, j)> : tensor<16x16xi32> -> tensor<16xi32>
  %s = tile.shared_alloc : memref<32xi32>
  tile.shared_store_part %u, %s part %i axis 0 : tensor<128xi32>, memref<32xi32>
  %1 = tile.shared_remap %s[] by affine_map<(i) -> (2 * i + 1)> : memref<32xi32> -> tensor<16xi32>
  %2 = tile.shared_remap %s[%i] by affine_map<(j)[i] -> (i + j)> outside %pad : memref<32xi32> -> tensor<16xi32>
  return
}

func.func @copies(%m: memref<?x64xf16>, %n: index) {
  tile.launch (%i) in (%n) threads(128) {
    %s = tile.shared_alloc : memref<2x1x16x64xf16>
    %r = tile.shared_alloc {offset = 4096} : memref<2x2xi64>
    tile.producer %r : memref<2x2xi64> {
      %free = tile.ring_acquire %r bytes 2048 : memref<2x2xi64>
      tile.copy %m[%n, %i], %s[%free] ring %r : memref<?x64xf16>, memref<2x1x16x64xf16>, memref<2x2xi64>
    }
    tile.copy %m[%i, %n], %s[%i] {in_bounds = array<i1: false, true>, transposed} : memref<?x64xf16>, memref<2x1x16x64xf16>
    tile.copy_wait 2
    %full = tile.ring_wait %r : memref<2x2xi64>
    tile.ring_release %r[%full] : memref<2x2xi64>
  }
  return
}

func.func @matrices(%t: tensor<32x32xi8>, %sums: tensor<32x32xi32>, %i: index, %j: index) {
  %a = tile.shared_alloc : memref<1x1x32x32xi8>
  %b = tile.shared_alloc {offset = 1024} : memref<1x1x32x32xi8>
  tile.panel_store %t[%i, %j], %a : tensor<32x32xi8>, memref<1x1x32x32xi8>
  tile.panel_store %t[%j, %i], %b {transposed} : tensor<32x32xi8>, memref<1x1x32x32xi8>
  %0 = tile.mma "mma.m16n8k32.i8" %a[%i], %b[%j], %sums subgroups [2, 1] {lhs_transposed} : memref<1x1x32x32xi8>, memref<1x1x32x32xi8> -> tensor<32x32xi32>
  %1 = tile.mma "mma.m16n8k32.i8" %a[%i], %b[%j], %sums subgroups [2, 1] {rhs_transposed} : memref<1x1x32x32xi8>, memref<1x1x32x32xi8> -> tensor<32x32xi32>
  %2 = tile.mma "mma.m16n8k32.i8" %a[%i], %b[%j], %sums subgroups [2, 1] {lhs_unsigned} : memref<1x1x32x32xi8>, memref<1x1x32x32xi8> -> tensor<32x32xi32>
  %3 = tile.mma "mma.m16n8k32.i8" %a[%i], %b[%j], %sums subgroups [2, 1] {rhs_unsigned} : memref<1x1x32x32xi8>, memref<1x1x32x32xi8> -> tensor<32x32xi32>
  %4 = scf.for %k = %i to %j step %j iter_args(%running = %sums) -> tensor<32x32xi32> {
    %next = tile.mma "mma.m16n8k32.i8" %a[%i], %b[%j], %running subgroups [2, 1] {overlaps} : memref<1x1x32x32xi8>, memref<1x1x32x32xi8> -> tensor<32x32xi32>
    scf.yield %next : tensor<32x32xi32>
  }
  %5 = tile.mma "mma.m16n8k32.i8" %t, %b[%j], %sums subgroups [1, 1] : tensor<32x32xi8>, memref<1x1x32x32xi8> -> tensor<32x32xi32>
  %6 = tile.mma_wait %4 : tensor<32x32xi32>
  return
}
