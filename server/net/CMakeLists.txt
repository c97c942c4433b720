find_package(OpenSSL REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
find_path(HTTP_PARSER_INCLUDE_DIR http_parser.h REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
find_path(WSLAY_INCLUDE_DIR wslay/wslay.h REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)

add_library(throng_asio INTERFACE)
target_include_directories(throng_asio SYSTEM INTERFACE ${ASIO_INCLUDE_DIR})
target_link_libraries(throng_asio INTERFACE Threads::Threads)

add_library(throng_http_parser INTERFACE)
target_include_directories(throng_http_parser SYSTEM INTERFACE ${HTTP_PARSER_INCLUDE_DIR})
target_link_libraries(throng_http_parser INTERFACE ${HTTP_PARSER_LIBRARY})

throng_folder_library(PUBLIC throng_proto
                      PRIVATE throng_asio throng_http_parser OpenSSL::SSL spdlog::spdlog
                              ${WSLAY_LIBRARY})
target_include_directories(throng_net SYSTEM PRIVATE ${WSLAY_INCLUDE_DIR})

# This check opens a pipe, so it gives false reports in the test that runs out of descriptors.
if(THRONG_SANITIZE MATCHES "undefined")
  target_compile_options(throng_net PRIVATE -fno-sanitize=vptr)
endif()
