// Stock mlir-opt, without the plugin, takes the GPU-dialect form to PTX.
// DEFINE: %{stock} = mlir-opt --gpu-async-region \
// DEFINE:   --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_80 cubin-features=+ptx78 cubin-format=isa"
// RUN: tile-opt %s --convert-tile-to-gpu=chip=sm_80 -o %t
// RUN: FileCheck %s --input-file=%t --check-prefix=FORM
// RUN: %{stock} %t 2> %t.log | mlir-translate --mlir-to-llvmir | FileCheck %s
// RUN: bash -c 'for example in %examples/*.mlir; do \
// RUN:   tile-opt $example --tile-to-gpu=chip=sm_80 | %{stock} 2> %t.log \
// RUN:     | mlir-translate --mlir-to-llvmir | grep -c "visible .entry" \
// RUN:     || { echo $example; grep error %t.log; exit 1; }; done'
// RUN: tile-opt %examples/matmul.mlir --tile-to-gpu='chip=sm_90 versions=fast' \
// RUN:   | mlir-opt --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90a cubin-features=+ptx80 cubin-format=isa" \
// RUN:   2> %t.log | FileCheck %s --check-prefix=HOPPER
// HOPPER: .visible .entry matmul({{.*}}cp.async.cg{{.*}}wgmma.mma_async

// Our own host code still finds the params.
// RUN: tile-opt %t --convert-tile-host-to-llvm | FileCheck %s --check-prefix=OURS

// FORM-DAG: memref.global @tile__param.scale : memref<f32> = dense<2.500000e+00>
// FORM-DAG: memref.global @tile__param.verbose : memref<i1> = dense<true>
// FORM: memref.get_global @tile__param.scale
// FORM: gpu.shuffle

// CHECK-DAG: @tile__param.scale = global float 2.5
// CHECK-DAG: .visible .entry f({{.*}}shfl.sync.bfly
// CHECK-DAG: call ptr @mgpuMemAlloc
// CHECK-DAG: call void @mgpuLaunchKernel

// OURS: llvm.mlir.addressof @tile__{{.*}}scale
// OURS: llvm.load {{.*}} atomic monotonic
func.func @f(%x: memref<?x?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %has_rows = arith.cmpi ne, %rows, %c0 : index
  cf.assert %has_rows, "no rows"
  %scale = tile.param "scale" default 2.5 : f32
  %verbose = tile.param "verbose" default true
  %sums = memref.alloc(%rows) : memref<?xf32>
  tile.launch (%i) in (%rows) {
    %row = tile.load %x[%i, %c0] : memref<?x?xf32> -> tensor<300xf32>
    %sum = tile.reduce add %row axis 0 : tensor<300xf32> -> f32
    %is_number = arith.cmpf ord, %sum, %sum : f32
    cf.assert %is_number, "not a number"
    scf.if %verbose {
      tile.print "row {}: {}", %i, %sum : index, f32
    }
    tile.store %sum, %sums[%i] : f32, memref<?xf32>
  }
  tile.launch (%i) in (%rows) {
    %sum = tile.load %sums[%i] : memref<?xf32> -> f32
    %scaled = arith.mulf %sum, %scale : f32
    tile.store %scaled, %y[%i] : f32, memref<?xf32>
  }
  memref.dealloc %sums : memref<?xf32>
  return
}
