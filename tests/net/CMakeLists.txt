find_package(OpenSSL REQUIRED)
throng_folder_tests(throng_net OpenSSL::SSL)
