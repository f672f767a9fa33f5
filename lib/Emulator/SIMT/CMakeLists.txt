add_tile_library(TileSIMTEmulator
  Statistics.cpp
)
