find_package(ZLIB REQUIRED)
throng_folder_tests(throng_level ZLIB::ZLIB)
