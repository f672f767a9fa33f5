add_tile_library(TileRunner
  Arguments.cpp
  DeviceEngine.cpp
  IPUEngine.cpp
  ReferenceEngine.cpp
  Runner.cpp
  Strides.cpp
  VulkanEngine.cpp
  LINK TileIPUSimulator TileCompiler TileHostTarget TileInitAll TileLaunch TileReference
    TileSIMTEmulator TileSupport TileTargetInfo TileTransforms)
