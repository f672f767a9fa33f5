add_tile_unittest(Reference RefusalTest.cpp LINK TileInitAll TileReference)
