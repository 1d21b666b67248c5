// Reads that are shared among tasks, and the stream of an engine that keeps the offsets. Here each task runs at once.
#include "random_data.hpp"
#include "scratch_folder.hpp"
#include "support.hpp"
#include "widen/adapters/file_stream.hpp"

namespace widen::test { namespace {

ReadRequest under(ReadRequest request, const Recipe& recipe) {
  REQUIRE(apply_recipe(request.options, recipe));
  request.on_change = nullptr;
  return request;
}

Cluster cluster_for(const ReadRequest& request, std::uint64_t task_bytes = 1000) {
  const auto survey = [request](const std::vector<ReadTask>& tasks, const Schema* known, const Recipe& recipe) {
    std::vector<Result<TaskSurvey>> surveys;
    surveys.reserve(tasks.size());
    for (const ReadTask& task : tasks)
      surveys.push_back(
          survey_task(under(request, recipe), task, known == nullptr ? std::nullopt : std::optional(*known)));
    return surveys;
  };
  return {survey, 2, task_bytes};
}

struct Gathered {
  std::string rows;
  Summary summary;

  Status add(Result<Reader> reader) {
    WIDEN_TRY(reader);
    WIDEN_TRY(write_json_lines({reader->schema(), [&] { return reader->next(); }}, [this](std::string_view text) {
      rows += text;
      return Status();
    }));
    summary.merge(reader->summary());
    return {};
  }

  Status add(const ReadRequest& request, const Result<ReadPlan>& plan) {
    WIDEN_TRY(plan);
    for (const ReadTask& task : plan->tasks)
      WIDEN_TRY(add(open_task(under(request, plan->recipe), task, plan->settled)));
    return {};
  }

  std::string text(const Status& status) const {
    if (!status) return status.error().to_string();
    std::string all = rows + std::to_string(summary.first_malformed.line);
    for (const auto& [key, misfits] : summary.misfits) all += " " + path_text(key.first) + std::to_string(misfits.line);
    return all;
  }
};

/// Its texts look like records, so that many guesses are wrong.
std::string tricky_file(RandomData& random, FileFormat format) {
  std::string text = format == FileFormat::csv ? "v,w\n" : format == FileFormat::xml ? "<all>\n" : "";
  for (std::size_t row = 5 + random.below(40); row > 0; --row) {
    const std::string v = random.one_of({"1", "2", "3", "2.5", "NA", "14.3.2026"});
    text += format == FileFormat::csv
                ? v + random.one_of({",a\n", ",b\n", ",\"\n1,a\n2,\"\n", ",\"x\"\"\n\"\n", ",a,b\n"})
            : format == FileFormat::json
                ? R"({"v":")" + v + random.one_of({"\"}\n", "\",\"w\":[1]}\n", "\"}\r\n", "\"\n"})
                : "<r><v>" + v + random.one_of({"</v></r>\n", "</v><!--\n<r><v>7</v></r>--></r>\n"});
  }
  return format == FileFormat::xml ? text + random.one_of({"</all>", "</all>", "</all>", "<r>"}) : text;
}

TEST_CASE("the tasks of a cluster change nothing, wherever files are cut") {
  std::size_t cuts = 0;
  for (unsigned seed = 0; seed < seeds(150); ++seed) {
    CAPTURE(seed);
    const ScratchFolder folder;
    RandomData random(seed);
    const auto format = static_cast<FileFormat>(seed % 3);
    ReadRequest request{
        {folder.write("a", tricky_file(random, format)), folder.write("b", tricky_file(random, format))},
        options_of({"rowTag=r", random.one_of({"sniff=true", "mode=FAILFAST", "schemaEvolutionMode=rescue",
                                               "sampleSize.numFiles=1", "mode=PERMISSIVE"})})};
    request.options.format = format;
    request.threads = 1;
    if (seed % 5 == 0) request.schema = must(parse_ddl("v INT, w STRING"));
    std::string changes;
    request.on_change = [&](const Change& change) { changes += change.to_string(); };
    Gathered alone;
    const Status read = alone.add(Reader::open(request));
    const std::string expected = alone.text(read) + std::exchange(changes, "");

    const Result<ReadPlan> plan = plan_read(request, cluster_for(request, 20 + random.below(100)));
    Gathered shared;
    const Status planned = shared.add(request, plan);
    CHECK(shared.text(planned) + changes == expected);
    cuts += plan ? plan->tasks.size() - std::min<std::size_t>(plan->tasks.size(), 2) : 0;
  }
  CHECK(cuts > seeds(150));
}

