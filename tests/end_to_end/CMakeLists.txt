# The schema for the example director.
set(schema ${PROJECT_SOURCE_DIR}/proto/throng/v1)
add_custom_command(
  OUTPUT throng_pb2.py
  COMMAND ${THRONG_PYTHON_PROTOC} -I${schema} --python_out=${CMAKE_CURRENT_BINARY_DIR} throng.proto
  DEPENDS ${schema}/throng.proto)

find_package(nlohmann_json REQUIRED)
throng_folder_tests(throng_proto nlohmann_json::nlohmann_json)
add_dependencies(end_to_end_tests throng-server)
target_sources(end_to_end_tests PRIVATE throng_pb2.py)
target_compile_definitions(
  end_to_end_tests
  PRIVATE THRONG_SERVER_PROGRAM="$<TARGET_FILE:throng-server>"
          THRONG_YARD_WORLD="${CMAKE_CURRENT_SOURCE_DIR}/yard.toml"
          THRONG_EXAMPLE_DIRECTOR="${PROJECT_SOURCE_DIR}/client_example/director/director.py"
          THRONG_PYTHON="${THRONG_PYTHON}"
          THRONG_PYTHON_SCHEMA="${CMAKE_CURRENT_BINARY_DIR}")
