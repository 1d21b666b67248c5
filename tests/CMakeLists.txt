find_package(doctest REQUIRED)

set(topics arrow base c calendar cast cluster columns csv evolution feed json judge kernels lanes loader one_pass options plans
           properties reconcile rescue retype schema_step sniff_layout sniff_properties sniff_values statistics stored stores threads types
           values xml)
list(TRANSFORM topics APPEND _test.cpp)
add_executable(widen_tests main.cpp support.cpp ${topics})
target_link_libraries(widen_tests PRIVATE widen::loader widen::c widen_oracles doctest::doctest)
target_compile_definitions(widen_tests PRIVATE WIDEN_STORED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/stored")
set_target_properties(widen_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The examples are small, and the code that they spend their time in is in the harness.
target_compile_options(widen_tests PRIVATE -O0)
add_test(NAME library COMMAND widen_tests)

add_executable(planted_bugs planted/main.cpp)
target_link_libraries(planted_bugs PRIVATE widen::widen widen_flags)
add_test(NAME planted_bugs COMMAND planted_bugs)

add_executable(c_without_memory c_without_memory.cpp)
target_link_libraries(c_without_memory PRIVATE widen::c widen_flags)
target_compile_features(c_without_memory PRIVATE cxx_std_20)
# The linker from conda-forge does not follow a library's run path to the libraries that it needs.
target_link_options(c_without_memory PRIVATE LINKER:--allow-shlib-undefined)
add_test(NAME c_without_memory COMMAND c_without_memory ${PROJECT_SOURCE_DIR}/docs/examples/day2.csv)

# The manual's examples, compiled and run, are the test that users' programs keep working. One is header-only.
foreach(example drift feed sqlite)
  add_executable(example_${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.cpp)
  target_link_libraries(example_${example} PRIVATE widen::compiled widen_flags widen_light)
endforeach()
target_link_libraries(example_sqlite PRIVATE ${SQLite3_LIBRARIES})
add_test(NAME example_drift COMMAND example_drift)
set_tests_properties(example_drift PROPERTIES PASS_REGULAR_EXPRESSION "INT -> DECIMAL.12,2.*_rescued_data.*on request")
add_test(NAME example_feed COMMAND example_feed)
set_tests_properties(example_feed PROPERTIES PASS_REGULAR_EXPRESSION ":1250.50.*:1250.00.*paid: new BOOLEAN.*on request")
add_executable(example_values ${PROJECT_SOURCE_DIR}/docs/examples/values.cpp)
target_link_libraries(example_values PRIVATE widen::json widen_flags)
set_source_files_properties(${PROJECT_SOURCE_DIR}/docs/examples/values.cpp PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
add_test(NAME example_values COMMAND example_values)
set_tests_properties(example_values PROPERTIES PASS_REGULAR_EXPRESSION "12.75 for 2 tags.*_rescued_data.*on request")

if(TARGET widen::arrow)
  add_library(widen_import_probe MODULE import_probe.cpp)
  target_link_libraries(widen_import_probe PRIVATE widen_own widen_light)
  add_executable(example_load ${PROJECT_SOURCE_DIR}/docs/examples/load.cpp)
  target_link_libraries(example_load PRIVATE widen::loader widen::arrow widen_flags)
endif()

if(WIDEN_BUILD_COMMAND)
  if(WIDEN_PYTHON)
    set(Python3_EXECUTABLE ${WIDEN_PYTHON})
  endif()
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_library(widen_faults MODULE faults.cpp)
  target_link_libraries(widen_faults PRIVATE widen_flags ${CMAKE_DL_LIBS})
  # It is called before a sanitizer has started.
  set_source_files_properties(faults.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
  target_compile_features(widen_faults PRIVATE cxx_std_20)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/command command/test_*.py)
  # A class is skipped as a whole where a library is missing, so each is a suite of its own, and CTest names it.
  foreach(script ${scripts})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS command/${script})
    file(STRINGS command/${script} classes REGEX "^class .*Test\\):")
    list(TRANSFORM classes REPLACE "^class ([A-Za-z0-9]+).*" "\\1")
    list(FILTER classes EXCLUDE REGEX "Test$") # Such a class is only a base of others.
    cmake_path(GET script STEM module)
    foreach(class ${classes})
      add_test(NAME ${module}.${class} COMMAND Python3::Interpreter -B run_suite.py ${module}.${class}
               WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/command)
      set(variables WIDEN=$<TARGET_FILE:widen> "WIDEN_SANITIZE=${WIDEN_SANITIZE}")
      if(module STREQUAL "test_import" AND WIDEN_SANITIZE MATCHES "^(a)ddress|^(t)hread")
        # Python itself loads the probe there, so it needs the sanitizer's library. It leaks by design.
        execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}san.so
                        OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
        list(APPEND variables "LD_PRELOAD=${sanitizer} libstdc++.so.6" ASAN_OPTIONS=detect_leaks=0)
      endif()
      set_tests_properties(${module}.${class} PROPERTIES ENVIRONMENT "${variables}" SKIP_RETURN_CODE 77)
      if(module MATCHES "^test_(queues|s3|services|store_faults|stores)$") # These start servers.
        set_tests_properties(${module}.${class} PROPERTIES LABELS slow COST 50)
      endif()
    endforeach()
  endforeach()
  # These spoil each step of a command in turn, and take as long as all the others together.
  set_tests_properties(test_exactly_once.ExactlyOnce test_s3.FailingRequests test_store_faults.FaultsInS3
                       test_store_faults.FaultsInAzure test_store_faults.FaultsInGcs test_deleting.KilledCleaning
                       test_deleting.FailedDrops PROPERTIES LABELS "sweep;slow" COST 100)
  set_tests_properties(test_blocks.Blocks PROPERTIES LABELS memory)
endif()
