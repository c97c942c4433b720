throng_folder_library(PUBLIC throng_ai PRIVATE hwy::hwy)
