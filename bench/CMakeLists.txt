find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)

add_executable(widen_bench main.cpp datasets.cpp stages.cpp suite.cpp)
target_link_libraries(widen_bench PRIVATE widen::json widen_own widen_light benchmark::benchmark CLI11::CLI11)
set_target_properties(widen_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(WIDEN_BUILD_TESTS)
  add_test(NAME benchmark_results COMMAND widen_bench --once --mb 0.15)
endif()
