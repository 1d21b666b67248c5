#include "example/logfmt.hpp"
#include "oracles/oracles.hpp"
#include "oracles/random_export.hpp"
#include "random_data.hpp"
#include "scratch_folder.hpp"
#include "support.hpp"
#include "widen/adapters/reader.hpp"
#include "widen/detail/testing/ways.hpp"

namespace widen::test { namespace {

/// All that a read tells. The rows before an error are left out, since they depend on where batches end.
std::string outcome_of(const ReadRequest& request) {
  Result<Reader> reader = Reader::open(request);
  if (!reader) return reader.error().to_string();
  std::string out = to_json(reader->schema()) + serialize(must(profile_files(request)).profile);
  while (true) {
    const Result<std::optional<RecordBatch>> batch = reader->next();
    if (!batch) return batch.error().to_string();
    if (!*batch) break;
    out += to_json_lines(**batch);
  }
  const Summary& summary = reader->summary();
  for (const auto& [key, misfits] : summary.misfits) {
    out += path_text(key.first) + " " + std::to_string(misfits.count) + " " + std::to_string(misfits.line);
  }
  for (const auto& [what, count] : summary.passed_over) out += what + std::to_string(count);
  return out + to_json(reader->recipe()) + std::to_string(summary.first_malformed.line) +
         detail::join_text(summary.notices, "\n");
}

TEST_CASE("threads change nothing in what sniffing finds") {
  const ScratchFolder folder;
  for (unsigned seed = 0; seed < seeds(60); ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const FileFormat format = seed % 5 < 3 ? FileFormat::csv : seed % 5 == 3 ? FileFormat::json : FileFormat::xml;
    std::string text = format == FileFormat::csv    ? oracles::export_of_seed(seed, false)
                       : format == FileFormat::json ? R"({"n":1,"rows":[)"
                                                    : "<all>";
    for (int row = 0; row < 20 && format != FileFormat::csv; ++row) {
      const std::string value = random.one_of({"NA", "14.3.2026", "2026-03-14"});
      text += format == FileFormat::json ? R"({"v":")" + value + "\"},"
                                         : "<g n='" + std::to_string(row / 3) + "'><r>" + value + "</r><x>1</x></g>";
    }
    text += format == FileFormat::json ? R"({"v":null}],"more":false})" : format == FileFormat::xml ? "</all>" : "";
    ReadRequest request{{folder.write("input", text)},
                        options_of({"sniff=true", "includeAncestors=true",
                                    random.one_of({"rowTag=r", "skipFooter=2", "header=true", "headroom=true"})})};
    request.options.format = format;
    request.threads = 1;
    const std::string expected = outcome_of(request);
    request.threads = 2 + seed % 3;
    request.options.tuning.split_size = 10 + random.below(90);
    CHECK(outcome_of(request) == expected);
  }
}

TEST_CASE("threads and the size of their splits change nothing") {
  const ScratchFolder folder;
  for (unsigned seed = 0; seed < seeds(90); ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const auto format = static_cast<FileFormat>(seed % 3);
    ReadRequest request{
        {}, options_of({"rowTag=r", random.one_of({"schemaHints=a INT", "mode=PERMISSIVE", "mode=FAILFAST"})})};
    request.options.format = format;
    for (const char* name : {"first", "second"}) {
      const std::string text = random.text(format, 30);
      request.paths.push_back(folder.write(name, random.below(3) == 0 ? random.damaged(text) : text));
    }
    request.threads = 1;
    const std::string expected = outcome_of(request);
    request.threads = 2 + seed % 4;
    request.options.tuning.split_size = 20 + random.below(900);
    request.options.tuning.block_size = 16 + random.below(500);
    const std::string actual = outcome_of(request);
    const bool is_same = actual == expected;
    REQUIRE_MESSAGE(is_same, detail::first_difference(expected, actual));
  }
}

/// It has no State, so a file of it is never split.
struct WholeFileLogfmt {
  static constexpr Syntax syntax = Logfmt::syntax;
  explicit WholeFileLogfmt(const Options& /*options*/) {}
  static Result<Parsed> parse(Batch& batch) { return Logfmt::parse(batch); }
};

TEST_CASE("a format of a user's own reads files of any name, on any number of threads") {
  const ScratchFolder folder;
  std::string text;
  for (int row = 0; row < 300; ++row)
    text += "level=info ms=" + std::to_string(row) + (row == 250 ? ".5 stray\n" : "\n");
  folder.write("a.log", text);
  folder.write("b.json", "ms=3000000000\n");
  ReadRequest request{.paths = {folder.path()}, .threads = 1, .parser = file_parser<Logfmt>()};
  const std::string expected = outcome_of(request);
  CHECK(to_ddl(must(infer_files(request)).schema) == "level STRING, ms BIGINT, _corrupt_record STRING");
  CHECK(expected.ends_with("251"));
  request.threads = 3;
  request.options.tuning.split_size = 100;
  CHECK(outcome_of(request) == expected);
  request.parser = file_parser<WholeFileLogfmt>();
  CHECK(outcome_of(request) == expected);
}

TEST_CASE("short rows under a wide schema come in small batches, to the end of the file") {
  const ScratchFolder folder;
  Schema wide;
  while (wide.fields.size() < 8000) wide.fields.push_back({"k" + std::to_string(wide.fields.size()), decimal(9, 2)});
  std::string json = R"({"k1":1,"pad":")" + std::string(100'000, 'x') + "\"}\n";
  std::string csv = "k0\n1234\n";
  for (int row = 0; row < 3000; ++row) {
    json += "{}\n";
    csv += "1234\n";
  }
  for (const std::string& path : {folder.write("a.json", json), folder.write("a.csv", csv)}) {
    Reader reader = must(Reader::open({{path}, options_of({"schemaEvolutionMode=rescue", "header=true"}), wide}));
    std::size_t most = 0;
    CHECK(for_each_batch([&] { return reader.next(); },
                         [&](const RecordBatch& batch) {
                           most = std::max(most, batch.rows());
                           return Status();
                         }));
    CHECK((reader.summary().rows == 3001 && most < 1000));
  }
}

TEST_CASE("a split that begins inside quotes is done again") {
  const ScratchFolder folder;
  std::string text = "id,note\n";
  for (int row = 0; row < 50; ++row) text += std::to_string(row) + ",\"\n1,looks\n2,like\n3,rows\n\"\n";
  ReadRequest request{{folder.write("notes.csv", text)}};
  request.threads = 3;
  for (request.options.tuning.split_size = 5; request.options.tuning.split_size < 40;
       ++request.options.tuning.split_size) {
    CHECK(must(profile_files(request)).profile.rows() == 50);
  }
}

}  // namespace
}  // namespace widen::test
