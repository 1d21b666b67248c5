# What `cmake --install` and CPack give: the headers, the libraries' sources, the CMake and pkg-config files, the C
# library and the command.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/widen)
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/ DESTINATION ${CMAKE_INSTALL_DATADIR}/widen/src PATTERN command EXCLUDE PATTERN python EXCLUDE
        PATTERN CMakeLists.txt EXCLUDE PATTERN module*pp EXCLUDE PATTERN certificates.cpp EXCLUDE)

install(PROGRAMS bench/regress.py DESTINATION ${CMAKE_INSTALL_DATADIR}/widen/bench)
install(FILES bench/programs.py bench/revisions.py DESTINATION ${CMAKE_INSTALL_DATADIR}/widen/bench)

# What was downloaded goes along with its notices, since the user's machine will not have it either.
set(widen_copies "")
set(copy_flags "")
foreach(name xsimd fast_float simdjson)
  if(widen_copy_of_${name})
    list(APPEND widen_copies ${name})
    string(APPEND copy_flags " -isystem \${includedir}/widen/dependencies/${name}")
    file(GLOB files ${widen_copy_of_${name}}/../LICENSE* ${widen_copy_of_${name}}/simdjson.*)
    install(FILES ${files} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/widen/dependencies/${name})
    if(NOT name STREQUAL "simdjson")
      install(DIRECTORY ${widen_copy_of_${name}}/${name} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/widen/dependencies/${name})
    endif()
  endif()
endforeach()

write_basic_package_version_file(widen-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_package_config_file(tools/widen-config.cmake.in widen-config.cmake INSTALL_DESTINATION ${package_folder}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DATADIR
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
install(FILES ${PROJECT_BINARY_DIR}/widen-config.cmake ${PROJECT_BINARY_DIR}/widen-config-version.cmake
        DESTINATION ${package_folder})

# The folders are spelled from the file's own, so that the package can move.
function(widen_pkg_config pc_name pc_purpose pc_requires pc_flags pc_libs)
  foreach(folder includedir libdir)
    string(TOUPPER ${folder} key)
    file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_${key}})
    set(pc_${folder} "\${pcfiledir}/${way}")
    if(IS_ABSOLUTE ${CMAKE_INSTALL_${key}})
      set(pc_${folder} ${CMAKE_INSTALL_${key}})
    endif()
  endforeach()
  configure_file(tools/widen.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
endfunction()

if(NOT widen_copy_of_fast_float)
  # fast_float has no file for pkg-config, so its folder is named unless the compiler looks there anyway.
  get_target_property(folders FastFloat::fast_float INTERFACE_INCLUDE_DIRECTORIES)
  string(GENEX_STRIP "${folders}" folders)
  foreach(folder ${folders})
    if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
      string(APPEND copy_flags " -isystem ${folder}")
    endif()
  endforeach()
endif()
set(requires xsimd)
list(REMOVE_ITEM requires "" ${widen_copies})
widen_pkg_config(widen "for C++20" "${requires}" "${copy_flags}" "")
if(TARGET widen::json AND NOT widen_copy_of_simdjson)
  widen_pkg_config(widen-json "for C++20 and with JSON" "widen simdjson" "" "")
endif()

set(widen_programs "")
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
  install(TARGETS ${widen_programs} RUNTIME_DEPENDENCY_SET widen_needs LIBRARY DESTINATION lib/widen)
endif()

if(WIDEN_BUILD_C_LIBRARY)
  list(APPEND widen_programs widen_c)
  file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX}/lib/widen)
  set_target_properties(widen_c PROPERTIES INSTALL_RPATH $ORIGIN/${way} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS widen_c EXPORT widen-c RUNTIME_DEPENDENCY_SET widen_needs INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT widen-c NAMESPACE widen:: DESTINATION ${package_folder})
  widen_pkg_config(widen-c "for C" "" "" "-L\${libdir} -lwiden")
endif()

if(widen_programs)
  install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
  # The libraries that are not the system's go along, so that the programs outlive the build's environment.
  install(RUNTIME_DEPENDENCY_SET widen_needs DESTINATION lib/widen
          PRE_EXCLUDE_REGEXES "^(ld-linux|libavro|lib(c|m|dl|rt|pthread|resolv)\\.so)"
          POST_EXCLUDE_REGEXES "^(/usr)?/lib")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  include(CPack)
endif()
