# What a build by pip settles before it looks for the libraries.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})

# pip has installed pyarrow for the build. One from conda has no Arrow of its own.
execute_process(COMMAND ${Python_EXECUTABLE} -c "import pyarrow; print(pyarrow.__path__[0], end='')" OUTPUT_VARIABLE folder ERROR_QUIET)
if(EXISTS ${folder}/include/parquet)
  set(WIDEN_PYARROW ${folder})
endif()

set(missing "")
foreach(package xsimd FastFloat simdjson zstd absl)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()
find_library(WIDEN_ISAL isal)
if(NOT WIDEN_ISAL)
  list(APPEND missing ISA-L)
endif()
if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "These C++ libraries are missing, and PyPI does not have them: ${missing}. On Debian run:\n"
                      "  sudo apt-get install libsimdjson-dev libxsimd-dev libfast-float-dev libisal-dev libzstd-dev libabsl-dev"
                      " libsqlite3-dev libcli11-dev libarchive-dev libavro-dev libsnappy-dev")
endif()

find_package(CLI11 QUIET)
find_package(SQLite3 QUIET)
if(CLI11_FOUND AND SQLite3_FOUND)
  set(WIDEN_BUILD_COMMAND ON)
endif()
