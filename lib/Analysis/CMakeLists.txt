add_tile_library(TileLayout Layout.cpp SharedLayout.cpp)

add_tile_library(TileAnalysis
  Accesses.cpp
  Bounds.cpp
  BoundsFacts.cpp
  BoundsRelations.cpp
  Congruence.cpp
  Hazards.cpp
  IntegerFacts.cpp
  LayoutCost.cpp
  LinearExpr.cpp
  Quantity.cpp

  LINK TileDialect)
