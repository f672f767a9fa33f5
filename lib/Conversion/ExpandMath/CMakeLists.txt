set(LLVM_TARGET_DEFINITIONS ExpandMath.td)
mlir_tablegen(ExpandMath.h.inc -gen-pass-decls -name ExpandMath)
add_tile_tablegen_target(TileExpandMathIncGen)

add_tile_library(TileExpandMath
  ExpandMath.cpp
  Exponentials.cpp
  FloatFunctions.cpp
  Periodic.cpp
  Real.cpp
  Rounding.cpp)
