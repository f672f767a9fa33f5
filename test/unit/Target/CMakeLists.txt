add_tile_unittest(TileTarget AIRVerifierTest.cpp MissingToolkitTest.cpp
  LINK TileCompiler TileInitAll)
