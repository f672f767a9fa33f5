// Causal flash attention: o = softmax(scale * q x transpose(k)) x v, where a position sees itself
// and those before it. The arrays are (head, position, feature), with 64, 96 or 128 features.
//
// A program takes 128 queries of one head and walks the keys 64 at a time, up to the diagonal. Each
// query keeps the peak of its scores so far and the norm, the sum of its weights, so the whole
// matrix of scores never exists.

!heads = memref<?x?x?xf16>
!scores = tensor<128x64xf32>
!weights = tensor<128x64xf16>
!column = tensor<128xf32>

func.func private @check_shape(%x: !heads, %heads: index, %length: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x_heads = memref.dim %x, %c0 : !heads
  %x_length = memref.dim %x, %c1 : !heads
  %same_heads = arith.cmpi eq, %x_heads, %heads : index
  %same_length = arith.cmpi eq, %x_length, %length : index
  %same = arith.andi %same_heads, %same_length : i1
  cf.assert %same, "k, v and o must have the shape of q"
  return
}

// The number of heads and of positions, which all four arrays share.
func.func private @common_shape(%q: !heads, %k: !heads, %v: !heads, %o: !heads) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %heads = memref.dim %q, %c0 : !heads
  %length = memref.dim %q, %c1 : !heads
  func.call @check_shape(%k, %heads, %length) : (!heads, index, index) -> ()
  func.call @check_shape(%v, %heads, %length) : (!heads, index, index) -> ()
  func.call @check_shape(%o, %heads, %length) : (!heads, index, index) -> ()
  return %heads, %length : index, index
}

// Gives -inf to each key that comes after its query. Only tiles on the diagonal have any.
func.func private @hide_future(%scores: !scores, %first_query: index, %first_key: index)
    -> !scores {
  %on_diagonal = arith.cmpi sge, %first_key, %first_query : index
  %visible = scf.if %on_diagonal -> !scores {
    %distance = arith.subi %first_key, %first_query : index
    %lead = arith.index_cast %distance : index to i32
    %leads = tile.broadcast %lead : i32 -> tensor<64xi32>
    %columns = tile.iota : tensor<64xi32>
    %key = arith.addi %leads, %columns : tensor<64xi32>
    %query = tile.iota : tensor<128xi32>
    %keys = tile.broadcast %key dims [1] : tensor<64xi32> -> tensor<128x64xi32>
    %queries = tile.broadcast %query dims [0] : tensor<128xi32> -> tensor<128x64xi32>
    %is_future = arith.cmpi sgt, %keys, %queries : tensor<128x64xi32>
    %minus_inf = arith.constant dense<0xFF800000> : !scores
    %hidden = arith.select %is_future, %minus_inf, %scores : tensor<128x64xi1>, !scores
    scf.yield %hidden : !scores
  } else {
    scf.yield %scores : !scores
  }
  return %visible : !scores
}

// One step of the running softmax. Returns the weights of these keys, the factor by which all
// earlier weights shrink, and the new peak and norm. Scores are in base 2, to suit exp2.
func.func private @weigh(%products: !scores, %scale: f32, %first_query: index, %first_key: index,
                         %peak: !column, %norm: !column) -> (!weights, !column, !column, !column) {
  %log2_e = arith.constant 1.44269504 : f32
  %factor = arith.mulf %scale, %log2_e : f32
  %factors = tile.broadcast %factor : f32 -> !scores
  %scaled = arith.mulf %products, %factors : !scores
  %scores = func.call @hide_future(%scaled, %first_query, %first_key)
      : (!scores, index, index) -> !scores

  %highest = tile.reduce maxnumf %scores axis 1 : !scores -> !column
  %new_peak = arith.maxnumf %peak, %highest : !column
  %peaks = tile.broadcast %new_peak dims [0] : !column -> !scores
  %below = arith.subf %scores, %peaks : !scores
  %weights = math.exp2 %below fastmath<afn> : !scores
  %fall = arith.subf %peak, %new_peak : !column
  %decay = math.exp2 %fall fastmath<afn> : !column
  %sum = tile.reduce add %weights axis 1 : !scores -> !column
  %new_norm = math.fma %norm, %decay, %sum : !column
  %rounded = arith.truncf %weights : !scores to !weights
  return %rounded, %decay, %new_peak, %new_norm : !weights, !column, !column, !column
}

!heads64 = memref<?x?x64xf16>
!total64 = tensor<128x64xf32>

