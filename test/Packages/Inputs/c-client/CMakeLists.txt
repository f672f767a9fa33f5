cmake_minimum_required(VERSION 3.25)
project(client LANGUAGES C)

find_package(Tile REQUIRED CONFIG)
add_executable(client ../../../CAPI/capi-client.c)
target_link_libraries(client PRIVATE Tile::CAPI)
