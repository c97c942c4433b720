# A game outside the tree, as the packaging tests build it.
cmake_minimum_required(VERSION 3.25)
project(game CXX)

if(THRONG_URL)
  include(FetchContent)
  FetchContent_Declare(throng GIT_REPOSITORY ${THRONG_URL} GIT_TAG main)
  FetchContent_MakeAvailable(throng)
else()
  find_package(throng 0.1 REQUIRED)
endif()

# Engines often load a game's code as a plug-in.
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE throng::client)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE plugin)
