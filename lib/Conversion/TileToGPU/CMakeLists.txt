add_tile_library(TileToGPU
  Distributor.cpp
  Host.cpp
  Kernel.cpp
  LowerControlFlow.cpp
  LowerMemory.cpp
  LowerReduce.cpp
  LowerShared.cpp
  LowerValues.cpp
  TileToGPU.cpp

  LINK TileTransforms)
