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
  target_compile_options(widen_flags INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                         -DWIDEN_ASSERTIONS)
  target_link_options(widen_flags INTERFACE -fsanitize=address,undefined)
endif()
if(WIDEN_BUILD_FUZZERS)
  # Tracing each comparison of the scalar kernels would take most of the time. The dictionaries stand in for it.
  target_compile_options(widen_flags INTERFACE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  target_link_options(widen_flags INTERFACE -fsanitize=fuzzer-no-link)
endif()

# They all share one compiled engine.
target_link_libraries(widen_compiled PRIVATE widen_flags)
target_compile_options(widen_compiled PRIVATE -ffunction-sections -fdata-sections)
add_library(widen_own INTERFACE)
target_link_libraries(widen_own INTERFACE widen::compiled widen_flags)
target_include_directories(widen_own INTERFACE . command)

if(WIDEN_BUILD_COMMAND)
  find_package(CLI11 REQUIRED)
  find_package(SQLite3 REQUIRED)
  set(parts check_commands command_line files load_commands main modules output read_commands report report_json request
            sql_command table_commands text_table)
  list(TRANSFORM parts REPLACE ".+" "command/\\0.cpp")
  add_executable(widen ${parts})
  target_link_libraries(widen PRIVATE widen::loader widen_own CLI11::CLI11 ${CMAKE_DL_LIBS})
  # These use the readers, which take most of the time to compile.
  set_source_files_properties(command/check_commands.cpp command/load_commands.cpp command/read_commands.cpp
                              command/sql_command.cpp command/table_commands.cpp PROPERTIES UNITY_GROUP readers)
  set_source_files_properties(command/command_line.cpp command/files.cpp command/main.cpp command/modules.cpp
                              command/output.cpp command/report.cpp command/report_json.cpp command/request.cpp
                              command/text_table.cpp PROPERTIES UNITY_GROUP others)
  # Optimising it under the sanitizers would take minutes, and its tests are small.
  target_compile_options(widen PRIVATE $<$<BOOL:${WIDEN_QUICK_BUILD}>:-O1> $<$<BOOL:${WIDEN_SANITIZE}>:-O0>)
  set_target_properties(widen PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_target_properties(widen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

# The command and the Python package open these at their first use.
set(widen_modules "")
foreach(library archive arrow avro cloud duckdb)
  if(TARGET widen::${library} AND (WIDEN_BUILD_COMMAND OR WIDEN_BUILD_PYTHON))
    add_library(widen-${library} MODULE command/${library}_module.cpp)
    target_link_libraries(widen-${library} PRIVATE widen::${library} widen_own)
    # A module takes only the parts of the engine that it calls, and shows the command none of them.
    target_link_options(widen-${library} PRIVATE LINKER:--gc-sections,--exclude-libs,ALL)
    set_target_properties(widen-${library} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                          LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    list(APPEND widen_modules widen-${library})
  endif()
endforeach()
if(TARGET widen-arrow)
  add_library(widen_certificates OBJECT command/certificates.cpp)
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
