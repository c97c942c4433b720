throng_folder_library(PUBLIC throng_navigation PRIVATE hwy::hwy)
