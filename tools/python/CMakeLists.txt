find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS module.cpp)
target_link_libraries(_core PRIVATE widen::files widen_own)
# The wheel uses the libraries of the environment that it was built in.
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core DESTINATION widen COMPONENT python)
