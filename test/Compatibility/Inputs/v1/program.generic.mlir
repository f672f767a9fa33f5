"builtin.module"() ({
  "func.func"() <{function_type = (tensor<4xi32>, memref<?x?xi32>, i32) -> (), sym_name = "put", sym_visibility = "private"}> ({
  ^bb0(%arg8: tensor<4xi32>, %arg9: memref<?x?xi32>, %arg10: i32):
    %48 = "arith.constant"() <{value = 0 : index}> : () -> index
    %49 = "arith.index_cast"(%arg10) : (i32) -> index
    "tile.store"(%arg8, %arg9, %49, %48) : (tensor<4xi32>, memref<?x?xi32>, index, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x4xi32>, memref<?x?xi32>, i32) -> (), sym_name = "program"}> ({
  ^bb0(%arg0: memref<?x4xi32>, %arg1: memref<?x?xi32>, %arg2: i32):
    %0 = "arith.constant"() <{value = 0 : index}> : () -> index
    %1 = "arith.constant"() <{value = 1 : index}> : () -> index
    %2 = "arith.constant"() <{value = 2 : index}> : () -> index
    %3 = "memref.dim"(%arg0, %0) : (memref<?x4xi32>, index) -> index
    %4 = "arith.cmpi"(%3, %2) <{predicate = 0 : i64}> : (index, index) -> i1
    "cf.assert"(%4) <{msg = "expected two rows"}> : (i1) -> ()
    %5 = "tile.param"() <{default_value = 100 : i32, name = "offset"}> : () -> i32
    %6 = "tile.param"() <{default_value = 1.000000e+00 : f32, name = "scale"}> : () -> f32
    "tile.launch"(%1) <{threads = 32 : i64}> ({
    ^bb0(%arg3: index):
      %7 = "arith.constant"() <{value = 0 : i32}> : () -> i32
      %8 = "arith.constant"() <{value = 1 : i32}> : () -> i32
      %9 = "arith.constant"() <{value = 2 : i32}> : () -> i32
      %10 = "arith.constant"() <{value = 3 : i32}> : () -> i32
      %11 = "arith.constant"() <{value = 4 : i32}> : () -> i32
      %12 = "arith.constant"() <{value = 5 : i32}> : () -> i32
      %13 = "arith.constant"() <{value = 6 : i32}> : () -> i32
      %14 = "arith.constant"() <{value = 7 : i32}> : () -> i32
      %15 = "arith.constant"() <{value = 8 : i32}> : () -> i32
      %16 = "arith.constant"() <{value = 9 : i32}> : () -> i32
      %17 = "arith.constant"() <{value = 11 : i32}> : () -> i32
      %18 = "tile.load"(%arg0, %0, %0) <{operandSegmentSizes = array<i32: 1, 2, 0>}> : (memref<?x4xi32>, index, index) -> tensor<2x4xi32>
      %19 = "tile.load"(%arg0, %1, %2, %arg2) <{operandSegmentSizes = array<i32: 1, 2, 1>}> : (memref<?x4xi32>, index, index, i32) -> tensor<4xi32>
      "func.call"(%19, %arg1, %7) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      %20 = "tile.iota"() : () -> tensor<4xi32>
      %21 = "tile.broadcast"(%5) : (i32) -> tensor<4xi32>
      %22 = "arith.addi"(%20, %21) <{overflowFlags = #arith.overflow<none>}> : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
      "func.call"(%22, %arg1, %8) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      %23 = "tile.reduce"(%18) <{axis = 0 : i64, kind = #vector.kind<add>}> : (tensor<2x4xi32>) -> tensor<4xi32>
      "func.call"(%23, %arg1, %9) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      %24 = "tile.slice"(%18, %0, %0) <{operandSegmentSizes = array<i32: 1, 2, 0>}> : (tensor<2x4xi32>, index, index) -> tensor<4xi32>
      %25 = "tile.scan"(%24) <{axis = 0 : i64, kind = #vector.kind<mul>}> : (tensor<4xi32>) -> tensor<4xi32>
      "func.call"(%25, %arg1, %10) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      %26 = "tile.reduce_by"(%18) <{axis = 0 : i64}> ({
      ^bb0(%arg6: i32, %arg7: i32):
        "tile.yield"(%arg7) : (i32) -> ()
      }) : (tensor<2x4xi32>) -> tensor<4xi32>
      "func.call"(%26, %arg1, %11) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      %27 = "tile.scan_by"(%26) <{axis = 0 : i64}> ({
      ^bb0(%arg4: i32, %arg5: i32):
        %47 = "arith.addi"(%arg4, %arg5) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
        "tile.yield"(%47) : (i32) -> ()
      }) : (tensor<4xi32>) -> tensor<4xi32>
      "func.call"(%27, %arg1, %12) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      %28 = "tile.reshape"(%24) : (tensor<4xi32>) -> tensor<2x2xi32>
      %29 = "tile.transpose"(%28) <{permutation = array<i64: 1, 0>}> : (tensor<2x2xi32>) -> tensor<2x2xi32>
      %30 = "arith.sitofp"(%28) : (tensor<2x2xi32>) -> tensor<2x2xf32>
      %31 = "arith.sitofp"(%29) : (tensor<2x2xi32>) -> tensor<2x2xf32>
      %32 = "tile.broadcast"(%6) : (f32) -> tensor<2x2xf32>
      %33 = "tile.dot"(%30, %31, %32) : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
      %34 = "arith.fptosi"(%33) : (tensor<2x2xf32>) -> tensor<2x2xi32>
      %35 = "tile.reshape"(%34) : (tensor<2x2xi32>) -> tensor<4xi32>
      "func.call"(%35, %arg1, %13) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      %36 = "tile.slice"(%26, %1) <{operandSegmentSizes = array<i32: 1, 1, 0>, strides = array<i64: 2>}> : (tensor<4xi32>, index) -> tensor<2xi32>
      %37 = "tile.concatenate"(%36, %36) <{axis = 0 : i64}> : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
      %38 = "tile.update"(%arg2, %37, %2) : (i32, tensor<4xi32>, index) -> tensor<4xi32>
      "func.call"(%38, %arg1, %14) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      %39 = "arith.constant"() <{value = dense<[true, false, true, true]> : tensor<4xi1>}> : () -> tensor<4xi1>
      %40 = "arith.constant"() <{value = dense<[3, 2, 9, 0]> : tensor<4xi32>}> : () -> tensor<4xi32>
      %41 = "tile.gather"(%arg0, %8, %40, %39, %arg2) <{operandSegmentSizes = array<i32: 1, 2, 1, 1>}> : (memref<?x4xi32>, i32, tensor<4xi32>, tensor<4xi1>, i32) -> tensor<4xi32>
      "func.call"(%41, %arg1, %15) <{callee = @put}> : (tensor<4xi32>, memref<?x?xi32>, i32) -> ()
      "tile.scatter"(%24, %arg1, %16, %40, %39) <{operandSegmentSizes = array<i32: 1, 1, 2, 1>}> : (tensor<4xi32>, memref<?x?xi32>, i32, tensor<4xi32>, tensor<4xi1>) -> ()
      %42 = "arith.constant"() <{value = 10 : index}> : () -> index
      %43 = "tile.masked_load"(%arg0, %1, %1, %39, %arg2) <{operandSegmentSizes = array<i32: 1, 2, 1, 1>}> : (memref<?x4xi32>, index, index, tensor<4xi1>, i32) -> tensor<4xi32>
      "tile.masked_store"(%43, %arg1, %42, %0, %39) : (tensor<4xi32>, memref<?x?xi32>, index, index, tensor<4xi1>) -> ()
      %44 = "arith.constant"() <{value = dense<[1, 1, 3, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
      %45 = "tile.atomic"(%24, %arg1, %17, %44) <{kind = 0 : i32, operandSegmentSizes = array<i32: 1, 1, 2, 0>, ordering = 0 : i32}> : (tensor<4xi32>, memref<?x?xi32>, i32, tensor<4xi32>) -> tensor<4xi32>
      %46 = "tile.atomic_cas"(%7, %arg2, %arg1, %17, %9) <{operandSegmentSizes = array<i32: 1, 1, 1, 2, 0>, ordering = 3 : i32}> : (i32, i32, memref<?x?xi32>, i32, i32) -> i32
      "tile.print"(%23) <{format = "sums: {}"}> : (tensor<4xi32>) -> ()
    }) {tile.occupancy = "auto"} : (index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

