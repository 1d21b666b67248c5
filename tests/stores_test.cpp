// The rules around object stores, and the checkpoint's journal in a store that is kept in memory. tests/command runs
// the real ones.
#include <map>
#include <mutex>
#include <set>

#include "io/azure_account.hpp"
#include "io/content_hash.hpp"
#include "io/libraries.hpp"
#include "io/store_options.hpp"
#include "loader/journal_entry.hpp"
#include "loader/store_events.hpp"
#include "support.hpp"
#include "widen/detail/values/shape.hpp"

namespace widen::test { namespace {

struct MemoryStore final : detail::Storage {
  std::mutex mutex;
  std::map<std::string, std::string> objects;
  std::int64_t modified_micros = 1;
  std::size_t reads = 0;
  bool is_down = false;
  bool stores_while_down = false;

  static Error outage() { return {ErrorKind::bad_input, errors::io_error}; }

  Result<std::vector<StoredFile>> list(const std::string& /*folder*/, const PathFilter& /*is_wanted*/) override {
    std::vector<StoredFile> files;
    files.reserve(objects.size());
    for (const auto& [path, bytes] : objects) files.push_back({path, bytes.size(), modified_micros});
    return files;
  }
  Result<std::optional<std::string>> read(const std::string& path) override {
    ++reads;
    if (is_down) return outage();
    return objects.contains(path) ? std::optional(objects[path]) : std::nullopt;
  }
  Result<detail::Draft> draft(const std::string& /*path*/) override { return detail::temporary_draft(); }
  Status remove(const std::string& path) override {
    const std::lock_guard lock(mutex);
    objects.erase(path);
    return {};
  }
  Result<bool> place(const detail::Draft& draft, const std::string& path, bool /*replaces*/) override {
    const bool is_placed =
        (!is_down || stores_while_down) && objects.try_emplace(path, must(detail::read_whole_file(*draft.name))).second;
    return is_down ? Result<bool>(outage()) : is_placed;
  }
  Status make_lasting(const std::string& /*path*/) override { return {}; }
  // A journal has no use for these.
  Result<std::optional<StoredFile>> find(const std::string& /*path*/) override { return outage(); }
  Result<LocalFile> fetch(const std::string& /*path*/) override { return outage(); }
  Result<bool> take_away(const StoredFile& /*file*/, const std::string& /*to*/) override { return outage(); }
};

struct StoredJournal {
  std::shared_ptr<MemoryStore> store = std::make_shared<MemoryStore>();
  ReadRequest request;

  StoredJournal() {
    // So long that no heartbeat falls into a test. The store's times say that each lease has ended.
    adapter_options(request.options).loader.checkpoint_lease = std::chrono::days(1);
    detail::calls_of(request.libraries).open_store = [kept = store](const std::string&, const Options&) {
      return std::shared_ptr<detail::Storage>(kept);
    };
  }

