// The loader as a library: with parts of a user's own, and with a Delta table whose data files are kept in memory, so
// that each step can be made to fail. tests/command does the rest, with real files.
#include "widen/adapters/loader.hpp"
#include "io/libraries.hpp"
#include "loader/state_rows.hpp"
#include "widen/detail/columns/rows.hpp"

#include <deque>
#include <map>

#include "example/logfmt.hpp"
#include "scratch_folder.hpp"
#include "support.hpp"

namespace widen::test { namespace {

std::string lines_of(const Rows& rows) {
  std::string text;
  const Status status = for_each_batch(rows.next, [&](const RecordBatch& batch) {
    text += to_json_lines(batch);
    return Status();
  });
  return status ? without_nulls(text) : class_of(status);
}

class ListState final : public FileState {
 public:
  Result<LoaderPosition> progress() override { return progress_; }
  Result<std::vector<FileRecord>> from(const std::string& path, std::size_t most) override {
    std::vector<FileRecord> page;
    for (auto entry = records_.lower_bound(path); entry != records_.end() && page.size() < most; ++entry)
      page.push_back(entry->second);
    return page;
  }
  Result<std::vector<FileRecord>> oldest(Ingestion state, std::uint64_t most) override {
    std::vector<FileRecord> found;
    for (const auto& entry : records_) {
      if (entry.second.state == state && found.size() < most) found.push_back(entry.second);
    }
    return found;
  }
  Result<Backlog> backlog() override { return Backlog{}; }
  Status save(std::span<const FileRecord> records, const LoaderPosition& now) override {
    for (const FileRecord& record : records) records_[record.file.path] = record;
    progress_ = now;
    return {};
  }

 private:
  LoaderPosition progress_;
  std::map<std::string, FileRecord> records_;
};

/// Each of its names stands for the same local file.
struct ListSource final : FileSource {
  std::string content;
  std::vector<StoredFile> files;

  std::string root() const override { return "list:"; }
  Result<std::vector<StoredFile>> list() override { return files; }
  Result<std::optional<StoredFile>> find(const std::string& path) override {
    return std::optional(StoredFile{path, std::filesystem::file_size(content), 1});
  }
  Result<LocalFile> fetch(const std::string& /*path*/) override { return std::make_shared<const std::string>(content); }
};

struct TextSink final : TableSink {
  Strings batches;
  std::function<void()> after_opening;
  bool loses_its_answer = false;

  Result<std::int64_t> last_batch(const std::string& /*loader*/) override { return std::ssize(batches) - 1; }
  Status append(const RowsFor& rows_for, const BatchId& /*batch*/) override {
    WIDEN_ASSIGN(const Rows rows, rows_for({}));
    if (after_opening) std::exchange(after_opening, {})();
    const std::string lines = lines_of(rows);
    if (!lines.starts_with('{')) return detail::input_error(lines, "", "");
    batches.push_back(lines);
    return std::exchange(loses_its_answer, false) ? detail::input_error("IO_ERROR", "No answer", "") : Status();
  }
};

struct OwnParts {
  ScratchFolder folder;
  std::shared_ptr<ListSource> source = std::make_shared<ListSource>();
  std::shared_ptr<TextSink> sink = std::make_shared<TextSink>();
  std::uint64_t loaded = 0;
  Loader loader = must(Loader::open({source, std::make_shared<ListState>(), sink},
                                    {{}, [this](const LoadedBatch& batch) { loaded += batch.files; }}));

