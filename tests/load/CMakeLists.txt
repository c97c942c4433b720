# A moment of each scenario, small and with no limit on time, so that they are known to run.
if(NOT THRONG_SANITIZE)
  set(small --bin $<TARGET_FILE_DIR:throng-server> --seconds 4 --enemies 200 --clients 4 --rooms 2
            --max-latency-ms 1e9 --max-late-percent 1e9)
  throng_python_test(load.field scenario.py field ${small})
  throng_python_test(load.rooms scenario.py rooms ${small})
  throng_python_test(load.thin_link thin_link.py $<TARGET_FILE:throng-server>
                     ${THRONG_PYTHON_PROTOC} 1)
  throng_python_test(load.level_start level_start.py $<TARGET_FILE:throng-server> 64)
endif()
