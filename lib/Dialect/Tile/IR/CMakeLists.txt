add_tile_library(TileDialect
  LaunchOps.cpp
  MemoryOps.cpp
  OccupancyGoal.cpp
  ReduceOps.cpp
  ShapeOps.cpp
  SharedOps.cpp
  TileAttributes.cpp
  TileDialect.cpp
  TileLayout.cpp

  LINK TileLayout)
