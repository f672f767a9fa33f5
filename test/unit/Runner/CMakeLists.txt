add_tile_unittest(Runner StridesTest.cpp LINK TileRunner)
