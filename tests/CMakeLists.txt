find_package(doctest REQUIRED)

set(topics arrow base calendar cast cluster columns csv evolution json kernels lanes loader options plans properties reconcile rescue
           retype schema_step sniff_layout sniff_properties sniff_values stored stores threads types values xml)
list(TRANSFORM topics APPEND _test.cpp)
add_executable(widen_tests main.cpp support.cpp ${topics})
target_link_libraries(widen_tests PRIVATE widen::loader widen_oracles doctest::doctest)
target_compile_definitions(widen_tests PRIVATE WIDEN_STORED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/stored")
# These use the readers, which take most of the time to compile.
set_source_files_properties(cluster_test.cpp loader_test.cpp stores_test.cpp threads_test.cpp PROPERTIES UNITY_GROUP readers)
set_target_properties(widen_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
# The examples are small, and the code that they spend their time in is in the harness.
target_compile_options(widen_tests PRIVATE -O0)
add_test(NAME library COMMAND widen_tests)

add_executable(example_values ${PROJECT_SOURCE_DIR}/docs/examples/values.cpp)
target_link_libraries(example_values PRIVATE widen_own)
add_test(NAME example_values COMMAND example_values)
set_tests_properties(example_values PROPERTIES PASS_REGULAR_EXPRESSION "12.75 for 2 tags.*_rescued_data.*on request")

if(TARGET widen::arrow)
  add_library(widen_import_probe MODULE import_probe.cpp)
  target_link_libraries(widen_import_probe PRIVATE widen_own)
  add_executable(example_load ${PROJECT_SOURCE_DIR}/docs/examples/load.cpp)
  # Header-only, so that the adapters and JSON are run that way too.
  target_link_libraries(example_load PRIVATE widen::loader widen::arrow widen_flags)
  target_compile_options(example_load PRIVATE -O0)
endif()

if(WIDEN_BUILD_COMMAND)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  add_library(widen_faults MODULE faults.cpp)
  target_link_libraries(widen_faults PRIVATE widen_flags ${CMAKE_DL_LIBS})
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
      set_tests_properties(${module}.${class} PROPERTIES ENVIRONMENT WIDEN=$<TARGET_FILE:widen> SKIP_RETURN_CODE 77)
    endforeach()
  endforeach()
  # These spoil each step of a command in turn, and take as long as all the others together.
  set_tests_properties(test_exactly_once.ExactlyOnce test_s3.FailingRequests test_store_faults.FaultsInS3
                       test_store_faults.FaultsInAzure test_store_faults.FaultsInGcs test_deleting.KilledCleaning
                       PROPERTIES LABELS sweep COST 100)
endif()
