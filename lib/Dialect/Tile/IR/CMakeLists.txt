add_tile_library(TileDialect
  Bytecode.cpp
  DotOps.cpp
  LaunchOps.cpp
  MatrixOps.cpp
  MemoryOps.cpp
  OccupancyGoal.cpp
  ParamOps.cpp
  PrintOps.cpp
  RearrangeOps.cpp
  ReduceOps.cpp
  RemapOps.cpp
  ShapeOps.cpp
  SharedOps.cpp
  TileAttributes.cpp
  TileDialect.cpp
  TileLayout.cpp
  Verification.cpp

  LINK TileLayout)