  std::shared_ptr<FileState> lock() const { return must(lock_checkpoint("s3://b/c", request)); }
  std::vector<FileRecord> records() const {
    return must(must(inspect_checkpoint("s3://b/c", request))->from("", 9999));
  }
};

std::vector<FileRecord> pending(const std::string& path) { return {{{path, 1, 2}}}; }

TEST_CASE("a journal of format 1 opens") {
  const detail::JournalEntry entry =
      must(detail::parse_journal_entry(must(detail::read_whole_file(WIDEN_STORED_FOLDER "/journal-1"))));
  CHECK(entry.is_whole);
  CHECK(entry.position.committed == 0);
  CHECK(entry.position.format == FileFormat::csv);
  REQUIRE(entry.records.size() == 2);
  CHECK(entry.records[0].file.path == "s3://lake/in/a ü.csv");
  CHECK(entry.records[0].state == Ingestion::ingested);
  CHECK(entry.records[1].failure.find("INVALID_ENCODING") != std::string::npos);
  CHECK((entry.records[0].file.tag.empty() && !entry.records[0].content));
}

TEST_CASE("a journal of format 2 opens") {
  const std::string text = must(detail::read_whole_file(WIDEN_STORED_FOLDER "/journal-2"));
  const detail::JournalEntry entry = must(detail::parse_journal_entry(text));
  REQUIRE(entry.records.size() == 2);
  CHECK(entry.records[0].file.tag == "40778ab941a534c4cddb86d9c7c1c066-1");
  CHECK(entry.records[1].loaded_as == entry.records[0].file.path);
  // This pins the hash's arithmetic too.
  detail::ContentHash content(4);
  content.add(0, "v\n1\n");
  CHECK(entry.records[1].content == content.of_all());
}

TEST_CASE("a journal of format 3 opens, and one that is cut short or from a later release does not") {
  const std::string text = must(detail::read_whole_file(WIDEN_STORED_FOLDER "/journal-3"));
  const detail::JournalEntry entry = must(detail::parse_journal_entry(text));
  CHECK(entry.records.at(0).passed_over == "Costs in May");
  CHECK(detail::journal_text(entry) == text);
  for (std::size_t size = 0; size < text.size(); ++size)
    REQUIRE(class_of(detail::parse_journal_entry(text.substr(0, size))) == "INVALID_CHECKPOINT");
  CHECK(class_of(detail::parse_journal_entry("widen journal 4\n")) == "UNSUPPORTED_FORMAT_VERSION");
}

TEST_CASE("the hash of a file does not depend on its ranges or their order, and changes with each byte") {
  constexpr std::size_t block = detail::ContentHash::block_bytes;
  std::string bytes(3 * block + 37, 'x');
  const auto hash_of = [](const std::string& all) {
    detail::ContentHash hash(all.size());
    hash.add(0, all);
    return hash.of_all().value();
  };
  detail::ContentHash parts(bytes.size());
  parts.add(2 * block, bytes.substr(2 * block));
  CHECK(!parts.of_all());
  for (int pass = 0; pass < 2; ++pass) parts.add(0, bytes.substr(0, 2 * block));
  CHECK(parts.of_all() == hash_of(bytes));

  for (const std::size_t step : {std::size_t{1000}, block, block + 1, 3 * block}) {
    // A split begins in the middle of a block, which then has to be read afterwards.
    for (const std::size_t first : {std::size_t{0}, block + 5}) {
      std::string varied = bytes;
      for (std::size_t at = 0; at < varied.size(); ++at) varied[at] = static_cast<char>(at % 251);
      detail::ContentHash read(varied.size());
      detail::BlockGatherer gatherer;
      for (std::size_t at = first; at < varied.size(); at += step) gatherer.add(read, at, varied.substr(at, step));
      std::size_t read_again = 0;
      const auto reader = [&](std::uint64_t offset, std::span<char> space) {
        read_again += varied.copy(space.data(), space.size(), offset);
        return Status();
      };
      CHECK(must(read.complete(reader, block)) == hash_of(varied));
      CHECK(read_again == (first == 0 ? 0 : 2 * block));
    }
  }

  std::set<std::int64_t> hashes{hash_of(bytes), hash_of(bytes + '\0')};
  for (const std::size_t start : {std::size_t{0}, block - 20, 3 * block - 3}) {
    for (std::size_t at = start; at < start + 40; ++at) {
      bytes[at] = 'y';
      CHECK(hashes.insert(hash_of(bytes)).second);
      bytes[at] = 'x';
    }
  }
}

TEST_CASE("a large state is stored as changes, is read back from few entries, and has its old entries swept away") {
  const StoredJournal journal;
  std::vector<FileRecord> many(100);
  for (std::size_t i = 0; i < many.size(); ++i) many[i].file.path = std::string(8000, 'x') + std::to_string(i);
  REQUIRE(journal.lock()->save(many, {"id", 7}).has_value());
  for (int run = 0; run < 30; ++run)
    REQUIRE(journal.lock()->save(pending("\xFF\n " + std::to_string(run)), {"id", 7}).has_value());
  REQUIRE(journal.lock()->erase(Strings{many[0].file.path}).has_value());
  const auto is_small = [](const auto& object) { return object.second.size() < 1000; };
  CHECK(std::count_if(journal.store->objects.begin(), journal.store->objects.end(), is_small) > 10);
  CHECK(journal.store->objects.size() < 64);
  journal.store->reads = 0;
  const std::vector<FileRecord> records = journal.records();
  CHECK(journal.store->reads <= 4);
  CHECK(records.size() == 129);
  CHECK(records.back().file == StoredFile{"\xFF\n 9", 1, 2});
  journal.store->objects.erase(journal.store->objects.begin(), std::prev(journal.store->objects.end()));
  journal.store->objects.begin()->second = detail::journal_text({});
  CHECK(class_of(inspect_checkpoint("s3://b/c", journal.request)) == "INVALID_CHECKPOINT");
}

TEST_CASE("an entry whose fate is unknown is settled before anything else is told or stored") {
  for (const bool is_stored : {false, true}) {
    const StoredJournal journal;
    const std::shared_ptr<FileState> state = journal.lock();
    journal.store->is_down = true;
    journal.store->stores_while_down = is_stored;
    CHECK(class_of(state->save(pending("a"), {"id"})) == "IO_ERROR");
    CHECK(class_of(state->from("", 9)) == "IO_ERROR");
    journal.store->is_down = false;
    REQUIRE(state->save(pending("b"), {"id"}).has_value());
    CHECK(journal.records().size() == 2);
  }
}

TEST_CASE("a loader whose checkpoint was taken over stores nothing more") {
  const StoredJournal journal;
  const std::shared_ptr<FileState> first = journal.lock();
  const std::shared_ptr<FileState> second = journal.lock();
  CHECK(class_of(first->save(pending("a"), {"id"})) == "CHECKPOINT_IN_USE");
  CHECK(class_of(first->progress()) == "CHECKPOINT_IN_USE");
  REQUIRE(second->save(pending("b"), {"id"}).has_value());
  REQUIRE(journal.records().size() == 1);
  CHECK(journal.records()[0].file.path == "b");
}

TEST_CASE("the events of S3, of SNS and of Event Grid") {
  using detail::StoreEvent;
  using Events = std::optional<std::vector<StoreEvent>>;
  const std::string s3 =
      R"({"Records":[{"eventName":"ObjectCreated:Copy","s3":{"bucket":{"name":"b"},"object":{"key":"a+b%2B%C3%A4"}}},)"
      R"({"eventName":"ObjectRemoved:Delete","s3":{"bucket":{"name":"b"},"object":{"key":"c"}}}]})";
  const Events both{{{StoreEvent::Kind::new_file, "", "b", "a b+ä"}, {StoreEvent::Kind::other, "", "b", "c"}}};
  CHECK(detail::events_in(s3) == both);
  CHECK(detail::events_in(R"({"Type":"Notification","Message":)" + json_string(s3) + "}") == both);
  CHECK(detail::events_in(R"([{"specversion":"1.0","type":"Microsoft.Storage.BlobCreated","source":"/x/acme",)"
                          R"("subject":"/blobServices/default/containers/c/blobs/blobs/a+%20"}])") ==
        Events{{{StoreEvent::Kind::new_file, "acme", "c", "blobs/a+%20"}}});
  CHECK(detail::events_in(R"({"source":"aws.s3","detail-type":"Object Created",)"
                          R"("detail":{"bucket":{"name":"b"},"object":{"key":"a+b"}}})") ==
        Events{{{StoreEvent::Kind::new_file, "", "b", "a+b", "a b"}}});
  for (const char* call : {"CreateFile", "SftpCreate", "SftpWrite", "AppendBlock"})
    CHECK(!detail::closes_azure_file(call));
  for (const char* call : {"PutBlob", "PutBlockList", "CopyBlob", "FlushWithClose", "SftpCommit"})
    CHECK(detail::closes_azure_file(call));
  CHECK(detail::events_in(R"({"Event":"s3:TestEvent"})") == Events(std::vector<StoreEvent>()));
  for (const char* other : {"", "7", "{}", R"({"Records":[]})", R"({"subject":"/blobServices/default/containers/c"})"})
    CHECK(!detail::events_in(other));
}

TEST_CASE("an Azure URL gives the account and its endpoints, and a key serves only its own account") {
  Options options;
  adapter_options(options).store.azure_connection_string =
      "AccountName=acme;AccountKey=a2V5==;EndpointSuffix=example.test";
  const auto account = [&](const char* url) { return must(detail::azure_account(detail::StoreUrl(url), options)); };
  CHECK(account("az://c/p").key == "a2V5==");
  CHECK(account("az://c/p").queue_endpoint == "https://acme.queue.example.test");
  CHECK(account("abfss://c@acme.dfs.core.chinacloudapi.cn").blob_endpoint == "https://acme.blob.core.chinacloudapi.cn");
  CHECK(account("abfss://c@other/p").key != "a2V5==");
  CHECK(account("abfss://c@other/p").blob_endpoint == "https://other.blob.core.windows.net");
  adapter_options(options).store.azure_sas_token = "?sig=x";
  CHECK(account("az://c/p").key.empty());
  CHECK(account("az://c/p").token == "sig=x");
}

TEST_CASE("no key is taken in a URL, or left in a message") {
  for (const char* url : {"s3://key:hush@b/p", "gs://hush@b", "az://c/p?sv=1&sig=hush", "s3://b/p?X-Amz-Signature=hush",
                          "gs://b/p?x-goog-credential=hush", "s3:///p"}) {
    const Status status = detail::check_location(url);
    REQUIRE(class_of(status) == "UNSUPPORTED_LOCATION");
    CHECK(status.error().to_string().find("hush") == std::string::npos);
  }
  CHECK(detail::without_secrets("From 'https://a/b?sv=1&sig=x%3D'? (https://c?k=y) top-secret.", {"top-secret", ""}) ==
        "From 'https://a/b'? (https://c) ***.");
}

}  // namespace
}  // namespace widen::test
