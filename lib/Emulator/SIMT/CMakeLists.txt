add_tile_library(TileSIMTEmulator
  Device.cpp
  Image.cpp
  Statistics.cpp

  Engine/CheckedMemory.cpp
  Engine/DeviceMemory.cpp
  Engine/Fiber.cpp
  Engine/Float.cpp
  Engine/Launch.cpp
  Engine/MatrixProduct.cpp
  Engine/Order.cpp
  Engine/Program.cpp
  Engine/Races.cpp
  Engine/Traffic.cpp
  Engine/Visibility.cpp

  Translation/CommonIntrinsics.cpp
  Translation/EmitMemory.cpp
  Translation/Emitter.cpp
  Translation/Fragments.cpp
  Translation/Instructions.cpp
  Translation/Prepare.cpp
  Translation/TargetModel.cpp
  Translation/Translate.cpp

  AIR/MathIntrinsics.cpp
  AIR/MatrixIntrinsics.cpp
  AIR/Model.cpp
  AIR/ThreadIntrinsics.cpp

  AMDGPU/BufferIntrinsics.cpp
  AMDGPU/LaneIntrinsics.cpp
  AMDGPU/MathIntrinsics.cpp
  AMDGPU/MatrixIntrinsics.cpp
  AMDGPU/Model.cpp

  NVVM/Copies.cpp
  NVVM/InlinePTX.cpp
  NVVM/MathIntrinsics.cpp
  NVVM/Mbarriers.cpp
  NVVM/Model.cpp
  NVVM/PTXParser.cpp
  NVVM/PTXRegisters.cpp
  NVVM/RegisterHazards.cpp
  NVVM/ScalarPTX.cpp
  NVVM/TensorMaps.cpp
  NVVM/ThreadIntrinsics.cpp
  NVVM/UnitIntrinsics.cpp
  NVVM/UnitPTX.cpp
  NVVM/UnitState.cpp
  NVVM/WarpMatrices.cpp
  NVVM/Warpgroups.cpp

  LINK TileSupport TileTargetInfo
)
