// The extension module. widen/__init__.py gives it its signatures, and _core.pyi its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "instruction_set.hpp"
#include "stream.hpp"
#include "widen/adapters/read/distributed.hpp"
#include "widen/base/option_table.hpp"
#include "widen/infer/profile_codec.hpp"

#ifdef WIDEN_WITH_ARCHIVE
#include "widen/adapters/archive.hpp"
#endif

namespace widen::tools { namespace {

namespace nb = nanobind;
using Texts = std::vector<std::string>;
using Unlocked = nb::call_guard<nb::gil_scoped_release>;
using SourceTuple =
    std::tuple<std::string, std::uint64_t, std::string, decltype(Source::partitions), std::uint64_t, std::int64_t>;
using Pairs = std::vector<std::pair<std::string, std::string>>;
/// The options, the given schema, whether `--auto` holds, and the threads.
using Settings = std::tuple<Pairs, std::optional<std::string>, bool, unsigned>;

struct Failure : std::exception {
  explicit Failure(Error given) : error(std::move(given)) {}
  Error error;
};

void must(const Status& status) {
  if (!status) throw Failure(status.error());
}

template <class T>
T must(Result<T> result) {
  if (!result) throw Failure(result.error());
  return *std::move(result);
}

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

ReadRequest request_of(Texts paths, const Settings& settings, bool infers = false) {
  const auto& [options, schema, is_automatic, threads] = settings;
  ReadRequest request{std::move(paths), is_automatic ? Options::automatic() : Options()};
  request.options.infer_column_types |= infers;
  request.options.either_json_layout |= infers;
  if (schema) must(give_schema(request, *schema));
  const std::vector<OptionInfo> taken = options_in({"Reading", "Files"});
  for (const auto& [name, value] : options) must(set_option(request.options, name, value, taken));
  must(choose_instruction_set(request.options));
#ifdef WIDEN_WITH_ARCHIVE
  add_archive(request.libraries);
#endif
  request.threads = threads;
  request.lists_rescued_values = false;
  return request;
}

Pairs pairs_of(const Recipe& recipe) {
  Pairs pairs;
  for (const auto& [name, value] : recipe) pairs.emplace_back(name, value);
  return pairs;
}

/// What a read tells besides its rows.
struct Told {
  Texts changes;
  Texts notes;
  Texts advice;

