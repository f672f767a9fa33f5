add_tile_library(TileRunner
  Arguments.cpp
  DeviceEngine.cpp
  ReferenceEngine.cpp
  Runner.cpp
  Strides.cpp
  VulkanEngine.cpp
  LINK TileCompiler TileHostTarget TileInitAll TileReference TileSIMTEmulator
    TileSupport TileTargetInfo TileTransforms)
