// Every op and type of Triton IR that the tools read.

tt.func private @same(%x: i32 {tt.divisibility = 16 : i32}) -> (i32 {tt.constancy = 1 : i32}) {
  tt.return %x : i32
}

tt.func public @programs(%k: i1, %t: tensor<4xi32>) {
  %0 = tt.get_program_id x : i32
  %1 = tt.get_program_id y : i32
  %2 = tt.get_num_programs z : i32
  %3 = tt.call @same(%0) : (i32) -> i32
  tt.assert %k, "holds" : i1
  tt.print "t: " {isSigned = array<i32: 1>} : %t : tensor<4xi32>
  tt.grid_dependency_wait
  tt.grid_dependency_launch_dependents
  tt.return
}

tt.func public @shapes(%x: f32, %t: tensor<4xf32>, %one: tensor<1xf32>, %pairs: tensor<4x2xf32>, %k: tensor<4xi1>) {
  %0 = tt.make_range {start = 2 : i32, end = 6 : i32} : tensor<4xi32>
  %1 = tt.splat %x : f32 -> tensor<4xf32>
  %2 = tt.unsplat %one : tensor<1xf32>
  %3 = tt.broadcast %one : tensor<1xf32> -> tensor<4xf32>
  %4 = tt.expand_dims %t {axis = 1 : i32} : tensor<4xf32> -> tensor<4x1xf32>
  %5 = tt.reshape %t allow_reorder : tensor<4xf32> -> tensor<2x2xf32>
  %6 = tt.reshape %t efficient_layout : tensor<4xf32> -> tensor<2x2xf32>
  %7 = tt.trans %pairs {order = array<i32: 1, 0>} : tensor<4x2xf32> -> tensor<2x4xf32>
  %8 = tt.cat %t, %1 : tensor<4xf32> -> tensor<8xf32>
  %9 = tt.join %t, %1 : tensor<4xf32> -> tensor<4x2xf32>
  %10 = tt.histogram %0, %k : tensor<4xi32> -> tensor<8xi32>
  %11 = tt.gather %t[%0] {axis = 0 : i32} : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  %lhs, %rhs = tt.split %pairs : tensor<4x2xf32> -> tensor<4xf32>
  tt.return
}

tt.func public @arithmetic(%x: f32, %y: f32, %n: i32, %m: tensor<4x4xf32>) {
  %0 = tt.bitcast %x : f32 -> i32
  %1 = tt.fp_to_fp %x, rounding = rtz : f32 -> f16
  %2 = tt.fp_to_fp %x, rounding = rtne : f32 -> f16
  %3 = tt.approx_divf %x, %y : f32
  %4 = tt.precise_divf %x, %y : f32
  %5 = tt.mulhiui %n, %0 : i32
  %6 = tt.precise_sqrt %x : f32
  %7 = tt.clampf %x, %y, %3, propagateNan = none : f32
  %8 = tt.clampf %x, %y, %3, propagateNan = all : f32
  %9 = tt.extern_elementwise %x {symbol = "__nv_erff"} : (f32) -> f32
  %10 = tt.dot %m, %m, %m, inputPrecision = tf32 : tensor<4x4xf32> * tensor<4x4xf32> -> tensor<4x4xf32>
  %11 = tt.dot %m, %m, %m, inputPrecision = tf32x3 : tensor<4x4xf32> * tensor<4x4xf32> -> tensor<4x4xf32>
  %12 = tt.dot %m, %m, %m, inputPrecision = ieee : tensor<4x4xf32> * tensor<4x4xf32> -> tensor<4x4xf32>
  %13 = tt.dot %m, %m, %m, inputPrecision = bf16x3 : tensor<4x4xf32> * tensor<4x4xf32> -> tensor<4x4xf32>
  %14 = tt.dot %m, %m, %m, inputPrecision = bf16x6 : tensor<4x4xf32> * tensor<4x4xf32> -> tensor<4x4xf32>
  tt.return
}

tt.func public @regions(%t: tensor<4xf32>) {
  %0 = "tt.reduce"(%t) <{axis = 0 : i32}> ({
  ^bb0(%a: f32, %b: f32):
    tt.reduce.return %b : f32
  }) : (tensor<4xf32>) -> f32
  %1 = "tt.scan"(%t) <{axis = 0 : i32, reverse = true}> ({
  ^bb0(%a: f32, %b: f32):
    tt.scan.return %b : f32
  }) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tt.map_elementwise"(%t) <{pack = 1 : i32}> ({
  ^bb0(%a: f32):
    tt.map_elementwise.return %a : f32
  }) : (tensor<4xf32>) -> tensor<4xf32>
  tt.return
}

