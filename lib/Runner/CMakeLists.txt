add_tile_library(TileRunner
  Arguments.cpp
  Literal.cpp
  ReferenceEngine.cpp
  Runner.cpp
  Strides.cpp
  LINK TileInitAll TileReference TileSupport TileTargetInfo)
