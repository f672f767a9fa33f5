add_tile_tool(tile-lsp-server tile-lsp-server.cpp LINK TileInitAll)