tt.func public @pointers(%p: !tt.ptr<i32>, %n: i32, %m: i32, %k: i1) {
  %0 = tt.addptr %p, %n : !tt.ptr<i32>, i32
  %1 = tt.load %p, %k, %n {isVolatile = true} : !tt.ptr<i32>
  %2 = tt.load %p cacheModifier = none : !tt.ptr<i32>
  %3 = tt.load %p cacheModifier = ca : !tt.ptr<i32>
  %4 = tt.load %p cacheModifier = cg : !tt.ptr<i32>
  %5 = tt.load %p cacheModifier = cv : !tt.ptr<i32>
  %6 = tt.load %p evictionPolicy = evict_normal : !tt.ptr<i32>
  tt.store %p, %n, %k cacheModifier = wb evictionPolicy = evict_first : !tt.ptr<i32>
  tt.store %p, %n cacheModifier = cs evictionPolicy = evict_last : !tt.ptr<i32>
  tt.store %p, %n cacheModifier = wt : !tt.ptr<i32>
  %7 = tt.atomic_rmw and, relaxed, gpu, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %8 = tt.atomic_rmw or, acquire, cta, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %9 = tt.atomic_rmw xor, release, sys, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %10 = tt.atomic_rmw add, acq_rel, gpu, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %11 = tt.atomic_rmw max, relaxed, cta, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %12 = tt.atomic_rmw min, acquire, sys, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %13 = tt.atomic_rmw umax, release, gpu, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %14 = tt.atomic_rmw umin, acq_rel, cta, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %15 = tt.atomic_rmw exch, relaxed, sys, %p, %n, %k : (!tt.ptr<i32>, i32, i1) -> i32
  %16 = tt.atomic_cas acq_rel, gpu, %p, %n, %m : (!tt.ptr<i32>, i32, i32) -> i32
  %17 = tt.atomic_load acquire, gpu, %p, %k : (!tt.ptr<i32>, i1) -> i32
  tt.atomic_store release, gpu, %p, %n, %k : !tt.ptr<i32>
  tt.return
}

tt.func public @blocks(%p: !tt.ptr<f32>, %size: i64, %stride: i64, %i: i32, %j: i32, %rows: tensor<4xi32>) {
  %0 = tt.make_tensor_ptr %p, [%size], [%stride], [%i] : <tensor<4xf32>>
  %1 = tt.advance %0, [%j] : <tensor<4xf32>>
  %2 = tt.load %1 {boundaryCheck = array<i32: 0>, padding = 2 : i32} : !tt.ptr<tensor<4xf32>>
  tt.store %0, %2 {boundaryCheck = array<i32: 0>} : !tt.ptr<tensor<4xf32>>
  %3 = tt.make_tensor_descriptor %p, [%i, %j], [%size, %stride] {padding = 1 : i32} : <f32>, <tensor<4x4xf32>>
  %4 = tt.descriptor_load %3[%i, %j] cacheModifier = cg evictionPolicy = evict_last : !tt.tensordesc<tensor<4x4xf32>> -> tensor<4x4xf32>
  tt.descriptor_store %3[%j, %i], %4 : !tt.tensordesc<tensor<4x4xf32>>, tensor<4x4xf32>
  tt.descriptor_reduce add, %3[%i, %j], %4 : !tt.tensordesc<tensor<4x4xf32>>, tensor<4x4xf32>
  %5 = tt.make_tensor_descriptor %p, [%i, %j], [%size, %stride] : <f32>, <tensor<1x4xf32>>
  %6 = tt.descriptor_gather %5[%rows, %j] : (!tt.tensordesc<tensor<1x4xf32>>, tensor<4xi32>, i32) -> tensor<4x4xf32>
  tt.descriptor_scatter %5[%rows, %j], %6 : !tt.tensordesc<tensor<1x4xf32>>, tensor<4xi32>, i32, tensor<4x4xf32>
  %x = arith.constant 1.0 : f32
  %7 = tt.atomic_rmw fadd, relaxed, gpu, %p, %x : (!tt.ptr<f32>, f32) -> f32
  tt.return
}
