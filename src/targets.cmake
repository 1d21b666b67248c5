# The functions with which libraries.cmake makes widen's targets.

# widen_can_have(PART NEEDS [TARGET_OR_VARIABLE...]) sets widen_has to whether the switch of widen::PART allows it, and all
# the others are there. NEEDS names those in words. A part that is demanded and cannot be had stops the configuration.
function(widen_can_have part needs)
  string(TOUPPER WIDEN_WITH_${part} switch)
  set(cause "")
  foreach(item ${ARGN})
    if(NOT cause AND NOT TARGET ${item} AND NOT ${item})
      get_property(deeper GLOBAL PROPERTY why_no_${item})
      set(cause "it needs ${needs}")
      if(deeper)
        set(cause "it needs ${item}, which is missing since ${deeper}")
      endif()
    endif()
  endforeach()
  if(NOT ${switch})
    set(cause "${switch} is OFF")
  elseif(cause AND NOT ${switch} STREQUAL "AUTO")
    message(FATAL_ERROR "${switch} is ON, but widen::${part} is missing since ${cause}. Install that, or name its prefix in "
                        "CMAKE_PREFIX_PATH.")
  endif()
  if(cause AND part IN_LIST widen_parts_of_programs)
    message(FATAL_ERROR "widen's own programs need widen::${part}, which is missing since ${cause}. For the library alone, give "
                        "-DWIDEN_BUILD_COMMAND=OFF -DWIDEN_BUILD_TESTS=OFF -DWIDEN_BUILD_BENCHMARKS=OFF -DWIDEN_BUILD_C_LIBRARY=OFF.")
  endif()
  set_property(GLOBAL PROPERTY why_no_widen::${part} "${cause}")
  string(COMPARE EQUAL "${cause}" "" has)
  set(widen_has ${has} PARENT_SCOPE)
endfunction()

# Gives widen_NAME its public name. For another project that is an imported target, which the project's own exported
# targets may link. In widen's own build it is an alias, so that the headers' warnings are seen.
function(widen_publish name)
  if(widen_parts_of_programs)
    add_library(widen::${name} ALIAS widen_${name})
  else()
    add_library(widen::${name} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(widen::${name} INTERFACE widen_${name})
  endif()
endfunction()

function(widen_headers name)
  add_library(widen_${name} INTERFACE)
  target_link_libraries(widen_${name} INTERFACE ${ARGN})
  widen_publish(${name})
endfunction()

# widen_library(NAME FOLDERS folder... LINKS library...) makes widen::NAME of the source files in these folders.
function(widen_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given SHARED "" "FOLDERS;LINKS;EXCEPT")
  list(TRANSFORM given_FOLDERS REPLACE ".+" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/\\0/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${given_FOLDERS})
  foreach(file module certificates ${given_EXCEPT})
    list(FILTER sources EXCLUDE REGEX "/${file}\\.cpp$")
  endforeach()
  if(given_SHARED)
    add_library(widen_${name} SHARED EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(widen_${name} PRIVATE ${given_LINKS})
  else()
    add_library(widen_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(widen_${name} PUBLIC ${given_LINKS})
  endif()
  target_include_directories(widen_${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  # A small file takes longer over its headers than over its own code, so several are compiled as one.
  set_target_properties(widen_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 14 POSITION_INDEPENDENT_CODE ON
                        VISIBILITY_INLINES_HIDDEN ON)
  set_property(GLOBAL APPEND PROPERTY widen_libraries widen_${name})
  widen_publish(${name})
endfunction()
