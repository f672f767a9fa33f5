set(LLVM_TARGET_DEFINITIONS IR/IPU.td)
mlir_tablegen(IPUDialect.h.inc -gen-dialect-decls -dialect=ipu)
mlir_tablegen(IPUDialect.cpp.inc -gen-dialect-defs -dialect=ipu)
mlir_tablegen(IPUOps.h.inc -gen-op-decls)
mlir_tablegen(IPUOps.cpp.inc -gen-op-defs)
add_tile_tablegen_target(TileIPUOpsIncGen)

add_tile_library(TileIPUDialect
  IR/Instruction.cpp
  IR/IPUDialect.cpp
  Transforms/AllocateRegisters.cpp
  Transforms/Bundle.cpp
  Transforms/Coalesce.cpp
  Transforms/Liveness.cpp
  Transforms/Phases.cpp
  Transforms/PipelineLoops.cpp
  Transforms/Spill.cpp
  LINK TileDialect TileIPUISA)