func.func @attention(%q: !heads64, %k: !heads64, %v: !heads64, %o: !heads64, %scale: f32) {
  %c0 = arith.constant 0 : index
  %queries = arith.constant 128 : index
  %step = arith.constant 64 : index
  %any_q = memref.cast %q : !heads64 to !heads
  %any_k = memref.cast %k : !heads64 to !heads
  %any_v = memref.cast %v : !heads64 to !heads
  %any_o = memref.cast %o : !heads64 to !heads
  %heads, %length = func.call @common_shape(%any_q, %any_k, %any_v, %any_o)
      : (!heads, !heads, !heads, !heads) -> (index, index)

  %tiles = arith.ceildivui %length, %queries : index
  tile.launch (%i, %head) in (%tiles, %heads) {
    %first = arith.muli %i, %queries : index
    %past = arith.addi %first, %queries : index
    %end = arith.minsi %past, %length : index
    %query = tile.load %q[%head, %first, %c0] : !heads64 -> tensor<128x64xf16>
    %no_peak = arith.constant dense<0xFF800000> : !column
    %no_norm = arith.constant dense<0.0> : !column
    %no_total = arith.constant dense<0.0> : !total64
    %last:3 = scf.for %at = %c0 to %end step %step
        iter_args(%peak = %no_peak, %norm = %no_norm, %total = %no_total)
        -> (!column, !column, !total64) {
      %key = tile.load %k[%head, %at, %c0] : !heads64 -> tensor<64x64xf16>
      %value = tile.load %v[%head, %at, %c0] : !heads64 -> tensor<64x64xf16>
      %turned = tile.transpose %key [1, 0] : tensor<64x64xf16> -> tensor<64x64xf16>
      %zeros = arith.constant dense<0.0> : !scores
      %products = tile.dot %query, %turned, %zeros
          : tensor<128x64xf16>, tensor<64x64xf16> -> !scores
      %weights, %decay, %new_peak, %new_norm =
          func.call @weigh(%products, %scale, %first, %at, %peak, %norm)
          : (!scores, f32, index, index, !column, !column) -> (!weights, !column, !column, !column)
      %decays = tile.broadcast %decay dims [0] : !column -> !total64
      %kept = arith.mulf %total, %decays : !total64
      %new_total = tile.dot %weights, %value, %kept : !weights, tensor<64x64xf16> -> !total64
      scf.yield %new_peak, %new_norm, %new_total : !column, !column, !total64
    }
    %ones = arith.constant dense<1.0> : !column
    %inverse = arith.divf %ones, %last#1 fastmath<afn, arcp> : !column
    %inverses = tile.broadcast %inverse dims [0] : !column -> !total64
    %mean = arith.mulf %last#2, %inverses : !total64
    %rounded = arith.truncf %mean : !total64 to tensor<128x64xf16>
    tile.store %rounded, %o[%head, %first, %c0] : tensor<128x64xf16>, !heads64
  }
  return
}

!heads96 = memref<?x?x96xf16>
!total96 = tensor<128x96xf32>

func.func @attention_96(%q: !heads96, %k: !heads96, %v: !heads96, %o: !heads96, %scale: f32) {
  %c0 = arith.constant 0 : index
  %queries = arith.constant 128 : index
  %step = arith.constant 64 : index
  %any_q = memref.cast %q : !heads96 to !heads
  %any_k = memref.cast %k : !heads96 to !heads
  %any_v = memref.cast %v : !heads96 to !heads
  %any_o = memref.cast %o : !heads96 to !heads
  %heads, %length = func.call @common_shape(%any_q, %any_k, %any_v, %any_o)
      : (!heads, !heads, !heads, !heads) -> (index, index)

  %tiles = arith.ceildivui %length, %queries : index
  tile.launch (%i, %head) in (%tiles, %heads) {
    %first = arith.muli %i, %queries : index
    %past = arith.addi %first, %queries : index
    %end = arith.minsi %past, %length : index
    %query = tile.load %q[%head, %first, %c0] : !heads96 -> tensor<128x96xf16>
    %no_peak = arith.constant dense<0xFF800000> : !column
    %no_norm = arith.constant dense<0.0> : !column
    %no_total = arith.constant dense<0.0> : !total96
    %last:3 = scf.for %at = %c0 to %end step %step
        iter_args(%peak = %no_peak, %norm = %no_norm, %total = %no_total)
        -> (!column, !column, !total96) {
      %key = tile.load %k[%head, %at, %c0] : !heads96 -> tensor<64x96xf16>
      %value = tile.load %v[%head, %at, %c0] : !heads96 -> tensor<64x96xf16>
      %turned = tile.transpose %key [1, 0] : tensor<64x96xf16> -> tensor<96x64xf16>
      %zeros = arith.constant dense<0.0> : !scores
      %products = tile.dot %query, %turned, %zeros
          : tensor<128x96xf16>, tensor<96x64xf16> -> !scores
      %weights, %decay, %new_peak, %new_norm =
          func.call @weigh(%products, %scale, %first, %at, %peak, %norm)
          : (!scores, f32, index, index, !column, !column) -> (!weights, !column, !column, !column)
      %decays = tile.broadcast %decay dims [0] : !column -> !total96
      %kept = arith.mulf %total, %decays : !total96
      %new_total = tile.dot %weights, %value, %kept : !weights, tensor<64x96xf16> -> !total96
      scf.yield %new_peak, %new_norm, %new_total : !column, !column, !total96
    }
    %ones = arith.constant dense<1.0> : !column
    %inverse = arith.divf %ones, %last#1 fastmath<afn, arcp> : !column
    %inverses = tile.broadcast %inverse dims [0] : !column -> !total96
    %mean = arith.mulf %last#2, %inverses : !total96
    %rounded = arith.truncf %mean : !total96 to tensor<128x96xf16>
    tile.store %rounded, %o[%head, %first, %c0] : tensor<128x96xf16>, !heads96
  }
  return
}

