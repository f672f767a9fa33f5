add_tile_library(TileToGPU
  AsyncOps.cpp
  Coordinates.cpp
  Distributor.cpp
  ExistingKernels.cpp
  Host.cpp
  Kernel.cpp
  KernelModule.cpp
  KernelSize.cpp
  LowerControlFlow.cpp
  LowerIndexed.cpp
  LowerMatrix.cpp
  LowerMemory.cpp
  LowerMoves.cpp
  LowerPanels.cpp
  LowerProducer.cpp
  LowerReduce.cpp
  LowerScan.cpp
  LowerShared.cpp
  LowerValues.cpp
  MatrixOps.cpp
  PrivateArrays.cpp
  TileToGPU.cpp
  UpstreamForm.cpp

  LINK TileTransforms)
