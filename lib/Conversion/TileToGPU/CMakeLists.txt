add_tile_library(TileToGPU
  Distributor.cpp
  Host.cpp
  Kernel.cpp
  LowerControlFlow.cpp
  LowerIndexed.cpp
  LowerMemory.cpp
  LowerMoves.cpp
  LowerReduce.cpp
  LowerScan.cpp
  LowerShared.cpp
  LowerValues.cpp
  MatrixOps.cpp
  TileToGPU.cpp

  LINK TileTransforms)
