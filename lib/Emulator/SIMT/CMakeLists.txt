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

  NVVM/InlinePTX.cpp
  NVVM/MathIntrinsics.cpp
  NVVM/Model.cpp
  NVVM/PTXParser.cpp
  NVVM/PTXRegisters.cpp
  NVVM/ThreadIntrinsics.cpp

  LINK TileTargetInfo
)
