// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @layout_c1_size() {
  // expected-error @below {{layout digit 0:0*1 needs a positive size}}
  %0 = tile.iota : tensor<32xi32, #tile.layout<registers = [0:0*1], lanes = [32:0*1], subgroups = []>>
  return
}

// -----

func.func @layout_c1_stride() {
  // expected-error @below {{layout digit 32:0*-1 needs}}
  %0 = tile.iota : tensor<32xi32, #tile.layout<registers = [], lanes = [32:0*-1], subgroups = []>>
  return
}

// -----

func.func @layout_c1_dimension() {
  // expected-error @below {{layout digit 32:1*1 needs a positive size, a dimension below 1}}
  %0 = tile.iota : tensor<32xi32, #tile.layout<registers = [], lanes = [32:1*1], subgroups = []>>
  return
}

// -----

func.func @layout_c2_start() {
  // expected-error @below {{layout expects stride 1 next in dimension 0, got 2}}
  %0 = tile.iota : tensor<32xi32, #tile.layout<registers = [], lanes = [32:0*2], subgroups = []>>
  return
}

// -----

func.func @layout_c2_gap() {
  // expected-error @below {{layout expects stride 2 next in dimension 0, got 4}}
  %0 = tile.iota : tensor<64xi32, #tile.layout<registers = [2:0*1], lanes = [32:0*4], subgroups = []>>
  return
}

// -----

func.func @layout_c2_overlap() {
  // expected-error @below {{layout expects stride 4 next in dimension 0, got 2}}
  %0 = tile.iota : tensor<64xi32, #tile.layout<registers = [4:0*1], lanes = [32:0*2], subgroups = []>>
  return
}

// -----

func.func @layout_c3() {
  // expected-error @below {{layout covers 32 of the 33 elements in dimension 0}}
  %0 = tile.iota : tensor<33xi32, #tile.layout<registers = [], lanes = [32:0*1], subgroups = [2:0*0]>>
  return
}

// -----

func.func @layout_overflow() {
  // expected-error @below {{layout has more than}}
  %0 = tile.iota : tensor<32xi32, #tile.layout<registers = [4611686018427387904:0*32], lanes = [32:0*1], subgroups = []>>
  return
}

// -----

func.func @layout_missing_level() {
  // expected-error @below {{expected 'registers'}}
  %0 = tile.iota : tensor<32xi32, #tile.layout<lanes = [32:0*1]>>
  return
}