  OwnParts() { source->content = folder.write("content", "v\n1\n"); }
  void offer(int number) const { source->files.push_back({"list:/" + std::to_string(number) + ".csv", 4, 1}); }
};

TEST_CASE_FIXTURE(OwnParts, "a batch that the sink has is not loaded again, although its answer was lost") {
  offer(1);
  sink->loses_its_answer = true;
  CHECK(class_of(loader.run_once()) == "IO_ERROR");
  CHECK(class_of(loader.run_once()) == "no error");
  CHECK(sink->batches == Strings{R"({"v":1})"});
}

TEST_CASE_FIXTURE(OwnParts, "a file that changes while it is read is loaded later, and whole") {
  offer(1);
  sink->after_opening = [this] { folder.write("content", "v\n1234\n"); };
  CHECK(class_of(loader.run_once()) == "no error");
  CHECK(sink->batches.empty());
  CHECK(class_of(loader.run_once()) == "no error");
  CHECK(sink->batches == Strings{R"({"v":1234})"});
}

TEST_CASE_FIXTURE(OwnParts, "new files are found between known ones, over several pages of records") {
  for (int number = 0; number < 2400; number += 2) offer(number);
  CHECK(class_of(loader.run_once()) == "no error");
  for (int number = 1; number < 2400; number += 100) offer(number);
  CHECK(class_of(loader.run_once()) == "no error");
  source->files = {source->files[7], source->files[1100]};
  offer(9999);
  CHECK(class_of(loader.run_once()) == "no error");
  CHECK(loaded == 1200 + 24 + 1);
}

/// A file holds only the number of its rows in `kept`.
Libraries files_in_memory() {
  struct Kept final : detail::RowWriter {
    Schema schema;
    detail::Array rows;
    Status write(detail::Array more) override {
      rows.append_rows(more, 0, more.size());
      return {};
    }
    Status close() override { return {}; }
  };
  const auto kept = std::make_shared<std::deque<std::shared_ptr<Kept>>>();
  Libraries libraries;
  detail::calls_of(libraries).open_writer = [kept](const Schema& schema, ArrowFormat, const ByteSink& sink,
                                                   detail::SlowBounds) -> Result<std::shared_ptr<detail::RowWriter>> {
    if (sink) WIDEN_TRY(sink(std::to_string(kept->size())));
    Kept& file = *kept->emplace_back(std::make_shared<Kept>());
    file.schema = schema;
    file.rows = detail::Array(TypeId::structure, schema.fields);
    return std::shared_ptr<detail::RowWriter>(kept->back());
  };
  detail::calls_of(libraries).open_columnar = [kept](const std::string& path, FileFormat,
                                                     const detail::ColumnFilter&) -> Result<Rows> {
    std::size_t number = 0;
    std::ifstream(path) >> number;
    const Kept& file = *kept->at(number);
    detail::Array copy(TypeId::structure, file.schema.fields);
    copy.append_rows(file.rows, 0, file.rows.size());
    return detail::rows_of(file.schema, std::move(copy));
  };
  return libraries;
}

TEST_CASE("an overwrite keeps to the schema unless it may replace it") {
  const ScratchFolder folder;
  const Libraries libraries = files_in_memory();
  const auto overwrite = [&](const std::string& ddl, const std::string& text, const Strings& settings) {
    Options options;
    for (const std::string& name : settings) CHECK(set_option(options, name, "true"));
    DeltaTable table = must(DeltaTable::open(folder.path(), options, libraries));
    const Status status = table.overwrite([&](const Schema&) {
      options.rescues_by_default = false;
      return rows_of(must(convert<Csv>(text, must(parse_ddl(ddl)), options)));
    });
    return status ? lines_of(must(table.scan())) : class_of(status);
  };
  CHECK(overwrite("a INT", "a\n1", {}) == R"({"a":1})");
  CHECK(overwrite("b INT", "b\n2", {}) == "DELTA_METADATA_MISMATCH");
  CHECK(overwrite("b INT", "b\n2", {"mergeSchema"}) == R"({"b":2})");
  CHECK(overwrite("a STRING", "a\nx", {"overwriteSchema"}) == R"({"a":"x"})");
}

TEST_CASE("a table takes a format of a user's own from the loader, and rows that are at hand") {
  const ScratchFolder in;
  const ScratchFolder table;
  LoadRequest request{{.libraries = files_in_memory(), .parser = file_parser<Logfmt>()}};
  for (const std::string value : {"1", "2.5"}) {
    in.write(value + ".log", "ms=" + value + "\n");
    CHECK(class_of(must(Loader::open(in.path(), table.path(), request)).run_once()) == "no error");
  }
  DeltaTable delta = must(DeltaTable::open(table.path(), {}, request.read.libraries));
  CHECK(class_of(delta.append(rows_of(must(convert<Csv>("ms\n3\n", must(parse_ddl("ms INT"))))))) == "no error");
  Rows understated = rows_of(must(convert<Csv>("ms,note\n4,late\n", must(parse_ddl("ms INT, note STRING")))));
  understated.schema = must(parse_ddl("ms INT"));
  CHECK(class_of(delta.append(std::move(understated))) == errors::unresolved_column_with_suggestion);
  CHECK(class_of(delta.append(Rows{must(parse_ddl("ms INT")), rows_of(RecordBatch()).next})) == "no error");
  CHECK(lines_of(must(delta.scan())) == R"({"ms":1.00} {"ms":2.50} {"ms":3.00})");
}

TEST_CASE("a partitioned table widens, gets a checkpoint and is rewritten") {
  const ScratchFolder in;
  const ScratchFolder table;
  LoadRequest request{{{}, options_of({"partitionBy=k", "maxFilesPerTrigger=1"})}};
  request.read.libraries = files_in_memory();
  Strings expected;
  for (int number = 10; number < 22; ++number) {
    const std::string value = number == 21 ? "2.5" : std::to_string(number);
    in.write(std::to_string(number) + ".json", R"({"k":"a/b","l":[{"v":)" + value + "}]}");
    expected.push_back(R"({"k":"a/b","l":[{"v":)" + value + (number == 21 ? "" : ".0") + "}]}");
  }
  CHECK(class_of(must(Loader::open(in.path(), table.path(), request)).run_once()) == "no error");
  DeltaTable delta = must(DeltaTable::open(table.path(), {}, request.read.libraries));
  CHECK(delta.version() == 11);
  CHECK(lines_of(must(delta.scan())) == detail::join_text(expected, " "));
  CHECK(must(delta.rewrite()) == 11);
  std::rotate(expected.begin(), expected.end() - 1, expected.end());
  CHECK(lines_of(must(delta.scan())) == detail::join_text(expected, " "));
  CHECK(lines_of(must(state_rows_with_reasons(must(inspect_checkpoint(table.path() + "/_widen/checkpoint")))))
            .find("INGESTED") != std::string::npos);
}

}  // namespace
}  // namespace widen::test
