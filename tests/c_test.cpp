// The C interface, through its shared library. tests/vendor/c/ calls it from C itself.
#include "scratch_folder.hpp"
#include "seeded.hpp"
#include "widen/widen.h"
#include "widen/widen.hpp"

namespace widen::test { namespace {

using OwnedFeed = std::unique_ptr<widen_feed, decltype(&widen_feed_free)>;

std::string class_of_c(widen_error* error) {
  std::string name = error == nullptr ? "no error" : error->error_class;
  widen_error_free(error);
  return name;
}

OwnedFeed opened_in_c(std::vector<widen_option> options = {}, const char* state = nullptr) {
  widen_feed* feed = nullptr;
  REQUIRE(class_of_c(widen_feed_open(options.data(), options.size(), state, &feed)) == "no error");
  return {feed, widen_feed_free};
}

std::string lines_of_stream(ArrowArrayStream& stream) {
  std::string lines;
  const Status read = for_each_batch(must(import_stream(&stream)).next, [&](const RecordBatch& batch) {
    lines += to_json_lines(batch);
    return Status();
  });
  return read ? without_nulls(lines) : read.error().message;
}

/// The bytes are gone before the first row is asked for.
std::string read_in_c(const OwnedFeed& feed, const char* name, std::string bytes) {
  ArrowArrayStream stream;
  widen_error* const error = widen_feed_read_bytes(feed.get(), name, bytes.data(), bytes.size(), &stream);
  bytes.assign(bytes.size(), '?');
  CHECK((stream.release == nullptr) == (error != nullptr));
  return error != nullptr ? class_of_c(error) : lines_of_stream(stream);
}

TEST_CASE("C and C++ go on with each other's feeds") {
  Feed first;
  must(first.read<Csv>("id,price\n1,\"1.250,50\"\n"));
  const OwnedFeed feed = opened_in_c({{"threads", "1"}}, first.state().c_str());
  CHECK(read_in_c(feed, "2.csv", "id,price,paid\n2,1.250,true\n") == R"({"id":2,"price":1250.00,"paid":true})");
  const widen_change* const change = widen_feed_change(feed.get(), 0);
  REQUIRE(change != nullptr);
  CHECK(Strings{change->kind, change->path, change->from, change->to} == Strings{"added", "paid", "VOID", "BOOLEAN"});
  CHECK(widen_feed_change(feed.get(), 1) == nullptr);
  must(first.read<Csv>("id,price,paid\n2,1.250,true\n"));
  CHECK(widen_feed_state(feed.get()) == first.state());
  CHECK(std::string_view(widen_version()) == library_version);
}

TEST_CASE("the reader behind C and a Feed give the same rows and states") {
  for_each_seed(90, [](RandomData& random, FileFormat format) {
    const std::string name = std::array{"a.csv", "a.json", "a.xml"}[static_cast<std::size_t>(format)];
    const OwnedFeed in_c = opened_in_c();
    Feed feed;
    for (int day = 0; day < 3; ++day) {
      const std::string text = RandomData(static_cast<unsigned>(random.below(1000))).text(format, 1 + random.below(40));
      const Result<Feed::Step> step = feed_step(feed, format, text, {name});
      REQUIRE(read_in_c(in_c, name.c_str(), text) ==
              (step ? without_nulls(to_json_lines(step->rows)) : class_of(step)));
      REQUIRE(widen_feed_state(in_c.get()) == feed.state());
    }
  });
}

TEST_CASE("bytes from C read as a file does") {
  using namespace std::string_literals;
  CHECK(read_in_c(opened_in_c(), "a.csv", "\xFF\xFEv\0\n\0\xF8\0\n\0"s) == R"({"v":"ø"})");
  CHECK(read_in_c(opened_in_c(), "a.xml", "<d><r><v>1</v></r><r><v>2</v></r></d>") == R"({"v":1} {"v":2})");
  CHECK(read_in_c(opened_in_c({{"format", "json"}}), "upload", R"({"v":1})") == R"({"v":1})");
  CHECK(read_in_c(opened_in_c(), "a.csv", "").empty());

  const OwnedFeed feed = opened_in_c();
  CHECK(read_in_c(feed, "a.csv", "Report\n\na,b\n1,2\n3,4\n") == R"({"a":1,"b":2} {"a":3,"b":4})");
  std::string notes;
  for (std::size_t i = 0; widen_feed_note(feed.get(), i) != nullptr; ++i) notes += widen_feed_note(feed.get(), i);
  CHECK(notes.find("passed over") != std::string::npos);
}

TEST_CASE("the stream of some paths outlives its feed") {
  const ScratchFolder folder;
  folder.write("1.csv", "v\n1\n");
  folder.write("2.csv", "v\n2.5\n");
  const char* const paths = folder.path().c_str();
  ArrowArrayStream stream;
  REQUIRE(class_of_c(widen_feed_read_paths(opened_in_c().get(), &paths, 1, &stream)) == "no error");
  CHECK(lines_of_stream(stream) == R"({"v":1.00} {"v":2.50})");
}

TEST_CASE("an error reaches C with its place, and leaves the feed as it was") {
  const OwnedFeed feed = opened_in_c({{"mode", "FAILFAST"}});
  read_in_c(feed, "1.json", R"({"a":1})");
  const std::string state = widen_feed_state(feed.get());
  const std::string_view bad = "{\"a\":1,\"b\":1}\n{oops\n";
  ArrowArrayStream stream;
  widen_error* const error = widen_feed_read_bytes(feed.get(), "2.jsonl", bad.data(), bad.size(), &stream);
  REQUIRE(error != nullptr);
  CHECK((error->kind == WIDEN_BAD_INPUT && error->line == 2 && std::string_view(error->file) == "2.jsonl"));
  CHECK(class_of_c(error) == errors::malformed_record);
  CHECK(read_in_c(feed, "upload", "a\n1\n") == errors::cf_file_format_required);
  CHECK(read_in_c(feed, "a.parquet", "PAR1") == errors::missing_feature);
  CHECK(widen_feed_state(feed.get()) == state);
}

TEST_CASE("a wrong call from C is an error") {
  widen_feed* feed = nullptr;
  const auto refusal = [&](widen_option option) { return class_of_c(widen_feed_open(&option, 1, nullptr, &feed)); };
  CHECK(refusal({"heder", "true"}) == errors::cf_unknown_option_keys_error);
  CHECK(refusal({"schemaLocation", "s"}) == errors::unsupported_option);
  CHECK(refusal({"threads", "0"}) == errors::invalid_option_value);
  CHECK(refusal({"header", nullptr}) == errors::invalid_option_value);
  CHECK(class_of_c(widen_feed_open(nullptr, 0, "", &feed)) == errors::invalid_feed_state);
  CHECK(feed == nullptr);
  ArrowArrayStream stream;
  CHECK(class_of_c(widen_feed_read_bytes(nullptr, "a.csv", "", 0, &stream)) == errors::invalid_option_value);
  CHECK(class_of_c(widen_feed_read_paths(opened_in_c().get(), nullptr, 1, &stream)) == errors::invalid_option_value);
}

}}  // namespace widen::test
