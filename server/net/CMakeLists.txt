find_package(OpenSSL REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
find_path(HTTP_PARSER_INCLUDE_DIR http_parser.h REQUIRED)
find_library(HTTP_PARSER_LIBRARY http_parser REQUIRED)
find_path(WSLAY_INCLUDE_DIR wslay/wslay.h REQUIRED)
find_library(WSLAY_LIBRARY wslay REQUIRED)

throng_folder_library(PUBLIC throng_proto
                      PRIVATE OpenSSL::SSL spdlog::spdlog Threads::Threads
                              ${HTTP_PARSER_LIBRARY} ${WSLAY_LIBRARY})
target_include_directories(throng_net SYSTEM PRIVATE ${ASIO_INCLUDE_DIR}
                           ${HTTP_PARSER_INCLUDE_DIR} ${WSLAY_INCLUDE_DIR})
