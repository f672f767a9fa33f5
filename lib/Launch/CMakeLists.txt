# Calling entries on arrays. A prebuilt library needs only this and the runtime,
# so it must not depend on LLVM.
add_library(TileLaunch STATIC Arguments.cpp DeviceRunnable.cpp LibraryRunnable.cpp
  Places.cpp Runnable.cpp Scalars.cpp Staging.cpp Strides.cpp)
target_link_libraries(TileLaunch PUBLIC TileRuntime)
