// The extension module, with its values and its errors. The package gives it its signatures, and _core.pyi its types.
#include <dlfcn.h>

#include "call.hpp"
#include "plugins/modules.hpp"
#include "stream.hpp"
#include "widen/profile.hpp"
#include "widen/rows.hpp"
#include "widen/schema_json.hpp"

namespace widen::tools {

std::filesystem::path program_file() {
  Dl_info facts{};
  return ::dladdr(reinterpret_cast<void*>(&program_file), &facts) == 0 ? "" : facts.dli_fname;
}

namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Failure& failure) {
    const Error& error = failure.error;
    const nb::object type = nb::module_::import_("widen").attr("Error");
    PyErr_SetObject(type.ptr(),
                    type(printable(error.to_string()), error.error_class,
                         nb::bytes(error.file.data(), error.file.size()).attr("decode")("utf-8", "backslashreplace"),
                         error.line, error.column)
                        .ptr());
  }
}

Schema schema_in(const nb::capsule& capsule) {
  const auto* const schema = static_cast<ArrowSchema*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_schema"));
  if (schema == nullptr) throw nb::python_error();
  return must(import_schema(schema));
}

Pairs columns_in(const Schema& schema) {
  Pairs columns;
  for (const Field& field : schema.fields)
    columns.emplace_back(field.name, to_ddl(field.type) + (field.nullable ? "" : " NOT NULL"));
  return columns;
}

void bind_values(nb::module_& module) {
  nb::class_<Schema>(module, "Schema")
      .def(
          "__init__", [](Schema* self, const std::string& ddl) { new (self) Schema(must(parse_ddl(ddl))); },
          nb::arg("ddl") = "")
      .def_static("from_json", [](const std::string& json) { return must(parse_schema_json(json)); })
      .def_prop_ro("columns", columns_in)
      .def("to_ddl", [](const Schema& schema) { return to_ddl(schema); })
      .def("to_json", [](const Schema& schema) { return to_json(schema); })
      .def("__str__", [](const Schema& schema) { return to_string(schema); })
      .def("__repr__", [](const Schema& schema) { return nb::str("Schema({!r})").format(to_ddl(schema)); })
      .def("_repr_html_",
           [](const Schema& schema) {
             return nb::module_::import_("widen._display").attr("schema_html")(columns_in(schema));
           })
      .def("__eq__", std::equal_to<Schema>(), nb::is_operator())
      .def("__arrow_c_schema__",
           [](const Schema& schema) {
             return capsule_of<ArrowSchema>("arrow_schema", [&](ArrowSchema* out) { export_schema(schema, out); });
           })
      .def("__getstate__", [](const Schema& schema) { return to_json(schema); })
      .def("__setstate__",
           [](Schema* self, const std::string& json) { new (self) Schema(must(parse_schema_json(json))); });
  module.def("import_schema", schema_in);
  nb::class_<Profile>(module, "Profile")
      .def(nb::init<>())
      .def_prop_ro("rows", &Profile::rows)
      .def("merge", [](Profile profile, const Profile& other) { return profile.merge(other), profile; })
      .def("__eq__", std::equal_to<Profile>(), nb::is_operator())
      .def("__getstate__",
           [](const Profile& profile) {
             const std::string bytes = serialize(profile);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](Profile* self, const nb::bytes& bytes) {
        new (self) Profile(must(parse_profile({bytes.c_str(), bytes.size()})));
      });
}

}  // namespace
}  // namespace widen::tools

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature.
  using namespace widen::tools;
  nb::register_exception_translator(translate);
  // Daemon threads and Spark's workers may end with objects alive.
  nb::set_leak_warnings(false);
  if (Py_AtExit(finish_modules) != 0) throw nb::import_error("Python has no room for another function at its exit");
  module.attr("version") = std::string(widen::library_version);
  bind_values(module);
  bind_call(module);
  bind_reading(module);
  bind_cluster(module);
#ifdef WIDEN_WITH_LOADER
  bind_tables(module);
#endif
}
