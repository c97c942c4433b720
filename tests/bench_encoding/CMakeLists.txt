add_executable(throng-bench-encoding main.cpp)
target_link_libraries(throng-bench-encoding PRIVATE throng_replication)
