add_tile_library(TileReference
  ArithOps.cpp
  ControlOps.cpp
  Interpreter.cpp
  MathOps.cpp
  MemoryOps.cpp
  PrintOps.cpp
  RearrangeOps.cpp
  ReduceOps.cpp
  Scalars.cpp
  ShapeOps.cpp
  ViewOps.cpp
  LINK TileDialect)
