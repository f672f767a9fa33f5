add_tile_tool(tile-compile tile-compile.cpp
  LINK TileCompiler TileHostTarget TileInitAll TileSupport)
