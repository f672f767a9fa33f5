// Rotary position embedding, in place, on the queries and keys of a packed projection. Feature f of
// each head turns together with feature f + 64, by the angle whose cosine and sine its token has.

// Token; query, key or value; head; feature.
!packed = memref<?x3x?x128xf16>
!low = memref<?x2x?x64xf16, strided<[?, ?, 128, 1]>>
!high = memref<?x2x?x64xf16, strided<[?, ?, 128, 1], offset: 64>>
!narrow = tensor<2x8x64xf16>
!wide = tensor<2x8x64xf32>

func.func @rope(%qkv: !packed, %cosines: memref<?x64xf32>, %sines: memref<?x64xf32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %tokens = memref.dim %qkv, %c0 : !packed
  %heads = memref.dim %qkv, %c2 : !packed
  %cosine_rows = memref.dim %cosines, %c0 : memref<?x64xf32>
  %sine_rows = memref.dim %sines, %c0 : memref<?x64xf32>
  %enough_cosines = arith.cmpi sge, %cosine_rows, %tokens : index
  %enough_sines = arith.cmpi sge, %sine_rows, %tokens : index
  %enough = arith.andi %enough_cosines, %enough_sines : i1
  cf.assert %enough, "each token must have a row of cosines and of sines"

  // The two halves of each query and key head. Views copy nothing.
  %low = memref.subview %qkv[0, 0, 0, 0] [%tokens, 2, %heads, 64] [1, 1, 1, 1] : !packed to !low
  %high = memref.subview %qkv[0, 0, 0, 64] [%tokens, 2, %heads, 64] [1, 1, 1, 1] : !packed to !high
  %groups = arith.ceildivui %heads, %c8 : index
  tile.launch (%token, %group) in (%tokens, %groups) threads(128) {
    %head = arith.muli %group, %c8 : index
    %a16 = tile.load %low[%token, %c0, %head, %c0] : !low -> !narrow
    %b16 = tile.load %high[%token, %c0, %head, %c0] : !high -> !narrow
    %cos_row = tile.load %cosines[%token, %c0] : memref<?x64xf32> -> tensor<64xf32>
    %sin_row = tile.load %sines[%token, %c0] : memref<?x64xf32> -> tensor<64xf32>
    %a = arith.extf %a16 : !narrow to !wide
    %b = arith.extf %b16 : !narrow to !wide
    %cos = tile.broadcast %cos_row dims [2] : tensor<64xf32> -> !wide
    %sin = tile.broadcast %sin_row dims [2] : tensor<64xf32> -> !wide
    %a_cos = arith.mulf %a, %cos : !wide
    %b_sin = arith.mulf %b, %sin : !wide
    %a_sin = arith.mulf %a, %sin : !wide
    %b_cos = arith.mulf %b, %cos : !wide
    %new_a = arith.subf %a_cos, %b_sin : !wide
    %new_b = arith.addf %a_sin, %b_cos : !wide
    %new_a16 = arith.truncf %new_a : !wide to !narrow
    %new_b16 = arith.truncf %new_b : !wide to !narrow
    tile.store %new_a16, %low[%token, %c0, %head, %c0] : !narrow, !low
    tile.store %new_b16, %high[%token, %c0, %head, %c0] : !narrow, !high
  }
  return
}
