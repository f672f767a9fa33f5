add_tile_library(TileIPUSimulator
  Assembler.cpp
  Decode.cpp
  FloatUnit.cpp
  Simulator.cpp
  Syntax.cpp
  TileMemory.cpp
  Worker.cpp
  LINK TileIPUISA TileSIMTEmulator
)
