add_tile_unittest(MissingToolkit MissingToolkitTest.cpp
  LINK TileCompiler TileInitAll)
