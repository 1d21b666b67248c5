// The calls of Spark's driver and of its executors.
#include "widen/adapters/file_stream.hpp"

#include "call.hpp"
#include "io/libraries.hpp"
#include "stream.hpp"

namespace widen::tools {
namespace {

// Tuples pickle. Paths are bytes in them, since a name need not be UTF-8.
using SourceTuple =
    std::tuple<nb::bytes, std::uint64_t, nb::bytes, decltype(Source::partitions), std::uint64_t, std::int64_t>;
using TaskTuple = std::tuple<std::vector<SourceTuple>, std::optional<int>, std::uint64_t, std::uint64_t, std::uint64_t>;
using ErrorTuple = std::tuple<int, std::string, nb::bytes, nb::bytes, nb::bytes, std::uint64_t, std::uint64_t, bool>;
using SurveyTuple = std::tuple<Profile, std::uint64_t, std::optional<ErrorTuple>>;
using ClusterTuple =
    std::tuple<std::function<std::vector<SurveyTuple>(std::vector<TaskTuple>, std::optional<Schema>, Pairs)>, unsigned,
               std::uint64_t>;

nb::bytes bytes_of(const std::string& text) { return nb::bytes(text.data(), text.size()); }
std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::vector<TaskTuple> tuples_of(const std::vector<ReadTask>& tasks) {
  std::vector<TaskTuple> tuples;
  for (const ReadTask& task : tasks) {
    std::vector<SourceTuple> files;
    files.reserve(task.files.size());
    for (const Source& file : task.files)
      files.emplace_back(bytes_of(file.name), file.order, bytes_of(file.path), file.partitions, file.size,
                         file.modified_micros);
    tuples.emplace_back(files, task.format ? std::optional(static_cast<int>(*task.format)) : std::nullopt, task.begin,
                        task.end, task.line);
  }
  return tuples;
}

ReadTask task_of(const TaskTuple& tuple) {
  const auto& [files, format, begin, end, line] = tuple;
  ReadTask task{{}, format ? std::optional(static_cast<FileFormat>(*format)) : std::nullopt, begin, end, line};
  for (const auto& [name, order, path, partitions, size, modified] : files)
    task.files.push_back({text_of(name), order, text_of(path), partitions, size, modified});
  return task;
}

Result<TaskSurvey> survey_of(SurveyTuple& tuple) {
  auto& [profile, next_line, error] = tuple;
  if (!error) return TaskSurvey{std::move(profile), next_line};
  const auto& [kind, error_class, message, remedy, file, line, column, may_pass] = *error;
  return Error{static_cast<ErrorKind>(kind),
               error_class,
               text_of(message),
               text_of(remedy),
               text_of(file),
               line,
               column,
               may_pass};
}

Cluster cluster_of(const ClusterTuple& tuple) {
  const auto survey = [in_python = std::get<0>(tuple)](const std::vector<ReadTask>& tasks, const Schema* known,
                                                       const Recipe& recipe) {
    const nb::gil_scoped_acquire locked;
    std::vector<Result<TaskSurvey>> surveys;
    for (SurveyTuple& one :
         in_python(tuples_of(tasks), known == nullptr ? std::nullopt : std::optional(*known), pairs_of(recipe)))
      surveys.push_back(survey_of(one));
    return surveys;
  };
  return {survey, std::get<1>(tuple), std::get<2>(tuple)};
}

auto plan_tuple(const ReadPlan& plan) {
  return std::tuple(tuples_of(plan.tasks), plan.settled, plan.rows, pairs_of(plan.recipe));
}

ReadRequest stream_request(Call& call, const Settings& settings) {
  return call.request_of({}, settings, {"Reading", "Files", "Loader", "Stores"});
}

/// An error travels as a value: Spark would try the task again, and wrap the error in its own.
SurveyTuple survey_in_executor(Call& call, const TaskTuple& tuple, const Settings& settings,
                               const std::optional<Schema>& known) {
  const ReadTask task = task_of(tuple);
  Result<TaskSurvey> survey = without_gil([&] { return survey_task(stream_request(call, settings), task, known); });
  if (survey) return {std::move(survey->profile), survey->next_line, std::nullopt};
  const Error& error = survey.error();
  return {Profile(), 0,
          ErrorTuple{static_cast<int>(error.kind), error.error_class, bytes_of(error.message), bytes_of(error.remedy),
                     bytes_of(error.file), error.line, error.column, error.may_pass}};
}

SharedRows read_in_executor(Call& call, const TaskTuple& tuple, const Settings& settings, const Schema& settled) {
  const ReadTask task = task_of(tuple);
  const nb::gil_scoped_release unlocked;
  Reader reader = must(open_task(stream_request(call, settings), task, settled));
  const Schema columns = reader.schema();
  return RepeatableRead::once(columns, Pass::over(std::move(reader)));
}

void store_file(Call& call, const std::string& path, const std::string& text, const Settings& settings) {
  const ReadRequest request = stream_request(call, settings);
  must(must(detail::storage_for(path, request.options, request.libraries))->replace(text, path));
}

#ifdef WIDEN_WITH_LOADER
/// Its lock must not wait for the garbage collector.
struct OpenStream {
  std::optional<FileStream> held;

  FileStream& get() {
    if (!held) throw nb::value_error("The stream is closed");
    return *held;
  }
};

void bind_stream(nb::module_& module) {
  module.def(
      "stream_schema",
      [](Call& call, const std::string& source, const Settings& settings, const ClusterTuple& cluster) {
        return must(stream_schema(source, stream_request(call, settings), cluster_of(cluster)));
      },
      Unlocked());
  nb::class_<OpenStream>(module, "FileStream")
      .def(
          "__init__",
          [](OpenStream* self, Call& call, const std::string& source, const std::string& checkpoint,
             const Settings& settings, const ClusterTuple& cluster, const Schema& rows) {
            LoadRequest request{stream_request(call, settings)};
            request.on_warning = [&call](const std::string& warning) { call.add_warning(warning); };
            new (self)
                OpenStream{must(FileStream::open(source, checkpoint, std::move(request), cluster_of(cluster), rows))};
          },
          Unlocked())
      .def("end_at_next_look", [](OpenStream& stream) { stream.get().end_at_next_look(); })
      .def(
          "next_batch",
          [](OpenStream& stream, std::int64_t done, bool takes_all) {
            return must(stream.get().next_batch(done, takes_all));
          },
          Unlocked())
      .def("plan",
           [](OpenStream& stream, std::int64_t number) {
             return plan_tuple(must(without_gil([&] { return stream.get().plan(number); })));
           })
      .def(
          "close", [](OpenStream& stream) { stream.held.reset(); }, Unlocked());
}
#endif

}  // namespace

void bind_cluster(nb::module_& module) {
  module.def("plan", [](Call& call, const Texts& paths, const Settings& settings, const ClusterTuple& cluster) {
    return plan_tuple(must(without_gil([&] {
      return plan_read(call.request_of(paths, settings, {"Reading", "Files", "Stores"}), cluster_of(cluster));
    })));
  });
  module.def("survey_task", survey_in_executor, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("read_task", read_in_executor);
  module.def("store_file", store_file, Unlocked());
#ifdef WIDEN_WITH_LOADER
  bind_stream(module);
#endif
}

}  // namespace widen::tools