TEST_CASE("a task that is cut inside a record fails") {
  const ScratchFolder folder;
  std::string text = "v,w\n0,a\n1,\"";
  while (text.size() < 100'000) text += "\n2,b";
  const ReadRequest request{{folder.write("a.csv", text + "\"\n3,c\n")}};
  ReadPlan plan = must(plan_read(request, cluster_for(request, 1'000'000)));
  plan.tasks[0].end = 100;
  CHECK(class_of(Gathered().add(request, plan)) == "FILE_CHANGED");
}

struct Engine {
  ScratchFolder folder;
  std::string source = folder.path();
  ReadRequest request{{}, options_of({"maxFilesPerTrigger=1", "schemaLocation=" + source + "/_schema"})};
  std::optional<FileStream> stream;
  std::string warnings;
  std::function<void()> before_survey = [] {};

  Engine() { folder.write("1.csv", "v\n1\n"); }

  void start() {
    stream.reset();
    Cluster cluster = cluster_for(request);
    cluster.survey = [this, survey = cluster.survey](const auto&... arguments) {
      before_survey();
      return survey(arguments...);
    };
    stream.emplace(must(FileStream::open(source, source + "/_checkpoint",
                                         {request, {}, [this](const std::string& text) { warnings += text; }}, cluster,
                                         must(stream_schema(source, request, cluster)))));
  }

  std::string rows_of_batch(std::int64_t number) {
    Gathered outcome;
    const Status status = outcome.add(request, stream->plan(number));
    return status ? without_nulls(outcome.rows) : class_of(status);
  }
};

TEST_CASE_FIXTURE(Engine, "a stream's last batch has the same files, whatever the engine had logged") {
  start();
  CHECK(must(stream->next_batch(-1)) == 0);
  folder.write("0.csv", "v\n2\n");
  start();
  CHECK(must(stream->next_batch(-1)) == 0);
  start();
  CHECK(rows_of_batch(0) == R"({"v":1})");
  CHECK(must(stream->next_batch(0)) == 1);
  CHECK(must(stream->next_batch(1)) == 1);
  start();
  CHECK(rows_of_batch(1) == R"({"v":2})");
  CHECK(rows_of_batch(0) == "CHECKPOINT_MISMATCH");
  CHECK(class_of(stream->next_batch(2)) == "CHECKPOINT_MISMATCH");
  CHECK(must(stream->next_batch(1)) == 1);
}

TEST_CASE_FIXTURE(Engine, "a stream stops at a new type, and a column of nulls keeps its first") {
  folder.write("1.csv", "v,w\n1,\n");
  start();
  CHECK(must(stream->next_batch(-1)) == 0);
  folder.write("2.csv", "v,w\n2.5,3\n");
  for (int attempt = 0; attempt < 2; ++attempt)
    CHECK(class_of(stream->next_batch(0)) == errors::new_type_for_fields_in_file);
  start();
  CHECK(must(stream->next_batch(0)) == 1);
  CHECK(rows_of_batch(1) == R"({"v":2.5,"w":"3"})");
}

TEST_CASE_FIXTURE(Engine, "a batch that runs again tells of a file that has changed") {
  start();
  CHECK(must(stream->next_batch(-1)) == 0);
  folder.write("1.csv", "v\n12\n");
  start();
  CHECK(rows_of_batch(0) == R"({"v":12})");
  CHECK(warnings.starts_with("files of batch 0 have changed"));
}

TEST_CASE_FIXTURE(Engine, "a file that changes under the survey is taken as it is then") {
  start();
  bool has_changed = false;
  before_survey = [&] {
    if (!std::exchange(has_changed, true)) folder.write("1.csv", "v\n10\n");
  };
  CHECK(must(stream->next_batch(-1)) == 0);
  CHECK(rows_of_batch(0) == R"({"v":10})");
}

TEST_CASE_FIXTURE(Engine, "a file that keeps changing waits for a later batch") {
  start();
  std::string text = "v\n1";
  before_survey = [&] { folder.write("1.csv", text += "0"); };
  CHECK(must(stream->next_batch(-1)) == 0);
  CHECK(rows_of_batch(0).empty());
  before_survey = [] {};
  CHECK(must(stream->next_batch(0)) == 1);
  CHECK(rows_of_batch(1) == R"({"v":100})");
}

TEST_CASE_FIXTURE(Engine, "a bounded stream leaves later files to the next") {
  start();
  stream->end_at_next_look();
  CHECK(must(stream->next_batch(-1)) == 0);
  folder.write("2.csv", "v\n2\n");
  CHECK(must(stream->next_batch(0)) == 0);
  start();
  CHECK(must(stream->next_batch(0)) == 1);
}

TEST_CASE_FIXTURE(Engine, "the checkpoint of a stream in format 4 opens") {
  std::filesystem::copy(WIDEN_STORED_FOLDER "/stream-4", source + "/_checkpoint");
  // Under that name and size it could be the file that the checkpoint has from another folder.
  std::filesystem::rename(source + "/1.csv", source + "/3.csv");
  start();
  CHECK(class_of(stream->next_batch(-1)) == "CHECKPOINT_MISMATCH");
  CHECK(must(stream->next_batch(1)) == 2);
  const std::vector<FileRecord> known = must(must(inspect_checkpoint(source + "/_checkpoint"))->from("", 9));
  CHECK(std::count_if(known.begin(), known.end(),
                      [](const FileRecord& one) { return one.state == Ingestion::ingested; }) == 2);
}

}}  // namespace widen::test
