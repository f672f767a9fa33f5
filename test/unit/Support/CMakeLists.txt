add_tile_unittest(Support
  LiteralTest.cpp NpyTest.cpp OutputFilesTest.cpp SourceTest.cpp
  LINK TileSupport)
