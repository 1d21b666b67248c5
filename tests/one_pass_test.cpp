#include <zstd.h>

#include "oracles/oracles.hpp"
#include "oracles/random_export.hpp"
#include "scratch_folder.hpp"
#include "seeded.hpp"
#include "widen/adapters/reader.hpp"
#include "widen/detail/testing/one_pass_properties.hpp"
#include "widen/formats.hpp"
#include "widen/json.hpp"

namespace widen::test { namespace {

/// Gives rows whose columns begin late, and change their kind of value on the way.
std::string drifting_text(RandomData& random, FileFormat format, std::size_t rows) {
  const std::vector<Strings> kinds{{"1", "-7", "0"},
                                   {"1", "0", "-0"},
                                   {"3000000000", "5"},
                                   {"1.50", "0.00", "2"},
                                   {"0.123456", "-2.5"},
                                   {"1e3", "108.65348718559572"},
                                   {"9223372036854775808"},
                                   {"N/A", "4"},
                                   {"N/A", "-", ""},
                                   {"2026-03-14"},
                                   {"2026-03-14 10:00:00"},
                                   {"14.3.2026"},
                                   {"true", "false"},
                                   {"word", " ", "7"},
                                   {"[]", "{}", ""},
                                   {"[1]", R"({"x":1})", R"({"x":2.5,"X_":null,"y":[]})"},
                                   {""}};
  const Strings names{"a", "b", "c d", random.one_of({"e", "e", "c_d", "A"})};
  std::vector<std::size_t> habits(names.size());
  for (std::size_t& habit : habits) habit = random.one_in(3) ? kinds.size() - 1 : random.below(kinds.size());
  std::string out = format == FileFormat::csv ? join_text(names, ",") + "\n" : format == FileFormat::xml ? "<d>" : "";
  for (std::size_t row = 0; row < rows; ++row) {
    if (random.one_in(rows / 3)) habits[random.below(habits.size())] = random.below(kinds.size());
    Strings cells;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string value = kinds[habits[i]][random.below(kinds[habits[i]].size())];
      const bool is_nested = value.starts_with('[') || value.starts_with('{');
      const bool is_token = is_nested || value == "true" || value == "false" ||
                            (!value.empty() && value != "-" && value.size() != 9 &&
                             value.find_first_not_of("0123456789.e", 1) == std::string::npos && value != " ");
      const std::string tag = clean_name(names[i]);
      const std::string element = join_text(Strings{"<", tag, ">", is_nested ? "<x>1</x>" : value, "</", tag, ">"}, "");
      if (format == FileFormat::csv) cells.push_back(is_nested ? "" : value);
      if (format == FileFormat::csv || (value.empty() && habits[i] % 2 == 0 && row < rows / 2)) continue;
      cells.push_back(format == FileFormat::xml ? element + (value == "[1]" ? element : "")
                                                : json_string(names[i]) + ":" +
                                                      (value.empty() ? "null"
                                                       : is_token    ? value
                                                                     : json_string(value)));
    }
    if (random.one_in(3 * rows)) cells.emplace_back("surplus");
    out += format == FileFormat::csv    ? join_text(cells, ",") + "\n"
           : format == FileFormat::json ? "{" + join_text(cells, ",") + "}\n"
                                        : "<r>" + join_text(cells, "") + "</r>\n";
  }
  return out + (format == FileFormat::xml ? "</d>" : "");
}

Options drifting_options(RandomData& random) {
  return options_of(
      {"rowTag=r", random.one_of({"preset=sniff", "preset=sniff", "preset=auto"}),
       random.one_of({"header=true", "header=true", "nullValue=N/A", "schemaHints=b INT", "mode=DROPMALFORMED",
                      "dropFieldIfAllNull=true", "schemaEvolutionMode=addNewColumns"})});
}

TEST_CASE("one pass gives what two give, however the schema drifts") {
  for_each_seed(240, [](RandomData& random, FileFormat format) {
    const std::string earlier = random.one_in(4) ? drifting_text(random, format, 6) : "";
    const std::string data =
        random.one_in(6) ? random.text(format, 30) : drifting_text(random, format, 6 + random.below(90));
    CAPTURE(data);
    REQUIRE(check_one_pass(oracles::parser_of(format), {data, drifting_options(random), earlier}) == "");
  });
}

/// Tells whether rows that were guessed from `first` must be read again once `late` has come.
bool needs_text_again(const std::string& first, const std::string& late, const Strings& settings = {"sniff=true"}) {
  const Options options = options_of(settings);
  GuessingConverter converter(options, {}, {ProfileDepth::advice}, {});
  REQUIRE(tokenize<Json>(first + "\n" + first + "\n", options, converter));
  converter.finish();
  const Sniffed found = must(sniff<Json>(first + "\n" + late + "\n", options));
  const Schema schema = must(infer(found.profile, found.options)).schema;
  return Mending(std::move(converter.take_rows().at(0)), schema, found.options, true).needs_batches();
}

TEST_CASE("a column that only widens, begins or gets a null marker is mended without its text") {
  CHECK(!needs_text_again(R"({"v":1})", R"({"v":9223372036854775808})"));
  CHECK(!needs_text_again(R"({"v":[{"w":0}]})", R"({"v":[{"w":0.123456,"new":true}]})"));
  CHECK(!needs_text_again(R"({"v":"2026-03-14"})", R"({"v":"2026-03-14 10:00:00"})"));
  CHECK(!needs_text_again(R"({"v":null})", R"({"v":{"w":1},"new":1})"));
  CHECK(!needs_text_again(R"({"v":1})", R"({"v":"N/A"})"));
  CHECK(!needs_text_again(R"({"v":"N/A"})", R"({"v":1})"));

  CHECK(needs_text_again(R"({"v":1.50})", R"({"v":"word"})"));
  CHECK(needs_text_again(R"({"v":-0})", R"({"v":0.123456})"));
  CHECK(needs_text_again(R"({"a":1,"v":[]})", R"({"v":[1]})"));
}

TEST_CASE("a null marker of a guess is text again once its column stays text") {
  std::string data = "v,w\n1,1\n2,1\n";
  for (int row = 0; row < 200; ++row) data += "N/A,1\n";
  CHECK(check_one_pass(parse_as<Csv>, {data + "word,1\n", Options::sniffing()}) == "");
}

std::string packed(const std::string& text) {
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  const std::size_t size = ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), 1);
  REQUIRE(ZSTD_isError(size) == 0);
  return bytes.substr(0, size);
}

