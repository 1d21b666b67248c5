# widen::compiled, for the source tree and for an installed widen alike. It is compiled by the project that links it, with
# that project's compiler and flags, and not at all if none does.
if(NOT TARGET widen_compiled)
  add_library(widen_compiled STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/compiled.cpp)
  add_library(widen::compiled ALIAS widen_compiled)
  target_compile_definitions(widen_compiled PUBLIC WIDEN_COMPILED)
  set_target_properties(widen_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  if(TARGET widen::json AND TARGET simdjson::simdjson)
    target_link_libraries(widen_compiled PUBLIC widen::json)
  else()
    target_link_libraries(widen_compiled PUBLIC widen::widen)
    target_compile_definitions(widen_compiled PRIVATE WIDEN_WITHOUT_JSON)
  endif()
endif()
