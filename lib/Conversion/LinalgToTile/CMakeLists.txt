add_tile_library(TileLinalgToTile
  Accumulator.cpp
  ConvertNests.cpp
  Decompose.cpp
  Group.cpp
  Launch.cpp
  LinalgToTile.cpp
  Method.cpp
  Nest.cpp
  Prepare.cpp
  Registration.cpp
  SizeChecks.cpp
  Tensors.cpp
  TileBuilder.cpp
  Tiling.cpp

  LINK TileTransforms)
