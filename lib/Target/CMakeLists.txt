add_tile_library(TileTargetInfo MatrixInstruction.cpp TargetInfo.cpp)

add_tile_library(TileCommonPipeline CommonPipeline.cpp KernelPipeline.cpp LINK TileToGPU)

add_tile_library(TileInputLanguages InputLanguages.cpp
  LINK TileLinalgToTile TileTritonToTile)

add_tile_library(TileCodeGen CodeGen.cpp CSpelling.cpp HostCodePrinter.cpp LLVMBackend.cpp)

add_tile_library(TileCompiler Compiler.cpp MSL/MSLBackend.cpp Report.cpp Signatures.cpp
  SubgroupSizes.cpp
  LINK TileAIR TileCodeGen TileHostToLLVM TileInputLanguages TileIPU TileNVVM TileROCDL TileSPIRV TileSupport
  TileTargetInfo)
find_library(TILE_SPIRV_CROSS spirv-cross-c-shared REQUIRED)
target_link_libraries(TileCompiler PRIVATE ${TILE_SPIRV_CROSS})

add_subdirectory(AIR)
add_subdirectory(Host)
add_subdirectory(IPU)
add_subdirectory(NVVM)
add_subdirectory(ROCDL)
add_subdirectory(SPIRV)
