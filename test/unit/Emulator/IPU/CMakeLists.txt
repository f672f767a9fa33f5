add_tile_unittest(TileIPUSimulator
  InstructionsTest.cpp
  ReferenceTest.cpp
  RulesTest.cpp
  LINK TileIPUSimulator
)
