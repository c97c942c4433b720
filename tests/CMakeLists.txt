find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, and optimising GoogleTest's macros doubles the build.
if(NOT MSVC)
  set(quick_to_build -O0)
endif()

# Makes the program <folder>_tests of the calling folder's sources. The arguments are what it links.
function(throng_folder_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${folder}_tests ${sources})
  set_target_properties(${folder}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                                   ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${folder}_tests PRIVATE ${quick_to_build})
  target_include_directories(${folder}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${folder}_tests PRIVATE GTest::gmock GTest::gtest_main ${ARGN})
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 240)
endfunction()

# Debian's own Python comes first, since that is the one for which it installs protobuf. So does
# its protoc, as a newer one writes code which that protobuf cannot load.
find_program(THRONG_PYTHON python3 HINTS /usr/bin NO_CMAKE_PATH)
find_program(THRONG_PYTHON_PROTOC protoc HINTS /usr/bin NO_CMAKE_PATH REQUIRED)

# Adds a test that runs a Python script of the calling folder, with any further arguments.
function(throng_python_test name script)
  add_test(NAME ${name} COMMAND ${THRONG_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set(modules ${PROJECT_SOURCE_DIR}/tests:${PROJECT_SOURCE_DIR}/client_example)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT PYTHONPATH=${modules})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
