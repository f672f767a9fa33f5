add_tile_unittest(Support NpyTest.cpp OutputFilesTest.cpp SourceTest.cpp
  LINK TileSupport)
