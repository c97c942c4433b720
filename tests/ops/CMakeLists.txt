find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
throng_folder_tests(throng_ops nlohmann_json::nlohmann_json spdlog::spdlog)
