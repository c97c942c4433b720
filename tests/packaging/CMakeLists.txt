# An instrumented library cannot be linked by an ordinary game.
if(THRONG_SANITIZE OR NOT THRONG_INSTALL)
  return()
endif()

foreach(case Installed FetchContent Packages)
  throng_python_test(packaging.${case} packaging_test.py ${PROJECT_BINARY_DIR} ${case})
endforeach()
