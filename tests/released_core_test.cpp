// Uses each public name of the core as release 0.1.0 has it. A later release may add to this file, and never takes from
// it: a line that stops compiling here stops a user's program too.
#include <chrono>

#include "support.hpp"
#include "widen/json.hpp"

namespace widen::test { namespace {

template <class... Enums>
constexpr bool count_from_zero(Enums... values) {
  int next = 0;
  return (... && (static_cast<int>(values) == next++));
}

static_assert(count_from_zero(ErrorKind::bad_input, ErrorKind::bad_usage, ErrorKind::schema_evolved,
                              ErrorKind::new_columns, ErrorKind::interrupted));
static_assert(count_from_zero(FileFormat::csv, FileFormat::json, FileFormat::xml, FileFormat::parquet, FileFormat::avro,
                              FileFormat::orc, FileFormat::text, FileFormat::binary_file));
static_assert(count_from_zero(CleanSource::off, CleanSource::move, CleanSource::remove));
static_assert(count_from_zero(WidenBy::metadata, WidenBy::rewrite));
static_assert(count_from_zero(ParseMode::permissive, ParseMode::drop_malformed, ParseMode::fail_fast));
static_assert(count_from_zero(EvolutionMode::add_new_columns, EvolutionMode::add_new_columns_with_type_widening,
                              EvolutionMode::rescue, EvolutionMode::fail_on_new_columns, EvolutionMode::none));
static_assert(count_from_zero(TypeId::void_type, TypeId::boolean, TypeId::int8, TypeId::int16, TypeId::int32,
                              TypeId::int64, TypeId::float32, TypeId::float64, TypeId::decimal, TypeId::date,
                              TypeId::timestamp, TypeId::timestamp_ntz, TypeId::string, TypeId::binary, TypeId::array,
                              TypeId::map, TypeId::structure));
static_assert(count_from_zero(ChangeKind::added, ChangeKind::removed, ChangeKind::widened, ChangeKind::replaced));
static_assert(count_from_zero(RescueReason::type_mismatch, RescueReason::unknown_column, RescueReason::other_case,
                              RescueReason::duplicate, RescueReason::surplus_cell, RescueReason::mixed_content));
static_assert(count_from_zero(CellKind::null, CellKind::text, CellKind::csv_quoted, CellKind::xml_text,
                              CellKind::xml_attribute, CellKind::json_string, CellKind::json_escaped,
                              CellKind::json_token, CellKind::object, CellKind::xml_mixed, CellKind::array));
static_assert(count_from_zero(Role::member, Role::attribute, Role::text, Role::element, Role::surplus,
                              Role::partition));
static_assert(Format<Csv> && Format<Json> && Format<Xml> && Sink<Profiler> && Sink<Converter>);
static_assert(Csv::syntax == Syntax::csv && Json::syntax == Syntax::json && Xml::syntax == Syntax::xml);
static_assert(!library_version.empty() && max_decimal_precision == 38);

Schema ddl(const char* text) { return must(parse_ddl(text)); }

TEST_CASE("released: errors") {
  const Error error{ErrorKind::bad_usage, "CLASS", "It fails", "Mend it", "a.csv", 2, 3};
  CHECK(error ==
        Error{error.kind, error.error_class, error.message, error.remedy, error.file, error.line, error.column});
  const auto tried = [&](const Result<int>& given) -> Status {
    WIDEN_TRY(given);
    return {};
  };
  CHECK(tried(error).error().to_string() == "a.csv:2:3: [CLASS] It fails. Mend it.");
  CHECK(tried(1).has_value());
}

TEST_CASE("released: the fields of Options, in their order") {
  using namespace std::chrono_literals;
  // clang-format off
  const Options given{
      .format = FileFormat::csv, .encoding = "UTF-8", .mode = ParseMode::permissive, .corrupt_record_column = "bad",
      .rescued_data_column = "rest", .rescues_by_default = true, .reader_case_sensitive = true, .multi_line = true,
      .either_json_layout = true, .schema_location = "", .schema_hints = "n BIGINT",
      .schema_evolution_mode = EvolutionMode::rescue, .restart_on_evolve = true, .infer_column_types = true,
      .prefers_decimal = true, .widen_dates = true, .sample_files = 1, .sample_bytes = 1, .partition_columns = Strings{},
      .include_metadata = false, .null_value = "-", .date_format = "dd.MM.yyyy", .timestamp_format = "", .time_zone = "",
      .zone_offset = ZoneOffset(), .decimal_separator = ',', .thousands_separator = "", .separator = ";", .quote = '\'',
      .escape = '\'', .comment = '#', .header = true, .skip_rows = 1, .line_separator = "",
      .ignore_leading_white_space = true, .ignore_trailing_white_space = true, .column_names = {},
      .primitives_as_string = false, .infer_timestamp = true, .drop_field_if_all_null = false, .row_tag = "r",
      .attribute_prefix = "@", .value_tag = "text", .exclude_attribute = false, .ignore_namespace = false,
      .ignore_surrounding_spaces = true, .whole_text = false, .checkpoint_location = "", .include_existing_files = true,
      .allow_overwrites = false, .max_files_per_trigger = 1, .max_bytes_per_trigger = 1, .path_glob_filter = "",
      .modified_after = "", .modified_before = "", .ignore_corrupt_files = false, .ignore_missing_files = false,
      .use_notifications = true, .backfill_interval = 1s, .clean_source = CleanSource::off, .clean_source_retention = 1s,
      .move_destination = "", .merge_schema = true, .overwrite_schema = false, .enable_type_widening = true,
      .new_tables_may_widen = true, .widen_by = WidenBy::metadata, .partition_by = Strings{}, .s3_endpoint = "",
      .s3_region = "", .s3_access_key = "", .s3_secret_key = "", .s3_session_token = "", .s3_single_writer = false,
      .max_nesting_depth = 9, .max_columns = 9, .max_record_size = 99, .tuning = {}};
  // clang-format on
  const std::string text = "title\nn;x;day\n#\n1;2,5;09.03.2025\n-;-;-\n";
  CHECK(to_ddl(must(infer(must(profile<Csv>(text, given)), given)).schema) == "n BIGINT, x DECIMAL(2,1), day DATE");
  Options preset = Options::automatic(given);
  CHECK(set_option(preset, "cloudFiles.schemaHints", "x STRING"));
  CHECK((preset.schema_hints == "x STRING" && Options::automatic().restart_on_evolve));
}

TEST_CASE("released: types and schemas") {
  Schema all;
  for (const Scalar type : {void_type, boolean, int8, int16, int32, int64, float32, float64, decimal(9, 2), date,
                            timestamp, timestamp_ntz, string, binary})
    all.fields.push_back({"c" + std::to_string(all.fields.size()), type});
  CHECK(must(parse_schema_json(to_json(all))) == must(parse_ddl(to_ddl(all))));
  const Scalar joined = join(int32, Scalar{TypeId::decimal, 5, 2}).value_or(void_type);
  CHECK((joined.id == TypeId::decimal && joined.precision == 12 && joined.scale == 2));
  CHECK((is_integer(int8) && integer_digits(int64) == 20 && widens_to(date, timestamp_ntz) && can_cast(string, date)));
  const Field field{.name = "f", .type = Type::map(string, int32), .nullable = false, .metadata = {}, .declared = true};
  const Type nested = Type::array(Type::structure({field}));
  CHECK((nested.is_nested() && nested.id() == nested.scalar.id && nested.fields[0].name == "element"));
  CHECK(must(parse_type(to_ddl(nested))) == nested);
  CHECK(to_string(ddl("a INT")) == "a: INT\n");
}

TEST_CASE("released: merging") {
  const Merged merged = merge(ddl("a INT"), ddl("a BIGINT"));
  REQUIRE((merged && merged.changes.size() == 1));
  const Change change = diff(ddl("a INT"), merged.schema).at(0);
  CHECK(Change{change.kind, change.path, change.from, change.to, change.value, change.file, change.line}.to_string() ==
        "a: INT -> BIGINT");
  const Conflict conflict = merge(ddl("a INT"), ddl("a DATE")).conflict.value_or(Conflict{});
  CHECK((conflict.path == Path{"a"} && conflict.left == int32 && conflict.right == date));
}

TEST_CASE("released: the plans of writes") {
  const Schema table = ddl("a INT, b INT");
  const WriteRules rules{.merge_schema = true, .widen_types = true, .null_is_int = false};
  const WritePlan plan = must(plan_append(table, ddl("b BIGINT"), rules));
  const Assignment& first = plan.assignments.at(0);
  CHECK((plan.changes.size() == 1 && first.column == Path{"b"} && first.source == 0 && first.from == first.to));
  const ColumnMatch match{.by_name = false, .columns = {"b"}};
  for (const Result<WritePlan>& other :
       {plan_insert(table, ddl("x BIGINT"), match, rules), plan_copy(table, ddl("x BIGINT"), match, rules),
        plan_merge_star(table, ddl("b BIGINT"), rules), plan_merge(table, table, {{"b"}}, ddl("x BIGINT"), rules),
        plan_change_type(table, {"b"}, int64, rules)})
    CHECK(must(other).schema == plan.schema);
  const ColumnPosition position{.is_first = false, .after = "b"};
  CHECK(must(plan_add_column(table, {"c"}, {"", date}, position)).schema == ddl("a INT, b INT, c DATE"));
  CHECK(must(plan_move_column(table, {"a"}, position)).schema == ddl("b INT, a INT"));
  CHECK(must(plan_rename_column(table, {"a"}, "c")).schema == ddl("c INT, b INT"));
  CHECK(must(plan_drop_column(table, {"a"})).schema == ddl("b INT"));
}

TEST_CASE("released: profiles, inference and evolution") {
  const Source source{
      .name = "a", .order = 1, .path = "/a", .partitions = {{"p", "1"}}, .size = 9, .modified_micros = 1};
  Profile evidence = must(profile<Json>("{\"v\":1}\n{\n", Options::automatic(), source));
  evidence.merge(must(profile<Csv>("v\nN/A\n")));
  CHECK((evidence.rows() == 3 && evidence.malformed() == 1 && source.full_path() == "/a"));
  CHECK(must(parse_profile(serialize(evidence))) == evidence);
  const Inference first = must(infer(evidence));
  const Explanation why = must(explain(evidence)).at(0);
  CHECK((why.path == Path{"v"} && why.type == string && why.nulls == 1 && why.reason != why.advice));
  const Evolution step = must(evolve(first.schema, must(profile<Csv>("w\n1\n"))));
  CHECK((step.schema.fields.size() == 4 && step.changes.size() == 1 && step.warnings == first.warnings));
}

TEST_CASE("released: rows, and what was rescued") {
  RecordBatch batch = must(convert<Csv>("v\nx\n1,2\n", ddl("v INT"), options_of({"sep=,"}), {"a.csv"}));
  CHECK((batch.rows() == 2 && *batch.schema == row_schema(ddl("v INT"), Options::automatic())));
  CHECK(to_json_lines(batch).starts_with(R"({"v":null,"_rescued_data":"{\"v\":\"x\")"));
  CHECK(batch.rescued.at(0) ==
        RescuedValue{.row = 0, .path = {"v"}, .raw = "x", .reason = RescueReason::type_mismatch});
  Summary total;
  total.merge(batch.summary);
  CHECK((total.rows == 2 && total.rescued == 2 && total.dropped == 0 && total.notices.size() < Summary::most_listed));
  const Summary::Malformed& broken = total.first_malformed;
  CHECK((total.malformed == 1 && broken.file == "a.csv" && broken.line == 3 && !broken.reason.empty()));
  const auto& entry = *total.misfits.find({{"v"}, RescueReason::type_mismatch});
  CHECK(entry.second == Misfits{.count = 1, .holder = string, .file = "a.csv", .line = 2});
  CHECK((remedy_for(entry) == "schemaHints=v STRING" && to_string(entry.first.second) == "type mismatch"));

  ArrowSchema schema;
  ArrowArray columns;
  ArrowArrayStream stream;
  export_schema(*batch.schema, &schema);
  export_columns(batch, &columns);
  const Rows none{.schema = *batch.schema, .next = BatchSource([] { return std::optional<RecordBatch>(); })};
  export_stream(none.schema, none.next, &stream);
  CHECK((schema.n_children == 2 && columns.length == 2 && stream.get_last_error(&stream) == nullptr));
  schema.release(&schema);
  columns.release(&columns);
  stream.release(&stream);
}

TEST_CASE("released: streams") {
  const Options options = Options::automatic();
  Profiler profiler(options, {"a.csv"});
  CHECK(tokenize<Csv>("v\n1\n", options, profiler));
  Converter converter(must(infer(profiler.take())).schema, options, {"a.csv"});
  converter.lists_rescued_values = false;
  Tokenizer<Csv, Converter> tokenizer(options, converter);
  tokenizer.stop_at(6);
  CHECK(tokenizer.feed("v\n1\n"));
  CHECK(tokenizer.commit(std::string_view("2\n3\n").copy(tokenizer.prepare().data(), 4)));
  CHECK((tokenizer.finish() && tokenizer.stopped() && converter.take().rows() == 2));
  Tokenizer<Csv, Converter> rest(options, converter);
  rest.start_at(tokenizer.position());
  const Csv::State state = tokenizer.format().state();
  rest.format().resume(state);
  CHECK((rest.feed("3\n") && rest.finish() && rest.format().guess_record("x\n4\n", "") == 2));
  CHECK(without_nulls(to_json_lines(converter.take())) == R"({"v":3})");
}

TEST_CASE("a tokenizer and its sinks keep their own options") {
  static_assert(!std::constructible_from<Csv, Options>);
  Options options = options_of({"sep=;", "nullValue=none", "decimalSeparator=,"});
  Profiler profiler(options);
  Converter converter({{{"v", decimal(2, 1)}}}, options);
  Tokenizer<Csv, Profiler> profiling(options, profiler);
  Tokenizer<Csv, Converter> converting(options, converter);
  options = options_of({"sep=,", "header=false"});
  const std::string text = "v\n1,5\nnone\n";
  CHECK((profiling.feed(text) && profiling.finish() && converting.feed(text) && converting.finish()));
  CHECK(to_ddl(must(infer(profiler.take())).schema) == "v DECIMAL(2,1)");
  CHECK(without_nulls(to_json_lines(converter.take())) == R"({"v":1.5} {})");
}

/// The whole input is the one cell `v`.
struct OneCell {
  static constexpr Syntax syntax = Syntax::csv;

  explicit OneCell(const Options& /*options*/) {}

  static Result<Progress> parse(Batch& batch) {
    const Window& window = batch.window;
    if (window.full || window.is_grown() || window.stop == 0) return window.at(0, Error{});
    if (!window.last) return Progress{.used = 0, .stopped = false};
    const auto end = static_cast<std::uint32_t>(window.text.size());
    batch.roll_back(0);
    batch.add(batch.child(batch.root(), "v", Role::member),
              {.begin = 0, .end = end, .parent = 0, .kind = CellKind::text});
    batch.add(batch.root(), {0, end, 0, CellKind::object});
    WIDEN_TRY(batch.add_malformed(end, end, "no more"));
    batch.notices.emplace_back("note");
    batch.dropped_values = 1;
    return Progress{end};
  }
};

TEST_CASE("released: a format and a sink of a user's own") {
  struct {
    std::string seen;

    Status consume(const Batch& batch) {
      const Column& column = *batch.root().children()[0];
      std::string scratch;
      seen = column.name() + "=" + std::string(batch.text_of(column[0], scratch));
      CHECK((column.role() == Role::member && column.parent() == &batch.root() && column.size() == 1));
      CHECK(
          (!column.repeats() && !column[0].is_nested() && batch.root()[0].is_object() && batch.raw(column[0]) == "ab"));
      CHECK((batch.syntax() == Syntax::csv && batch.rows() == 2 && batch.header_line == 0 && !batch.has_enough_rows()));
      const MalformedRecord& record = batch.malformed.at(0);
      CHECK((record.row != MalformedRecord::dropped && record.begin == record.end && record.reason == "no more"));
      const Position end = batch.window.position_at(2);
      CHECK((end.offset == 2 && end.line == batch.window.line_at(0) && end.line_start == batch.window.start.offset));
      return {};
    }
  } sink;
  CHECK(tokenize<OneCell>("ab", Options(), sink));
  CHECK(sink.seen == "v=ab");
}

}  // namespace
}  // namespace widen::test