!heads128 = memref<?x?x128xf16>
!total128 = tensor<128x128xf32>

func.func @attention_128(%q: !heads128, %k: !heads128, %v: !heads128, %o: !heads128, %scale: f32) {
  %c0 = arith.constant 0 : index
  %queries = arith.constant 128 : index
  %step = arith.constant 64 : index
  %any_q = memref.cast %q : !heads128 to !heads
  %any_k = memref.cast %k : !heads128 to !heads
  %any_v = memref.cast %v : !heads128 to !heads
  %any_o = memref.cast %o : !heads128 to !heads
  %heads, %length = func.call @common_shape(%any_q, %any_k, %any_v, %any_o)
      : (!heads, !heads, !heads, !heads) -> (index, index)

  %tiles = arith.ceildivui %length, %queries : index
  tile.launch (%i, %head) in (%tiles, %heads) {
    %first = arith.muli %i, %queries : index
    %past = arith.addi %first, %queries : index
    %end = arith.minsi %past, %length : index
    %query = tile.load %q[%head, %first, %c0] : !heads128 -> tensor<128x128xf16>
    %no_peak = arith.constant dense<0xFF800000> : !column
    %no_norm = arith.constant dense<0.0> : !column
    %no_total = arith.constant dense<0.0> : !total128
    %last:3 = scf.for %at = %c0 to %end step %step
        iter_args(%peak = %no_peak, %norm = %no_norm, %total = %no_total)
        -> (!column, !column, !total128) {
      %key = tile.load %k[%head, %at, %c0] : !heads128 -> tensor<64x128xf16>
      %value = tile.load %v[%head, %at, %c0] : !heads128 -> tensor<64x128xf16>
      %turned = tile.transpose %key [1, 0] : tensor<64x128xf16> -> tensor<128x64xf16>
      %zeros = arith.constant dense<0.0> : !scores
      %products = tile.dot %query, %turned, %zeros
          : tensor<128x128xf16>, tensor<128x64xf16> -> !scores
      %weights, %decay, %new_peak, %new_norm =
          func.call @weigh(%products, %scale, %first, %at, %peak, %norm)
          : (!scores, f32, index, index, !column, !column) -> (!weights, !column, !column, !column)
      %decays = tile.broadcast %decay dims [0] : !column -> !total128
      %kept = arith.mulf %total, %decays : !total128
      %new_total = tile.dot %weights, %value, %kept : !weights, tensor<64x128xf16> -> !total128
      scf.yield %new_peak, %new_norm, %new_total : !column, !column, !total128
    }
    %ones = arith.constant dense<1.0> : !column
    %inverse = arith.divf %ones, %last#1 fastmath<afn, arcp> : !column
    %inverses = tile.broadcast %inverse dims [0] : !column -> !total128
    %mean = arith.mulf %last#2, %inverses : !total128
    %rounded = arith.truncf %mean : !total128 to tensor<128x128xf16>
    tile.store %rounded, %o[%head, %first, %c0] : tensor<128x128xf16>, !heads128
  }
  return
}
