find_package(nlohmann_json REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog REQUIRED)

throng_folder_library(PUBLIC throng_net
                      PRIVATE throng_asio throng_http_parser nlohmann_json::nlohmann_json
                              prometheus-cpp::core spdlog::spdlog)
