# Only the headers: the loader is opened at run time.
find_package(Vulkan 1.3 REQUIRED)

# These end up inside users' libraries, so they must not depend on LLVM, nor on
# the runtime of a sanitizer that this build may use.
set(sources Call.cpp ContextPrograms.cpp CudaDriver.cpp Driver.cpp DriverDevice.cpp
  DriverLoading.cpp HipDriver.cpp LastMessage.cpp PrintLog.cpp Program.cpp
  Vulkan/Abilities.cpp Vulkan/Adapter.cpp Vulkan/Api.cpp Vulkan/CommandQueue.cpp
  Vulkan/KernelModule.cpp Vulkan/Memory.cpp Vulkan/VulkanDevice.cpp)

add_library(TileRuntime STATIC ${sources})
target_link_libraries(TileRuntime PUBLIC ${CMAKE_DL_LIBS}
  $<BUILD_INTERFACE:Vulkan::Headers>)

add_library(TileLibraryRuntime STATIC ${sources} Library.cpp Vulkan/Attach.cpp)
target_link_libraries(TileLibraryRuntime PRIVATE Vulkan::Headers)
target_compile_options(TileLibraryRuntime PRIVATE
  -O2 -g0 -fno-lto -fno-sanitize=all -fno-rtti -fvisibility=hidden)
