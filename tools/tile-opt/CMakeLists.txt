add_tile_tool(tile-opt tile-opt.cpp LINK TileInitAll TileSupport TileTritonToTile)
