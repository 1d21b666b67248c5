// Uses each public name of the adapters as release 0.1.0 has it; see released_core_test.cpp. loader_test.cpp implements
// the three interfaces of the loader with only their released functions.
#include "scratch_folder.hpp"
#include "support.hpp"
#include "widen/adapters/delta.hpp"
#include "widen/adapters/io/time_zone.hpp"
#include "widen/adapters/loader.hpp"
#include "widen/adapters/read/schema_store.hpp"
#include "widen/adapters/reader.hpp"
#include "widen/adapters/sql.hpp"

namespace widen::test { namespace {

static_assert(std::array{Ingestion::pending, Ingestion::processing, Ingestion::ingested, Ingestion::skipped_corrupted,
                         Ingestion::skipped_missing, Ingestion::excluded, Ingestion::unfinished}
                  .back() == Ingestion{6});

TEST_CASE("released: reading files") {
  const ScratchFolder folder;
  ReadProgress progress;
  const std::atomic<bool> stop = false;
  ReadRequest request{.paths = {folder.write("a.csv", "v\n1\n")},
                      .options = Options::automatic(),
                      .schema = std::nullopt,
                      .threads = 1,
                      .lists_rescued_values = true,
                      .on_change = [](const Change&) {},
                      .on_notice = [](const std::string&) {},
                      .progress = &progress,
                      .stop = &stop,
                      .libraries = Libraries()};
  const FileProfile found = must(profile_files(request));
  CHECK((found.files == 1 && found.profile.rows() == 1));
  request.options.schema_location = folder.path();
  Reader reader = must(Reader::open(request));
  CHECK(must(reader.next()).has_value());
  CHECK((reader.files() == 1 && reader.summary().rows == 1 && reader.schema().fields.size() == 2));
  CHECK((progress.is_converting && progress.done == progress.total));
  ArrowArrayStream stream;
  export_stream(std::move(reader), &stream);
  stream.release(&stream);

  const SchemaStore store(folder.path());
  CHECK(must(store.save(SchemaVersion{.number = 1, .schema = must(store.load(0)).schema, .changes = {"none"}})));
  CHECK(must(store.latest()).value_or(SchemaVersion{}).changes == Strings{"none"});
  CHECK(must(named_zone("Europe/Oslo"))(0) == 3600);
  for (const ArrowFormat format : {ArrowFormat::ipc_stream, ArrowFormat::parquet})
    CHECK(class_of(write_arrow({}, format, ByteSink(), request.libraries)) == "MISSING_FEATURE");
}

TEST_CASE("released: the loader's parts") {
  const ScratchFolder in;
  const ScratchFolder table;
  const StoredFile file{.path = in.write("a.csv", "v\n1\n"), .size = 4, .modified_micros = 0};
  const std::shared_ptr<FileSource> source = must(open_source(in.path(), {}, {}, {table.path()}));
  CHECK((must(source->list()) == must(source->changes()) && must(source->find(file.path)) && source->is_whole(file)));
  const LocalFile local = must(source->fetch(file.path));
  CHECK(*local == source->root() + "/a.csv");

  const std::string location = must(checkpoint_location(table.path(), {}));
  const std::shared_ptr<FileState> state = must(lock_checkpoint(location));
  const std::array records{FileRecord{.file = file,
                                      .state = Ingestion::pending,
                                      .discovery_micros = 1,
                                      .processed_micros = 0,
                                      .commit_micros = 0,
                                      .archive_micros = 0,
                                      .archive_mode = CleanSource::off,
                                      .move_location = ""}};
  CHECK(
      state->save(records, LoaderProgress{.id = "x", .committed = -1, .has_listed = true, .format = FileFormat::csv}));
  const Backlog backlog = must(state->backlog());
  CHECK((backlog.files == 1 && backlog.bytes == 4 && must(state->progress()).id == "x"));
  CHECK(must(state->from("", 9)).size() == must(state->oldest(Ingestion::pending, 9)).size());
  CHECK(state_rows(must(inspect_checkpoint(location))).schema.fields[0].name == "path");

  struct Counter final : TableSink {
    std::int64_t last = -1;
    Result<std::int64_t> last_batch(const std::string& /*loader*/) override { return last; }
    Status append(const RowsFor& rows, const BatchId& batch) override {
      last = batch.loader == "x" && rows(Schema()) ? batch.number : last;
      return {};
    }
  };
  std::atomic<bool> stop = false;
  LoadRequest request{.read = {},
                      .on_batch =
                          [&](const LoadedBatch& batch) {
                            stop = batch.number == 0 && batch.files == 1 && !batch.schema.fields.empty() &&
                                   batch.summary.malformed == batch.outstanding.files;
                          },
                      .on_warning = [](const std::string&) {}};
  request.read.stop = &stop;
  Loader loader =
      must(Loader::open(LoaderParts{.source = source, .state = state, .sink = std::make_shared<Counter>()}, request));
  CHECK(class_of(loader.run_once()) == "INTERRUPTED");
  CHECK(loader.watch(std::chrono::milliseconds(1)));
  CHECK((source->move(file.path, file.path + "2") && source->remove(file.path + "2") && must(source->list()).empty()));
  CHECK(class_of(Loader::open(in.path(), table.path(), request)) == "MISSING_FEATURE");
}

TEST_CASE("released: tables and SQL") {
  const ScratchFolder folder;
  SqlRequest request;
  request.warehouse = folder.path();
  SqlSession session(request);
  CHECK(session.set("mergeSchema", "true"));
  int results = 0;
  const SqlSession::RowHandler count = [&](const Rows& /*rows*/, bool is_last_statement) {
    results += is_last_statement ? 1 : 0;
    return Status();
  };
  CHECK((session.run("CREATE TABLE t (v INT); DESCRIBE t", count) && results == 1));

  DeltaTable table = must(DeltaTable::open(folder.path() + "/t", {}, {}));
  table.on_notice = [](const std::string&) {};
  const RowsFor none = [](const Schema& columns) { return Rows{columns, [] { return std::optional<RecordBatch>(); }}; };
  CHECK((table.check_exists() && table.append(none, {.loader = "x", .number = 0}) && table.overwrite(none)));
  CHECK((table.version() == 1 && must(table.last_batch("x")) == 0 && must(table.rewrite()) == 0));
  CHECK(must(table.schema_history()).at(0).schema == table.schema());
  CHECK(must(table.scan()).schema == table.schema());
}

}  // namespace
}  // namespace widen::test
