add_tile_unittest(TileSIMTEmulator
  AIRTest.cpp
  AMDGPULanesTest.cpp
  AMDGPUMatrixTest.cpp
  AMDGPUTest.cpp
  DeviceTest.cpp
  FindingsTest.cpp
  FloatTest.cpp
  InstructionsTest.cpp
  NVVMAsyncTest.cpp
  NVVMMatrixTest.cpp
  NVVMTest.cpp
  StatisticsTest.cpp
  LINK TileSIMTEmulator TileTargetInfo
)

# test/Emulator/SIMT runs this where the references are at hand.
add_tile_unittest(TileSIMTReference ReferenceTest.cpp
  LINK TileSIMTEmulator TileTargetInfo)
set_target_properties(TileSIMTReferenceTests PROPERTIES
  OUTPUT_NAME simt-reference-check)
