find_package(CLI11 CONFIG REQUIRED)

add_executable(throng-bench EXCLUDE_FROM_ALL main.cpp picture.cpp tables.cpp trial.cpp)
target_link_libraries(throng-bench PRIVATE throng_scenes CLI11::CLI11)

# Only the benchmark needs the peers, so without them it runs Throng alone.
find_library(DETOUR_CROWD DetourCrowd)
find_library(DETOUR Detour)
find_library(BOX2D box2d)
find_library(CHIPMUNK chipmunk)
if(DETOUR_CROWD AND DETOUR AND BOX2D AND CHIPMUNK)
  target_sources(throng-bench PRIVATE detour_peer.cpp physics_peers.cpp)
  target_compile_definitions(throng-bench PRIVATE THRONG_WITH_PEERS)
  target_link_libraries(throng-bench PRIVATE ${DETOUR_CROWD} ${DETOUR} ${BOX2D} ${CHIPMUNK})
endif()
