// RUN: tile-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{unknown instruction 'div'}}
ipu.issue "div $m0, $m1, $m2"

// -----

// expected-error @+1 {{invalid operand '%m1[1]'}}
ipu.issue "add %m1[1], $m1, $m2"

// -----

// expected-error @+1 {{no form of 'f32v2add' takes '$a1:2, $a2:3, $a4:5'}}
ipu.issue "f32v2add $a1:2, $a2:3, $a4:5"

// -----

// expected-error @+1 {{a bundle must be a main and then an aux instruction}}
ipu.issue "nop; nop"

// -----

// expected-error @+1 {{cannot hold an instruction that ends a block}}
ipu.issue "exitz $m15"

// -----

func.func @f() {
  // expected-error @+1 {{cannot have 0 successors with 'brz'}}
  ipu.branch "brz $m0, ^" []
}

// -----

func.func @f() {
  // expected-error @+1 {{must be followed by the body that it repeats}}
  ipu.branch "rpt $m0, 0" [^next, ^next]
^next:
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{has no instruction 'f32v2add' from ('f32', 'f32') to ('f32')}}
  %y = ipu.compute "f32v2add"(%x, %x) : (f32, f32) -> f32
  return
}

// -----

func.func @f(%at: i32) {
  // expected-error @+1 {{must give the next offset exactly if it steps}}
  %y = ipu.load "ld32" %at step %at : f32
  return
}