  void listen_to(ReadRequest& request) {
    request.on_advice = [this](const Advice& one) { advice.push_back(one.to_string()); };
    request.on_change = [this](const Change& change) { changes.push_back(change.to_string()); };
    request.on_notice = [this](const std::string& note) { notes.push_back(printable(note)); };
  }
};

struct PythonReader {
  std::shared_ptr<Told> told = std::make_shared<Told>();
  std::shared_ptr<RepeatableRead> rows;
};

template <class Struct, class Fill>
nb::capsule capsule_of(const char* name, Fill fill) {
  auto* const exported = new Struct{};
  fill(exported);
  return {exported, name, [](void* held) noexcept {
            const std::unique_ptr<Struct> owned(static_cast<Struct*>(held));
            if (owned->release != nullptr) owned->release(owned.get());
          }};
}

nb::capsule schema_capsule(const Schema& schema) {
  return capsule_of<ArrowSchema>("arrow_schema", [&](ArrowSchema* out) { export_schema(schema, out); });
}

std::vector<SourceTuple> tuples_of(const std::vector<Source>& files) {
  std::vector<SourceTuple> tuples;
  tuples.reserve(files.size());
  for (const Source& file : files)
    tuples.emplace_back(file.name, file.order, file.path, file.partitions, file.size, file.modified_micros);
  return tuples;
}

std::vector<Source> sources_of(const std::vector<SourceTuple>& tuples) {
  std::vector<Source> files;
  files.reserve(tuples.size());
  for (const auto& [name, order, path, partitions, size, modified] : tuples)
    files.push_back({name, order, path, partitions, size, modified});
  return files;
}

PythonReader open_reader(const Texts& paths, const Settings& settings) {
  PythonReader reader;
  ReadRequest quiet = request_of(paths, settings);
  ReadRequest request = quiet;
  reader.told->listen_to(request);
  // A stream may outlive the Python object.
  request.on_notice = [kept = reader.told, tell = request.on_notice](const std::string& note) { tell(note); };
  Reader first = must(Reader::open(std::move(request)));
  must(apply_recipe(quiet.options, first.recipe()));
  const auto again = [quiet, files = first.sources(), schema = first.settled()] {
    return open_part(quiet, files, schema);
  };
  reader.rows = std::make_shared<RepeatableRead>(std::move(first), again);
  return reader;
}

void bind_values(nb::module_& module) {
  nb::class_<Schema>(module, "Schema")
      .def(
          "__init__", [](Schema* self, const std::string& ddl) { new (self) Schema(must(parse_ddl(ddl))); },
          nb::arg("ddl") = "")
      .def("to_ddl", [](const Schema& schema) { return to_ddl(schema); })
      .def("to_json", [](const Schema& schema) { return to_json(schema); })
      .def("__str__", [](const Schema& schema) { return to_string(schema); })
      .def("__repr__", [](const Schema& schema) { return nb::str("Schema({!r})").format(to_ddl(schema)); })
      .def("__eq__", std::equal_to<Schema>(), nb::is_operator())
      .def("__arrow_c_schema__", schema_capsule)
      .def("__getstate__", [](const Schema& schema) { return to_json(schema); })
      .def("__setstate__",
           [](Schema* self, const std::string& json) { new (self) Schema(must(parse_schema_json(json))); });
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

void bind_reader(nb::module_& module) {
  nb::class_<PythonReader>(module, "Reader")
      .def_prop_ro("schema", [](const PythonReader& reader) { return reader.rows->schema; })
      .def_prop_ro("changes", [](const PythonReader& reader) { return reader.told->changes; })
      .def_prop_ro("advice", [](const PythonReader& reader) { return reader.told->advice; })
      .def_prop_ro("notes",
                   [](const PythonReader& reader) { return reader.rows->locked([&] { return reader.told->notes; }); })
      .def_prop_ro("summary",
                   [](const PythonReader& reader) {
                     const Summary summary = reader.rows->summary();
                     std::map<std::string, std::uint64_t> counts{{"rows", summary.rows},
                                                                 {"rescued", summary.rescued},
                                                                 {"dropped", summary.dropped},
                                                                 {"malformed", summary.malformed}};
                     for (const auto& kind : summary.passed_over) counts["passed_over"] += kind.second;
                     if (summary.null_markers != 0) counts["null_markers"] = summary.null_markers;
                     return counts;
                   })
      .def("__arrow_c_schema__", [](const PythonReader& reader) { return schema_capsule(reader.rows->schema); })
      .def(
          "__arrow_c_stream__",
          [](const PythonReader& reader, const nb::handle& /*requested*/) {
            return capsule_of<ArrowArrayStream>("arrow_array_stream",
                                                [&](ArrowArrayStream* out) { reader.rows->export_to(out); });
          },
          nb::arg("requested_schema") = nb::none());
  module.def("read", open_reader, Unlocked());
  module.def(
      "profile",
      [](const Texts& paths, const Settings& settings) {
        ReadRequest request = request_of(paths, settings, true);
        Told told;
        told.listen_to(request);
        FileProfile found = must(profile_files(std::move(request)));
        return std::tuple(std::move(found.profile), pairs_of(found.recipe), told.advice);
      },
      Unlocked());
  module.def(
      "evolve",
      [](const Schema& schema, const Profile& profile, const Settings& settings) {
        Evolution step = must(evolve(schema, profile, request_of({}, settings, true).options));
        return std::pair(std::move(step.schema), std::move(step.warnings));
      },
      Unlocked());
}

void bind_distributed(nb::module_& module) {
  using ProfileInPython = std::function<Profile(std::vector<SourceTuple>, std::optional<Schema>, Pairs)>;
  module.def(
      "settle",
      [](const Texts& paths, const Settings& settings, const ProfileInPython& profile) {
        ReadRequest request = request_of(paths, settings);
        Told told;
        told.listen_to(request);
        const DistributedRead read = must(settle_distributed(request, [&](const std::vector<Source>& files,
                                                                          const Schema* known, const Recipe& recipe) {
          return profile(tuples_of(files), known == nullptr ? std::nullopt : std::optional(*known), pairs_of(recipe));
        }));
        return std::tuple(tuples_of(read.files), read.settled, read.rows, pairs_of(read.recipe), told.changes,
                          told.notes, told.advice);
      },
      Unlocked());
  module.def(
      "profile_part",
      [](const std::vector<SourceTuple>& files, const Settings& settings, const std::optional<Schema>& known) {
        return must(profile_part(request_of({}, settings), sources_of(files), known));
      },
      nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def(
      "read_part",
      [](const std::vector<SourceTuple>& files, const Settings& settings, const Schema& settled) {
        const auto open = [request = request_of({}, settings), sources = sources_of(files), settled] {
          return open_part(request, sources, settled);
        };
        PythonReader reader;
        reader.rows = std::make_shared<RepeatableRead>(must(open()), open);
        return reader;
      },
      Unlocked());
}

}  // namespace
}  // namespace widen::tools

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature.
  nanobind::register_exception_translator(widen::tools::translate);
  module.attr("version") = std::string(widen::library_version);
  widen::tools::bind_values(module);
  widen::tools::bind_reader(module);
  widen::tools::bind_distributed(module);
}
