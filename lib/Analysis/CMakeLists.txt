add_tile_library(TileLayout Layout.cpp LayoutShapes.cpp MatrixPlan.cpp
  Route.cpp
  SharedLayout.cpp LINK TileTargetInfo)

add_tile_library(TileAnalysis
  Accesses.cpp
  Bounds.cpp
  BoundsFacts.cpp
  BoundsRelations.cpp
  Congruence.cpp
  Hazards.cpp
  IndexSteps.cpp
  IntegerFacts.cpp
  LayoutCost.cpp
  LayoutLinks.cpp
  LinearExpr.cpp
  Quantity.cpp

  LINK TileDialect)
