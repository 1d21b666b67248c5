# The tests use these too, so they are there with or without the fuzzers.
find_package(EXPAT REQUIRED)
add_library(widen_oracles STATIC oracles/cast_oracle.cpp oracles/csv_oracle.cpp oracles/json_oracle.cpp
            oracles/retype_oracle.cpp oracles/sniff_oracle.cpp oracles/xml_oracle.cpp)
target_include_directories(widen_oracles PUBLIC .)
target_link_libraries(widen_oracles PUBLIC widen_own PRIVATE EXPAT::EXPAT)

if(WIDEN_BUILD_FUZZERS)
  add_custom_target(fuzzers)
  foreach(source targets/csv targets/json targets/xml targets/classifier targets/schema targets/profile targets/pipeline
                 targets/cast targets/sniff targets/sql targets/delta_log targets/avro example/logfmt)
    cmake_path(GET source FILENAME name)
    add_executable(fuzz_${name} ${source}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE widen_oracles)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  endforeach()
endif()
