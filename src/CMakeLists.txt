# What this project's own programs are built with. Users of the library get none of it.
add_library(widen_flags INTERFACE)
target_compile_options(widen_flags INTERFACE -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${WIDEN_WERROR}>:-Werror>)
# simdjson would otherwise lay out its parser one way in optimised objects and another way in the tests' own.
target_compile_definitions(widen_flags INTERFACE SIMDJSON_DEVELOPMENT_CHECKS=0)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # When it optimises, GCC 12 warns falsely inside its own std::string and AVX-512 headers.
  target_compile_options(widen_flags INTERFACE -Wno-restrict -Wno-uninitialized -Wno-maybe-uninitialized)
endif()
if(WIDEN_SANITIZE)
  target_compile_options(widen_flags INTERFACE -fsanitize=${WIDEN_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                         -DWIDEN_ASSERTIONS)
  target_link_options(widen_flags INTERFACE -fsanitize=${WIDEN_SANITIZE})
  if(WIDEN_SANITIZE MATCHES undefined AND NOT WIDEN_BUILD_FUZZERS)
    # UBSan's messages would be 60 MB of data, which each of the tests' many runs must relocate. It traps instead, and
    # ASan prints the place if ASAN_OPTIONS has handle_sigill=1.
    target_compile_options(widen_flags INTERFACE -fsanitize-undefined-trap-on-error)
  endif()
  # GCC's own manual says that the sanitizers make this warning go wrong.
  target_compile_options(widen_flags INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()
if(WIDEN_BUILD_FUZZERS)
  # Tracing each comparison of the scalar kernels would take most of the time. The dictionaries stand in for it.
  target_compile_options(widen_flags INTERFACE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  target_link_options(widen_flags INTERFACE -fsanitize=fuzzer-no-link)
endif()

# Only the engine is always optimised fully. Under the sanitizers the rest would take minutes more, and its tests are small.
add_library(widen_light INTERFACE)
if(WIDEN_SANITIZE AND NOT WIDEN_BUILD_FUZZERS)
  target_compile_options(widen_light INTERFACE -O0)
elseif(WIDEN_QUICK_BUILD)
  target_compile_options(widen_light INTERFACE -O1)
endif()

get_property(widen_libraries GLOBAL PROPERTY widen_libraries)
foreach(library ${widen_libraries})
  target_link_libraries(${library} PRIVATE widen_flags $<$<NOT:$<STREQUAL:${library},widen_compiled>>:widen_light>)
  target_compile_options(${library} PRIVATE -ffunction-sections -fdata-sections)
endforeach()

# This project's own programs share the compiled engine, and may use the private headers.
add_library(widen_own INTERFACE)
target_link_libraries(widen_own INTERFACE widen::compiled widen_flags)
target_include_directories(widen_own INTERFACE .)

if(WIDEN_BUILD_C_LIBRARY)
  set_target_properties(widen_c PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()

if(WIDEN_BUILD_COMMAND)
  find_package(CLI11 REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS command/*.cpp)
  add_executable(widen ${sources} plugins/modules.cpp)
  target_link_libraries(widen PRIVATE widen::loader widen_own widen_light CLI11::CLI11 ${CMAKE_DL_LIBS})
  target_link_options(widen PRIVATE LINKER:--gc-sections)
  set_target_properties(widen PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  # CLI11 is slow to compile, and only this file has it.
  set_source_files_properties(command/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# The command and the Python package open these at their first use.
set(widen_modules "")
foreach(library archive arrow avro cloud duckdb)
  if(TARGET widen::${library} AND (WIDEN_BUILD_COMMAND OR WIDEN_BUILD_PYTHON))
    add_library(widen-${library} MODULE plugins/${library}/module.cpp)
    target_link_libraries(widen-${library} PRIVATE widen::${library} widen_own)
    # A module takes only the parts of the engine that it calls, and shows the command none of them.
    # Each library that it needs for nothing would be searched for every symbol of the others when it is opened.
    target_link_options(widen-${library} PRIVATE LINKER:--gc-sections,--exclude-libs,ALL,--as-needed)
    set_target_properties(widen-${library} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    list(APPEND widen_modules widen-${library})
  endif()
endforeach()
if(TARGET widen-arrow)
  add_library(widen_certificates OBJECT plugins/arrow/certificates.cpp)
  target_link_libraries(widen_certificates PUBLIC widen::arrow widen_own ${CMAKE_DL_LIBS})
  set_target_properties(widen_certificates PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  find_package(CURL 7.84 QUIET)
  if(CURL_FOUND AND NOT widen_pyarrow_libraries)
    target_link_libraries(widen_certificates PUBLIC CURL::libcurl)
    target_compile_definitions(widen_certificates PRIVATE WIDEN_SHARES_CURL)
  endif()
  foreach(module widen-arrow widen-cloud)
    if(TARGET ${module})
      target_link_libraries(${module} PRIVATE widen_certificates)
    endif()
  endforeach()
endif()
if(WIDEN_BUILD_COMMAND AND widen_modules)
  add_dependencies(widen ${widen_modules})
endif()

if(WIDEN_BUILD_PYTHON)
  add_subdirectory(python)
endif()
