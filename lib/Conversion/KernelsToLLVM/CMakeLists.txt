add_tile_library(TileKernelsToLLVM
  AtomicsToLLVM.cpp
  KernelsToLLVM.cpp
  MemoryToLLVM.cpp

  LINK TileDialect)
