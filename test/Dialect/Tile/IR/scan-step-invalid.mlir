// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func private @partial_scan_c3_no_layout(%t: tensor<8xi32>) {
  // expected-error @below {{expects tiles of one layout}}
  %0:2 = tile.partial_scan %t axis 0 : tensor<8xi32> -> tensor<8xi32>, tensor<1xi32> {
  ^bb0(%left: i32, %right: i32):
    tile.yield %right : i32
  }
  return
}

// -----

!all = tensor<32xi32, #tile.layout<registers = [], lanes = [32:0*1], subgroups = []>>
func.func private @partial_scan_c3_totals(%t: !all) {
  // expected-error @below {{tensor<1xi32, #tile.layout<registers = [], lanes = [32:0*0], subgroups = []>>'), got}}
  %0:2 = tile.partial_scan %t axis 0 : !all -> !all, !all {
  ^bb0(%left: i32, %right: i32):
    tile.yield %right : i32
  }
  return
}

// -----

!all = tensor<32xi32, #tile.layout<registers = [], lanes = [32:0*1], subgroups = []>>
func.func private @finish_scan_c3(%t: !all) {
  // expected-error @below {{expects the types ('tensor<1xi32}}
  %0 = tile.finish_scan %t, %t axis 0 : !all, !all -> !all {
  ^bb0(%left: i32, %right: i32):
    tile.yield %right : i32
  }
  return
}