std::string read_with_room(ReadRequest request, std::uint64_t room) {
  adapter_options(request.options).files.max_buffered_bytes = room;
  Result<Reader> reader = Reader::open(request);
  if (!reader) return reader.error().to_string();
  std::vector<RecordBatch> batches;
  const Status read = for_each_batch([&] { return reader->next(); },
                                     [&](RecordBatch& batch) {
                                       batches.push_back(std::move(batch));
                                       batches.back().summary = {};
                                       batches.back().summary.rows = batches.back().rows();
                                       return Status();
                                     });
  // The reader's own summary also has the batches without rows.
  batches.emplace_back().summary = reader->summary();
  std::string lines;
  for (const auto& [key, misfits] : reader->summary().misfits) lines += misfits.file + std::to_string(misfits.line);
  return read ? to_json(reader->schema()) + describe_together(batches) + lines : read.error().to_string();
}

TEST_CASE("the room for buffered rows changes nothing, with any threads, and for packed files too") {
  for_each_seed(120, [](RandomData& random, FileFormat format) {
    const ScratchFolder folder;
    ReadRequest request{{folder.path()}, drifting_options(random)};
    const std::string extension = std::array{".csv", ".jsonl", ".xml"}[static_cast<std::size_t>(format)];
    for (std::size_t file = 1 + random.below(4); file-- > 0;) {
      const std::string text = format == FileFormat::csv && random.one_in(8)
                                   ? oracles::export_of_seed(narrow(random.below(1000)), false)
                                   : drifting_text(random, format, 6 + random.below(70));
      const std::string name = random.one_of({"", "", "", "k=1/", "k=1.5/"}) + std::to_string(file) + extension;
      random.one_in(3) ? folder.write(name + ".zst", packed(text)) : folder.write(name, text);
    }
    request.options.allow_foreign_files = true;
    request.options.include_metadata = random.one_in(6);
    if (random.one_in(3)) adapter_options(request.options).files.sample_files = 1;
    // A table refuses some texts, which are then rescued under the name of their own file.
    request.limits.text_test_for = [](const Field&) { return [](std::string_view text) { return text != "word"; }; };
    request.threads = 1;
    const std::string expected = read_with_room(request, 0);
    for (const std::uint64_t room : {1U, 20'000U, 1U << 30U}) {
      request.threads = narrow(1 + random.below(3));
      request.options.tuning.split_size = random.one_in(3) ? 0 : 100 + random.below(900);
      request.options.tuning.block_size = 16 + random.below(300);
      CAPTURE(room);
      const std::string actual = read_with_room(request, room);
      const bool is_same = actual == expected;
      REQUIRE_MESSAGE(is_same, first_difference(expected, actual));
    }
  });
}

TEST_CASE("a file whose rows are buffered is not read again") {
  const ScratchFolder folder;
  std::string text = "id,late,amount\n";
  for (int row = 0; row < 200'000; ++row) {
    text += std::to_string(row) + (row < 30'000 ? "," : ",7");
    text += row < 190'000 ? ",1\n" : row % 2 == 0 ? ",N/A\n" : ",2.5\n";
  }
  for (const auto& [path, room] :
       {std::pair(folder.write("a.csv", text), "1g"), {folder.write("a.csv.zst", packed(text)), "1"}}) {
    ReadRequest::Progress progress;
    ReadRequest request{.paths = {path}, .threads = 1, .progress = &progress};
    REQUIRE(set_option(request.options, "maxBufferedBytes", room));
    Reader reader = must(Reader::open(request));
    CHECK(to_ddl(reader.settled()) == "id BIGINT, late BIGINT, amount DECIMAL(18,2)");
    progress.done = 0;
    CHECK(for_each_batch([&] { return reader.next(); }, [](const RecordBatch&) { return Status(); }));
    CHECK((reader.summary().rows == 200'000 && reader.summary().null_markers == 5000));
    CHECK_MESSAGE(progress.done == 0, request.paths[0]);
  }
}

}  // namespace
}  // namespace widen::test
