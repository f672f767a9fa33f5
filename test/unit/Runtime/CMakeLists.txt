add_tile_unittest(Runtime BFloat16Test.cpp ExecutableTest.cpp
  LINK TileHostTarget TileInitAll)
