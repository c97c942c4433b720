include(CMakeFindDependencyMacro)
find_dependency(OpenSSL)
find_dependency(Threads)
# Protobuf 22 and later is only found whole in config mode; Debian 12's has no config file.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_dependency(Protobuf)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/throng-targets.cmake)
