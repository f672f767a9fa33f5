add_tile_tool(tile-compile tile-compile.cpp
  LINK TileCompiler TileInitAll TileSupport)
