#layout = #tile.layout<registers = [4:0*1], lanes = [32:0*4], subgroups = []>
#layout1 = #tile.layout<registers = [], lanes = [32:0*1], subgroups = [4:0*32]>
#layout2 = #tile.layout<registers = [3:1*1, 2:0*8], lanes = [4:1*3, 8:0*1], subgroups = [2:0*0]>
#layout3 = #tile.layout<registers = [], lanes = [32:0*0], subgroups = [4:0*1]>
#map = affine_map<(d0)[s0] -> (s0, d0)>
#map1 = affine_map<(d0) -> (d0 * 2 + 1)>
#map2 = affine_map<(d0)[s0] -> (d0 + s0)>
"builtin.module"() ({
  "func.func"() <{function_type = (index, index) -> (), sym_name = "launch"}> ({
  ^bb0(%arg71: index, %arg72: index):
    "tile.launch"(%arg71) ({
    ^bb0(%arg77: index):
    }) : (index) -> ()
    "tile.launch"(%arg71, %arg72, %arg71) <{threads = 96 : i64}> ({
    ^bb0(%arg74: index, %arg75: index, %arg76: index):
      %90 = "arith.subi"(%arg76, %arg74) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
    }) : (index, index, index) -> ()
    "tile.launch"(%arg72) <{general, kernel = "launch__general", threads = 1 : i64}> ({
    ^bb0(%arg73: index):
    }) : (index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?xf32>, memref<8xf32>) -> (), sym_name = "host_tests"}> ({
  ^bb0(%arg69: memref<?xf32>, %arg70: memref<8xf32>):
    %87 = "tile.aligned"(%arg69) <{bytes = 16 : i64}> : (memref<?xf32>) -> i1
    %88 = "tile.disjoint"(%arg69, %arg70) : (memref<?xf32>, memref<8xf32>) -> i1
    %89 = "tile.disjoint"(%arg69, %arg70) <{or_same}> : (memref<?xf32>, memref<8xf32>) -> i1
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x?xf32>, memref<i1>, index, index, f32) -> (), sym_name = "load_store"}> ({
  ^bb0(%arg64: memref<?x?xf32>, %arg65: memref<i1>, %arg66: index, %arg67: index, %arg68: f32):
    %84 = "tile.load"(%arg64, %arg66, %arg67, %arg68) <{operandSegmentSizes = array<i32: 1, 2, 1>}> : (memref<?x?xf32>, index, index, f32) -> tensor<5x7xf32>
    "tile.store"(%84, %arg64, %arg67, %arg66) : (tensor<5x7xf32>, memref<?x?xf32>, index, index) -> ()
    %85 = "tile.load"(%arg65) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (memref<i1>) -> i1
    "tile.store"(%85, %arg65) : (i1, memref<i1>) -> ()
    %86 = "tile.load"(%arg64, %arg66, %arg67) <{in_bounds = array<i1: true, false>, operandSegmentSizes = array<i32: 1, 2, 0>, width = 4 : i64}> : (memref<?x?xf32>, index, index) -> tensor<128xf32, #layout>
    "tile.store"(%86, %arg64, %arg66, %arg67) <{in_bounds = array<i1: false, true>, width = 2 : i64}> : (tensor<128xf32, #layout>, memref<?x?xf32>, index, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?xf32>, index, index, i1) -> (), sym_name = "view"}> ({
  ^bb0(%arg60: memref<?xf32>, %arg61: index, %arg62: index, %arg63: i1):
    %82 = "tile.view"(%arg60, %arg61, %arg61, %arg62, %arg62, %arg61, %arg63) <{operandSegmentSizes = array<i32: 1, 1, 2, 2, 1>}> : (memref<?xf32>, index, index, index, index, index, i1) -> memref<?x?xf32, strided<[?, ?], offset: ?>>
    %83 = "tile.view"(%arg60, %arg62) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>}> : (memref<?xf32>, index) -> memref<f32, strided<[], offset: ?>>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (bf16, tensor<3x1xi8>, tensor<128xf32, #layout1>) -> (), sym_name = "shapes"}> ({
  ^bb0(%arg57: bf16, %arg58: tensor<3x1xi8>, %arg59: tensor<128xf32, #layout1>):
    %78 = "tile.iota"() : () -> tensor<1009xindex>
    %79 = "tile.broadcast"(%arg57) : (bf16) -> tensor<13x11xbf16, #layout2>
    %80 = "tile.broadcast"(%arg58) <{dims = array<i64: 2, 0>}> : (tensor<3x1xi8>) -> tensor<5x4x3xi8>
    %81 = "tile.convert_layout"(%arg59) : (tensor<128xf32, #layout1>) -> tensor<128xf32, #layout>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<5x7xi16>, tensor<128xf32, #layout1>) -> (), sym_name = "reductions"}> ({
  ^bb0(%arg55: tensor<5x7xi16>, %arg56: tensor<128xf32, #layout1>):
    %75 = "tile.reduce"(%arg55) <{axis = 1 : i64, kind = #vector.kind<minui>}> : (tensor<5x7xi16>) -> tensor<5xi16>
    %76 = "tile.reduce"(%arg56) <{axis = 0 : i64, kind = #vector.kind<maximumf>}> : (tensor<128xf32, #layout1>) -> f32
    %77 = "tile.partial_reduce"(%arg56) <{axis = 0 : i64, kind = #vector.kind<add>}> : (tensor<128xf32, #layout1>) -> tensor<4xf32, #layout3>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<32x32xf32>) -> (), sym_name = "shared"}> ({
  ^bb0(%arg54: tensor<32x32xf32>):
    %72 = "tile.shared_alloc"() : () -> memref<4xf32>
    %73 = "tile.shared_alloc"() <{offset = 16 : i64, swizzle = array<i64: 31, 5>}> : () -> memref<32x32xf32>
    "tile.shared_store"(%arg54, %73) : (tensor<32x32xf32>, memref<32x32xf32>) -> ()
    "tile.barrier"() : () -> ()
    %74 = "tile.shared_load"(%73) : (memref<32x32xf32>) -> tensor<32x32xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x?xf32>, tensor<4xi32>, index, tensor<4xi1>, f32, tensor<4xf32>, memref<f32>) -> (), sym_name = "indexed"}> ({
  ^bb0(%arg47: memref<?x?xf32>, %arg48: tensor<4xi32>, %arg49: index, %arg50: tensor<4xi1>, %arg51: f32, %arg52: tensor<4xf32>, %arg53: memref<f32>):
    %64 = "tile.gather"(%arg47, %arg48, %arg49, %arg50, %arg51) <{operandSegmentSizes = array<i32: 1, 2, 1, 1>}> : (memref<?x?xf32>, tensor<4xi32>, index, tensor<4xi1>, f32) -> tensor<4xf32>
    %65 = "tile.gather"(%arg47, %arg49, %arg49) <{operandSegmentSizes = array<i32: 1, 2, 0, 0>}> : (memref<?x?xf32>, index, index) -> f32
    "tile.scatter"(%arg52, %arg47, %arg48, %arg49, %arg50) <{operandSegmentSizes = array<i32: 1, 1, 2, 1>}> : (tensor<4xf32>, memref<?x?xf32>, tensor<4xi32>, index, tensor<4xi1>) -> ()
    %66 = "tile.atomic"(%arg52, %arg47, %arg48, %arg49, %arg50) <{kind = 0 : i32, operandSegmentSizes = array<i32: 1, 1, 2, 1>, ordering = 0 : i32}> : (tensor<4xf32>, memref<?x?xf32>, tensor<4xi32>, index, tensor<4xi1>) -> tensor<4xf32>
    %67 = "tile.atomic"(%arg51, %arg53) <{kind = 12 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 0 : i32}> : (f32, memref<f32>) -> f32
    %68 = "tile.atomic"(%arg51, %arg53) <{kind = 13 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 3 : i32}> : (f32, memref<f32>) -> f32
    %69 = "tile.atomic_cas"(%arg52, %arg52, %arg47, %arg48, %arg49, %arg50) <{operandSegmentSizes = array<i32: 1, 1, 1, 2, 1>, ordering = 0 : i32}> : (tensor<4xf32>, tensor<4xf32>, memref<?x?xf32>, tensor<4xi32>, index, tensor<4xi1>) -> tensor<4xf32>
    %70 = "tile.atomic_cas"(%arg51, %arg51, %arg53) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, ordering = 2 : i32}> : (f32, f32, memref<f32>) -> f32
    %71 = "tile.masked_load"(%arg47, %arg49, %arg49, %arg50, %arg51) <{operandSegmentSizes = array<i32: 1, 2, 1, 1>}> : (memref<?x?xf32>, index, index, tensor<4xi1>, f32) -> tensor<4xf32>
    "tile.masked_store"(%arg52, %arg47, %arg49, %arg49, %arg50) : (tensor<4xf32>, memref<?x?xf32>, index, index, tensor<4xi1>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<4x8xf32>, index, f32) -> (), sym_name = "rearrange"}> ({
  ^bb0(%arg44: tensor<4x8xf32>, %arg45: index, %arg46: f32):
    %57 = "tile.transpose"(%arg44) <{permutation = array<i64: 1, 0>}> : (tensor<4x8xf32>) -> tensor<8x4xf32>
    %58 = "tile.reshape"(%arg44) : (tensor<4x8xf32>) -> tensor<32xf32>
    %59 = "tile.slice"(%arg44, %arg45, %arg45) <{operandSegmentSizes = array<i32: 1, 2, 0>}> : (tensor<4x8xf32>, index, index) -> f32
    %60 = "tile.slice"(%arg44, %arg45, %arg45, %arg46) <{operandSegmentSizes = array<i32: 1, 2, 1>, strides = array<i64: 1, 2>}> : (tensor<4x8xf32>, index, index, f32) -> tensor<4x4xf32>
    %61 = "tile.update"(%arg46, %arg44, %arg45, %arg45) : (f32, tensor<4x8xf32>, index, index) -> tensor<4x8xf32>
    %62 = "tile.update"(%arg44, %arg44, %arg45, %arg45) <{strides = array<i64: 2, 3>}> : (tensor<4x8xf32>, tensor<4x8xf32>, index, index) -> tensor<4x8xf32>
    %63 = "tile.concatenate"(%arg44, %arg44) <{axis = 1 : i64}> : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x16xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<4x8xf32>, tensor<2x2xi8>, tensor<2x2xi32>) -> (), sym_name = "scan_and_dot"}> ({
  ^bb0(%arg41: tensor<4x8xf32>, %arg42: tensor<2x2xi8>, %arg43: tensor<2x2xi32>):
    %54 = "tile.scan"(%arg41) <{axis = 1 : i64, kind = #vector.kind<maxnumf>}> : (tensor<4x8xf32>) -> tensor<4x8xf32>
    %55 = "tile.dot"(%arg42, %arg42, %arg43) <{rhs_unsigned}> : (tensor<2x2xi8>, tensor<2x2xi8>, tensor<2x2xi32>) -> tensor<2x2xi32>
    %56 = "tile.dot"(%arg42, %arg42, %arg43) <{lhs_unsigned}> : (tensor<2x2xi8>, tensor<2x2xi8>, tensor<2x2xi32>) -> tensor<2x2xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<4xf32>, tensor<4xi32>) -> (), sym_name = "combiners"}> ({
  ^bb0(%arg33: tensor<4xf32>, %arg34: tensor<4xi32>):
    %52:2 = "tile.reduce_by"(%arg33, %arg34) <{axis = 0 : i64}> ({
    ^bb0(%arg37: f32, %arg38: i32, %arg39: f32, %arg40: i32):
      "tile.yield"(%arg37, %arg40) : (f32, i32) -> ()
    }) : (tensor<4xf32>, tensor<4xi32>) -> (f32, i32)
    %53 = "tile.scan_by"(%arg33) <{axis = 0 : i64}> ({
    ^bb0(%arg35: f32, %arg36: f32):
      "tile.yield"(%arg36) : (f32) -> ()
    }) : (tensor<4xf32>) -> tensor<4xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i32, f32, memref<i32>, memref<f32>, tensor<4xi32>, tensor<4xf32>) -> (), sym_name = "kinds"}> ({
  ^bb0(%arg27: i32, %arg28: f32, %arg29: memref<i32>, %arg30: memref<f32>, %arg31: tensor<4xi32>, %arg32: tensor<4xf32>):
    %25 = "tile.atomic"(%arg27, %arg29) <{kind = 0 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 0 : i32}> : (i32, memref<i32>) -> i32
    %26 = "tile.atomic"(%arg27, %arg29) <{kind = 1 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 0 : i32}> : (i32, memref<i32>) -> i32
    %27 = "tile.atomic"(%arg27, %arg29) <{kind = 2 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 1 : i32}> : (i32, memref<i32>) -> i32
    %28 = "tile.atomic"(%arg27, %arg29) <{kind = 3 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 2 : i32}> : (i32, memref<i32>) -> i32
    %29 = "tile.atomic"(%arg27, %arg29) <{kind = 4 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 3 : i32}> : (i32, memref<i32>) -> i32
    %30 = "tile.atomic"(%arg27, %arg29) <{kind = 5 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 0 : i32}> : (i32, memref<i32>) -> i32
    %31 = "tile.atomic"(%arg27, %arg29) <{kind = 6 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 0 : i32}> : (i32, memref<i32>) -> i32
    %32 = "tile.atomic"(%arg27, %arg29) <{kind = 7 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 1 : i32}> : (i32, memref<i32>) -> i32
    %33 = "tile.atomic"(%arg27, %arg29) <{kind = 8 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 2 : i32}> : (i32, memref<i32>) -> i32
    %34 = "tile.atomic"(%arg28, %arg30) <{kind = 9 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 3 : i32}> : (f32, memref<f32>) -> f32
    %35 = "tile.atomic"(%arg28, %arg30) <{kind = 10 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 0 : i32}> : (f32, memref<f32>) -> f32
    %36 = "tile.atomic"(%arg28, %arg30) <{kind = 11 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 0 : i32}> : (f32, memref<f32>) -> f32
    %37 = "tile.atomic"(%arg28, %arg30) <{kind = 12 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 1 : i32}> : (f32, memref<f32>) -> f32
    %38 = "tile.atomic"(%arg27, %arg29) <{kind = 13 : i32, operandSegmentSizes = array<i32: 1, 1, 0, 0>, ordering = 2 : i32}> : (i32, memref<i32>) -> i32
    %39 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<add>}> : (tensor<4xi32>) -> i32
    %40 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<mul>}> : (tensor<4xi32>) -> i32
    %41 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<minsi>}> : (tensor<4xi32>) -> i32
    %42 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<minui>}> : (tensor<4xi32>) -> i32
    %43 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<maxsi>}> : (tensor<4xi32>) -> i32
    %44 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<maxui>}> : (tensor<4xi32>) -> i32
    %45 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<and>}> : (tensor<4xi32>) -> i32
    %46 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<or>}> : (tensor<4xi32>) -> i32
    %47 = "tile.reduce"(%arg31) <{axis = 0 : i64, kind = #vector.kind<xor>}> : (tensor<4xi32>) -> i32
    %48 = "tile.reduce"(%arg32) <{axis = 0 : i64, kind = #vector.kind<minnumf>}> : (tensor<4xf32>) -> f32
    %49 = "tile.reduce"(%arg32) <{axis = 0 : i64, kind = #vector.kind<maxnumf>}> : (tensor<4xf32>) -> f32
    %50 = "tile.reduce"(%arg32) <{axis = 0 : i64, kind = #vector.kind<minimumf>}> : (tensor<4xf32>) -> f32
    %51 = "tile.reduce"(%arg32) <{axis = 0 : i64, kind = #vector.kind<maximumf>}> : (tensor<4xf32>) -> f32
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (index) -> (), sym_name = "occupancy"}> ({
  ^bb0(%arg22: index):
    "tile.launch"(%arg22) ({
    ^bb0(%arg26: index):
    }) {tile.occupancy = "max"} : (index) -> ()
    "tile.launch"(%arg22) ({
    ^bb0(%arg25: index):
    }) {tile.occupancy = "relaxed"} : (index) -> ()
    "tile.launch"(%arg22) ({
    ^bb0(%arg24: index):
    }) {tile.occupancy = "auto"} : (index) -> ()
    "tile.launch"(%arg22) <{threads = 64 : i64}> ({
    ^bb0(%arg23: index):
    }) {tile.occupancy = "5"} : (index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<4xf32>) -> (), sym_name = "params_and_prints"}> ({
  ^bb0(%arg21: tensor<4xf32>):
    %22 = "tile.param"() <{default_value = 128 : index, name = "small.limit-2"}> : () -> index
    %23 = "tile.param"() <{default_value = 5.000000e-01 : bf16, name = "scale"}> : () -> bf16
    %24 = "tile.param"() <{default_value = true, name = "packed"}> : () -> i1
    "tile.print"() <{format = "{{}}"}> : () -> ()
    "tile.print"(%22, %arg21) <{format = "from {}: {}\0A"}> : (index, tensor<4xf32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?xf32>, tensor<128xi32, #layout>, tensor<8x8xf32>) -> (), sym_name = "hints"}> ({
  ^bb0(%arg18: memref<?xf32>, %arg19: tensor<128xi32, #layout>, %arg20: tensor<8x8xf32>):
    %20 = "tile.gather"(%arg18, %arg19) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, width = 4 : i64}> : (memref<?xf32>, tensor<128xi32, #layout>) -> tensor<128xf32, #layout>
    "tile.scatter"(%20, %arg18, %arg19) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, width = 2 : i64}> : (tensor<128xf32, #layout>, memref<?xf32>, tensor<128xi32, #layout>) -> ()
    %21 = "tile.dot"(%arg20, %arg20, %arg20) {tile.tf32} : (tensor<8x8xf32>, tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<128xi32, #layout1>) -> (), sym_name = "scan_steps"}> ({
  ^bb0(%arg13: tensor<128xi32, #layout1>):
    %18:2 = "tile.partial_scan"(%arg13) <{axis = 0 : i64}> ({
    ^bb0(%arg16: i32, %arg17: i32):
      "tile.yield"(%arg17) : (i32) -> ()
    }) : (tensor<128xi32, #layout1>) -> (tensor<128xi32, #layout1>, tensor<4xi32, #layout3>)
    %19 = "tile.finish_scan"(%18#1, %18#0) <{axis = 0 : i64}> ({
    ^bb0(%arg14: i32, %arg15: i32):
      "tile.yield"(%arg15) : (i32) -> ()
    }) : (tensor<4xi32, #layout3>, tensor<128xi32, #layout1>) -> tensor<128xi32, #layout1>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<16x16xi32>, tensor<128xi32>, index, tensor<16xi32>) -> (), sym_name = "moves"}> ({
  ^bb0(%arg9: tensor<16x16xi32>, %arg10: tensor<128xi32>, %arg11: index, %arg12: tensor<16xi32>):
    %14 = "tile.remap"(%arg9, %arg11) <{map = #map}> : (tensor<16x16xi32>, index) -> tensor<16xi32>
    %15 = "tile.shared_alloc"() : () -> memref<32xi32>
    "tile.shared_store_part"(%arg10, %15, %arg11) <{axis = 0 : i64}> : (tensor<128xi32>, memref<32xi32>, index) -> ()
    %16 = "tile.shared_remap"(%15) <{map = #map1, operandSegmentSizes = array<i32: 1, 0, 0>}> : (memref<32xi32>) -> tensor<16xi32>
    %17 = "tile.shared_remap"(%15, %arg11, %arg12) <{map = #map2, operandSegmentSizes = array<i32: 1, 1, 1>}> : (memref<32xi32>, index, tensor<16xi32>) -> tensor<16xi32>
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?x64xf16>, index) -> (), sym_name = "copies"}> ({
  ^bb0(%arg6: memref<?x64xf16>, %arg7: index):
    "tile.launch"(%arg7) <{threads = 128 : i64}> ({
    ^bb0(%arg8: index):
      %10 = "tile.shared_alloc"() : () -> memref<2x1x16x64xf16>
      %11 = "tile.shared_alloc"() <{offset = 4096 : i64}> : () -> memref<2x2xi64>
      "tile.producer"(%11) ({
        %13 = "tile.ring_acquire"(%11) <{bytes = 2048 : i32}> : (memref<2x2xi64>) -> index
        "tile.copy"(%arg6, %arg7, %arg8, %10, %13, %11) <{operandSegmentSizes = array<i32: 1, 2, 1, 1, 1>}> : (memref<?x64xf16>, index, index, memref<2x1x16x64xf16>, index, memref<2x2xi64>) -> ()
      }) : (memref<2x2xi64>) -> ()
      "tile.copy"(%arg6, %arg8, %arg7, %10, %arg8) <{in_bounds = array<i1: false, true>, operandSegmentSizes = array<i32: 1, 2, 1, 1, 0>, transposed}> : (memref<?x64xf16>, index, index, memref<2x1x16x64xf16>, index) -> ()
      "tile.copy_wait"() <{pending = 2 : i32}> : () -> ()
      %12 = "tile.ring_wait"(%11) : (memref<2x2xi64>) -> index
      "tile.ring_release"(%11, %12) : (memref<2x2xi64>, index) -> ()
    }) : (index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (tensor<32x32xi8>, tensor<32x32xi32>, index, index) -> (), sym_name = "matrices"}> ({
  ^bb0(%arg0: tensor<32x32xi8>, %arg1: tensor<32x32xi32>, %arg2: index, %arg3: index):
    %0 = "tile.shared_alloc"() : () -> memref<1x1x32x32xi8>
    %1 = "tile.shared_alloc"() <{offset = 1024 : i64}> : () -> memref<1x1x32x32xi8>
    "tile.panel_store"(%arg0, %arg2, %arg3, %0) : (tensor<32x32xi8>, index, index, memref<1x1x32x32xi8>) -> ()
    "tile.panel_store"(%arg0, %arg3, %arg2, %1) <{transposed}> : (tensor<32x32xi8>, index, index, memref<1x1x32x32xi8>) -> ()
    %2 = "tile.mma"(%0, %arg2, %1, %arg3, %arg1) <{instruction = "mma.m16n8k32.i8", lhs_transposed, subgroups = array<i64: 2, 1>}> : (memref<1x1x32x32xi8>, index, memref<1x1x32x32xi8>, index, tensor<32x32xi32>) -> tensor<32x32xi32>
    %3 = "tile.mma"(%0, %arg2, %1, %arg3, %arg1) <{instruction = "mma.m16n8k32.i8", rhs_transposed, subgroups = array<i64: 2, 1>}> : (memref<1x1x32x32xi8>, index, memref<1x1x32x32xi8>, index, tensor<32x32xi32>) -> tensor<32x32xi32>
    %4 = "tile.mma"(%0, %arg2, %1, %arg3, %arg1) <{instruction = "mma.m16n8k32.i8", lhs_unsigned, subgroups = array<i64: 2, 1>}> : (memref<1x1x32x32xi8>, index, memref<1x1x32x32xi8>, index, tensor<32x32xi32>) -> tensor<32x32xi32>
    %5 = "tile.mma"(%0, %arg2, %1, %arg3, %arg1) <{instruction = "mma.m16n8k32.i8", rhs_unsigned, subgroups = array<i64: 2, 1>}> : (memref<1x1x32x32xi8>, index, memref<1x1x32x32xi8>, index, tensor<32x32xi32>) -> tensor<32x32xi32>
    %6 = "scf.for"(%arg2, %arg3, %arg3, %arg1) ({
    ^bb0(%arg4: index, %arg5: tensor<32x32xi32>):
      %9 = "tile.mma"(%0, %arg2, %1, %arg3, %arg5) <{instruction = "mma.m16n8k32.i8", overlaps, subgroups = array<i64: 2, 1>}> : (memref<1x1x32x32xi8>, index, memref<1x1x32x32xi8>, index, tensor<32x32xi32>) -> tensor<32x32xi32>
      "scf.yield"(%9) : (tensor<32x32xi32>) -> ()
    }) : (index, index, index, tensor<32x32xi32>) -> tensor<32x32xi32>
    %7 = "tile.mma"(%arg0, %1, %arg3, %arg1) <{instruction = "mma.m16n8k32.i8", subgroups = array<i64: 1, 1>}> : (tensor<32x32xi8>, memref<1x1x32x32xi8>, index, tensor<32x32xi32>) -> tensor<32x32xi32>
    %8 = "tile.mma_wait"(%6) : (tensor<32x32xi32>) -> tensor<32x32xi32>
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

