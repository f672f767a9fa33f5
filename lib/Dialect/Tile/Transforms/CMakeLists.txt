add_tile_library(TileTransforms
  AssignLayouts.cpp
  Barriers.cpp
  EdgeSplitting.cpp
  ExpandPrints.cpp
  ExplainAccesses.cpp
  FoldByBounds.cpp
  GroupLoads.cpp
  GuardArithmetic.cpp
  Inline.cpp
  Legality.cpp
  Loops.cpp
  NarrowIntegers.cpp
  Occupancy.cpp
  Params.cpp
  Passes.cpp
  Prepare.cpp
  Rematerialize.cpp
  ResolveViews.cpp
  ReuseBuffers.cpp
  SharedMemory.cpp
  Unroll.cpp
  Utils.cpp
  Version.cpp

  LINK TileAnalysis TileSupport TileTargetInfo)
