include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(root ${PROJECT_SOURCE_DIR})
set(data ${CMAKE_INSTALL_DATADIR}/throng)
set(cmake_files ${CMAKE_INSTALL_LIBDIR}/cmake/throng)

# The client library, for find_package(throng).
install(TARGETS throng_client throng_proto throng_geometry EXPORT throng
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${root}/client_example/include/ TYPE INCLUDE)
install(EXPORT throng NAMESPACE throng:: FILE throng-targets.cmake DESTINATION ${cmake_files})
write_basic_package_version_file(throng-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES throng-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/throng-config-version.cmake
        DESTINATION ${cmake_files})
install(DIRECTORY ${root}/proto/throng DESTINATION ${data}/proto)

if(NOT THRONG_SERVER)
  return()
endif()

install(TARGETS throng-server throng-client)
install(DIRECTORY ${root}/server/worlds DESTINATION ${data})
install(DIRECTORY ${root}/docs TYPE DOC)
install(FILES ${root}/README.md TYPE DOC)
configure_file(install_late.cmake.in install_late.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_late.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Throng maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Dedicated server for top-down multiplayer games with hordes")
set(CPACK_PACKAGE_DESCRIPTION
    "The server, a terminal client and load tester, sample worlds, a page to play\n"
    "in a browser, the protocol's schema and a C++ client library.")
string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_SYSTEM_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libprotobuf-dev, libssl-dev") # To link the client library.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst
                                       ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
