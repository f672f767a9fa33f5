add_tile_unittest(TileIPUSimulator
  InstructionsTest.cpp
  PlannerTest.cpp
  ReferenceTest.cpp
  RulesTest.cpp
  LINK TileIPUSimulator
)
