find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)

add_executable(widen_bench main.cpp datasets.cpp ../src/plugins/modules.cpp)
target_link_libraries(widen_bench PRIVATE widen::loader widen_own widen_light benchmark::benchmark CLI11::CLI11 ${CMAKE_DL_LIBS})
set_target_properties(widen_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Arrow is slow to load, so the benchmark opens the command's module, and only for the stages that need it.
if(TARGET widen-arrow)
  add_dependencies(widen_bench widen-arrow)
  target_compile_definitions(widen_bench PRIVATE WIDEN_BENCH_HAS_ARROW)
endif()
if(WIDEN_BUILD_TESTS)
  add_test(NAME benchmark_results COMMAND widen_bench --once --mb 0.15)
endif()
