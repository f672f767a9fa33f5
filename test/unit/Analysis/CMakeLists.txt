add_tile_unittest(Analysis
  BoundsTest.cpp
  IntegerFactsTest.cpp
  LayoutTest.cpp
  MatrixPlanTest.cpp
  SharedLayoutTest.cpp

  LINK TileAnalysis TileTargetInfo)
