add_subdirectory(ISA)
add_subdirectory(Mapping)
add_subdirectory(Poplar)

set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name IPU)
add_tile_tablegen_target(TileIPUIncGen)

add_tile_library(TileIPU
  Assembly.cpp
  IPUBackend.cpp
  Passes.cpp
  Pipeline.cpp
  Prepare/Parameters.cpp
  Prepare/SplitLoops.cpp
  Prepare/TakeTurns.cpp
  Select/SelectControlFlow.cpp
  Select/Selector.cpp
  Words/ConvertControlFlow.cpp
  Words/ConvertFloats.cpp
  Words/ConvertIntegers.cpp
  Words/ConvertMemory.cpp
  Words/Integers.cpp
  Words/MissingMath.cpp
  Words/OptimizeWords.cpp
  Words/Packing.cpp
  Words/WordBuilder.cpp
  Words/WordConverter.cpp
  LINK TileCommonPipeline TileExpandMath TileIPUDialect TileIPUMapping
  TileTargetInfo)
