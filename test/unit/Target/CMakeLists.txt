add_tile_unittest(TileTarget AIRVerifierTest.cpp CompilationTest.cpp
  MissingToolkitTest.cpp LINK TileCompilation)
