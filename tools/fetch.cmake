# Downloads those libraries of the core that find_package has not found. Each is pinned to the commit of a release.
# FETCHCONTENT_SOURCE_DIR_XSIMD, _FAST_FLOAT and _SIMDJSON name local checkouts to take instead.
include(FetchContent)

# Only the files are taken. The libraries' own CMake would add targets, options and install rules to the user's project.
function(widen_fetch name repository commit headers)
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${commit} GIT_SUBMODULES "" SOURCE_SUBDIR no-cmake)
  FetchContent_MakeAvailable(${name})
  if(NOT IS_DIRECTORY ${${name}_SOURCE_DIR}/${headers})
    message(FATAL_ERROR "${${name}_SOURCE_DIR} is no checkout of ${name}: it has no folder ${headers}.")
  endif()
  set(widen_copy_of_${name} ${${name}_SOURCE_DIR}/${headers} PARENT_SCOPE)
endfunction()

# Under AUTO a project that builds without simdjson does not begin to download it.
if(NOT WIDEN_FETCH_DEPENDENCIES OR (WIDEN_FETCH_DEPENDENCIES STREQUAL "AUTO" AND TARGET xsimd AND TARGET FastFloat::fast_float
                                    AND WIDEN_WITH_JSON STREQUAL "AUTO"))
  return()
endif()
if(NOT TARGET xsimd)
  widen_fetch(xsimd https://github.com/xtensor-stack/xsimd.git 80c23624ce008d937da7e845e528e82ce0cbf4e0 include) # 14.2.0
endif()
if(NOT TARGET FastFloat::fast_float)
  widen_fetch(fast_float https://github.com/fastfloat/fast_float.git 88b1e5321c6918cbe091afd76728296290668403 include) # v8.1.0
endif()
if(WIDEN_WITH_JSON AND NOT TARGET simdjson::simdjson)
  widen_fetch(simdjson https://github.com/simdjson/simdjson.git cdeb069ad1e8cb2fb479cbb22695cb666cea99ac singleheader) # v4.6.7
endif()
