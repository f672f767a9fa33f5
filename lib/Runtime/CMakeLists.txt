# These end up inside users' libraries, so they must not depend on LLVM, nor on
# the runtime of a sanitizer that this build may use.
set(sources Call.cpp CudaDriver.cpp Driver.cpp DriverDevice.cpp DriverLoading.cpp
  HipDriver.cpp PrintLog.cpp Program.cpp)

add_library(TileRuntime STATIC ${sources})
target_link_libraries(TileRuntime PUBLIC ${CMAKE_DL_LIBS})

add_library(TileLibraryRuntime STATIC ${sources} Library.cpp)
target_compile_options(TileLibraryRuntime PRIVATE
  -O2 -g0 -fno-lto -fno-sanitize=all -fno-rtti -fvisibility=hidden)
