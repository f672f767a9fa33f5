// Copies the box of 8 x 64 elements at (%row, 0) of `x[1:, 8:]` to `y`, as it lies in shared memory.

!map = !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b,
                                   l2promo = l2promo_128b, oob = zero, interleave = none>
!window = memref<?x?xf16, strided<[?, 1], offset: ?>>
!shared = memref<65536xi8, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  func.func @fetch(%x: memref<?x?xf16>, %y: memref<?xi64>, %row: i32) attributes {tile.entry} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %c128 = arith.constant 128 : index
    %height = memref.dim %x, %c0 : memref<?x?xf16>
    %width = memref.dim %x, %c1 : memref<?x?xf16>
    %offset = arith.addi %width, %c8 : index
    %rows = arith.subi %height, %c1 : index
    %columns = arith.subi %width, %c8 : index
    %window = memref.reinterpret_cast %x to offset: [%offset], sizes: [%rows, %columns],
        strides: [%width, 1] : memref<?x?xf16> to !window
    %unranked = memref.cast %window : !window to memref<*xf16>
    %map = nvgpu.tma.create.descriptor %unranked box[%c8, %c64] : memref<*xf16> -> !map
    gpu.launch_func @tile__kernels::@fetch blocks in (%c1, %c1, %c1) threads in (%c128, %c1, %c1)
        args(%row : i32, %map : !map, %y : memref<?xi64>)
    return
  }

  gpu.module @tile__kernels {
    gpu.func @fetch(%row: i32, %map: !map, %y: memref<?xi64>)
        workgroup(%shared : !shared {llvm.align = 1024})
        kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %bytes = arith.constant 1024 : i32
      %thread = gpu.thread_id x
      %address = builtin.unrealized_conversion_cast %map : !map to !llvm.ptr
      %box = builtin.unrealized_conversion_cast %shared : !shared to !llvm.ptr<3>
      %full = llvm.getelementptr %box[1024] : (!llvm.ptr<3>) -> !llvm.ptr<3>, i8
      %leads = arith.cmpi eq, %thread, %c0 : index
      scf.if %leads {
        nvvm.prefetch tensormap, %address : !llvm.ptr
        nvvm.mbarrier.init %full, %one : !llvm.ptr<3>, i32
        nvvm.mbarrier.arrive.expect_tx %full, %bytes : !llvm.ptr<3>, i32
        %target = llvm.addrspacecast %box : !llvm.ptr<3> to !llvm.ptr<7>
        nvvm.cp.async.bulk.tensor.shared.cluster.global %target, %address, %full,
            box[%zero, %row] : !llvm.ptr<7>, !llvm.ptr
      }
      gpu.barrier
      llvm.inline_asm has_side_effects
          "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [$0], 0; @!p bra again; }",
          "r,~{memory}" %full : (!llvm.ptr<3>) -> ()
      %words = memref.view %shared[%c0][] : !shared to memref<128xi64, #gpu.address_space<workgroup>>
      %word = memref.load %words[%thread] : memref<128xi64, #gpu.address_space<workgroup>>
      memref.store %word, %y[%thread] : memref<?xi64>
      // SPECIFIC
      gpu.return
    }
  }
}
