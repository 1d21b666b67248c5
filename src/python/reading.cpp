// The calls that read files or Arrow streams, and keep no table.
#include "call.hpp"
#include "delta/table.hpp"
#include "read/reader.hpp"
#include "stream.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen::tools {
namespace {

SharedRows open_reader(Call& call, const Texts& paths, const Settings& settings, const Texts& columns) {
  ReadRequest request = call.request_of(paths, settings, {"Reading", "Files", "Stores"});
  request.columns = columns;
  // An engine takes the rows on threads of its own, from which nothing can be logged.
  request.on_malformed = [&call](const std::string& warning) { call.add_warning(warning); };
  // The rows most likely go into a table in memory, which takes over the buffered ones as they are.
  adapter_options(request.options).files.max_buffered_bytes.suggest(std::uint64_t{1} << 30U);
  return RepeatableRead::of(std::move(request));
}

SharedRows cast_stream(Call& call, const nb::capsule& stream, const Settings& settings) {
  const ReadRequest request = call.request_of({}, settings, {"Schema", "Values"});
  if (!request.schema) throw nb::type_error("A cast needs a schema");
  const auto next = [rows = rows_in(stream), schema = *request.schema,
                     options = request.options]() -> Result<std::optional<RecordBatch>> {
    Result<std::optional<RecordBatch>> batch = rows.next();
    if (!batch || !*batch) return batch;
    WIDEN_ASSIGN(RecordBatch fitted, cast(**std::move(batch), schema, options));
    return std::optional(std::move(fitted));
  };
  return RepeatableRead::once(row_schema(*request.schema, request.options), Pass::over(next));
}

/// Reads the rows in a pass of their own.
SharedRows first_of(const RepeatableRead& rows, std::uint64_t count) {
  return RepeatableRead::once(rows.schema, Pass::over(first_rows({rows.schema, must(rows.again()).next}, count).next));
}

std::string first_json_lines(const RepeatableRead& rows, std::uint64_t count) {
  std::string text;
  must(write_json_lines(first_rows({rows.schema, must(rows.again()).next}, count), [&](std::string_view bytes) {
    text += bytes;
    return Status();
  }));
  return text;
}

std::string description_of(RepeatableRead& rows, unsigned threads) {
  return to_json_lines(must(describe({rows.schema, rows.batches()}, threads)));
}

std::string describe_path(Call& call, const Texts& paths, const Settings& settings) {
  const ReadRequest request = call.request_of(paths, settings, {"Reading", "Files", "Stores"});
  std::optional<DeltaTable> table = paths.size() == 1 ? must(table_at(paths[0], request)) : std::nullopt;
  if (table) return to_json_lines(must(describe(must(table->scan()), request.threads)));
  Reader reader = must(Reader::open(request));
  return to_json_lines(must(describe({reader.schema(), [&] { return reader.next(); }}, request.threads)));
}

auto infer_schema(Call& call, const Texts& paths, const Settings& settings) {
  ReadRequest request = call.request_of(paths, settings, {"Reading", "Files", "Stores"}, true);
  adapter_options(request.options)
      .files.schema_location.clear();  // So that one dictionary of options serves all calls.
  const Options options = request.options;
  FileInference found = must(infer_files(std::move(request)));
  return std::tuple(std::move(found.schema), pairs_of(found.profile ? found.recipe : recipe_of(options)),
                    found.warnings);
}

auto check(Call& call, const Texts& paths, const Settings& settings, bool allows_new) {
  ReadRequest request = call.request_of(paths, settings, {"Reading", "Files", "Stores"});
  request.options.either_json_layout = true;
  const CheckOutcome outcome = must(check_files(std::move(request), allows_new));
  std::vector<std::tuple<std::string, Path, std::string, std::string, std::uint64_t>> violations;
  violations.reserve(outcome.violations.size());
  for (const Violation& one : outcome.violations)
    violations.emplace_back(one.to_string(), one.path, printable(one.problem), printable(one.file), one.line);
  return std::tuple(outcome.files, outcome.summary.rows, violations);
}

}  // namespace

void bind_reading(nb::module_& module) {
  nb::class_<RepeatableRead>(module, "Rows")
      .def_ro("schema", &RepeatableRead::schema)
      .def("summary", [](RepeatableRead& rows) { return tuple_of(rows.summary()); })
      .def("json_lines", first_json_lines, Unlocked())
      .def("first", first_of, Unlocked())
      .def("describe", description_of, Unlocked())
      .def("stream", [](RepeatableRead& rows) {
        return capsule_of<ArrowArrayStream>("arrow_array_stream", [&](ArrowArrayStream* out) { rows.export_to(out); });
      });
  module.def("read", open_reader, Unlocked());
  module.def("describe", describe_path, Unlocked());
  module.def("cast", cast_stream);
  module.def("infer", infer_schema, Unlocked());
  module.def("check", check, Unlocked());
  module.def(
      "profile",
      [](Call& call, const Texts& paths, const Settings& settings) {
        return must(profile_files(call.request_of(paths, settings, {"Reading", "Files", "Stores"}, true))).profile;
      },
      Unlocked());
  module.def(
      "evolve",
      [](Call& call, const Schema& schema, const Profile& profile, const Settings& settings) {
        Evolution step =
            must(evolve(schema, profile, call.request_of({}, settings, {"Reading", "Files", "Stores"}, true).options));
        return std::pair(std::move(step.schema), std::move(step.warnings));
      },
      Unlocked());
}

}  // namespace widen::tools
