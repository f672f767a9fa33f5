add_tile_library(TileIPUISA Instructions.cpp)
