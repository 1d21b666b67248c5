# What `cmake --install` and CPack give: the headers, the libraries' sources, the CMake and pkg-config files, and the
# command.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(widen-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_file(tools/widen-config.cmake.in widen-config.cmake @ONLY)
configure_file(tools/widen.pc.in widen.pc @ONLY)
get_property(widen_header_targets DIRECTORY PROPERTY widen_header_targets)
install(DIRECTORY include/ DESTINATION include)
install(TARGETS ${widen_header_targets} EXPORT widen-targets)
install(EXPORT widen-targets NAMESPACE widen:: DESTINATION share/cmake/widen)
install(FILES ${PROJECT_BINARY_DIR}/widen-config.cmake ${PROJECT_BINARY_DIR}/widen-config-version.cmake
        DESTINATION share/cmake/widen)
install(DIRECTORY src/ DESTINATION share/widen/src PATTERN command EXCLUDE PATTERN python EXCLUDE PATTERN CMakeLists.txt EXCLUDE
        PATTERN module*pp EXCLUDE PATTERN certificates.cpp EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/widen.pc DESTINATION share/pkgconfig)

if(WIDEN_BUILD_COMMAND AND NOT WIDEN_BUILD_PYTHON)
  get_target_property(widen_programs widen MANUALLY_ADDED_DEPENDENCIES)
  list(FILTER widen_programs INCLUDE REGEX "^widen-")
  list(APPEND widen_programs widen)
  # One path for the build and the install: CMake would pad a shorter one with entries that mean the working folder.
  set_target_properties(${widen_programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/widen;$ORIGIN" BUILD_WITH_INSTALL_RPATH ON
                        INSTALL_RPATH_USE_LINK_PATH ON)
  if(widen_pyarrow_libraries)
    # CMake adds no folder by itself that lies inside the checkout.
    set_property(TARGET widen-arrow APPEND PROPERTY INSTALL_RPATH ${WIDEN_PYARROW})
  endif()
  if(TARGET widen-avro)
    # libavro stays the system's, so what it needs is looked for there before the build's environment.
    get_filename_component(avro_folder ${WIDEN_AVRO} DIRECTORY)
    set_property(TARGET widen-avro APPEND PROPERTY INSTALL_RPATH ${avro_folder})
  endif()
  install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
  install(TARGETS ${widen_programs} RUNTIME_DEPENDENCY_SET widen_needs LIBRARY DESTINATION lib/widen)
  # The libraries that are not the system's go along, so that the command outlives the build's environment.
  install(RUNTIME_DEPENDENCY_SET widen_needs DESTINATION lib/widen
          PRE_EXCLUDE_REGEXES "^(ld-linux|libavro|lib(c|m|dl|rt|pthread|resolv)\\.so)"
          POST_EXCLUDE_REGEXES "^(/usr)?/lib")
endif()

set(CPACK_GENERATOR TGZ)
include(CPack)
