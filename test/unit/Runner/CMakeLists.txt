add_tile_unittest(Runner LiteralTest.cpp StridesTest.cpp LINK TileRunner)
