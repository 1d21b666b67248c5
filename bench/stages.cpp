#include "stages.hpp"
#include "widen/json.hpp"

namespace widen::bench {
namespace {

struct AnySink {
  std::function<Status(const Batch&)> consume;
};

Status scan(const Input& input, AnySink sink) {
  if (input.options.format == FileFormat::csv) return tokenize<Csv>(input.text, input.options, sink);
  if (input.options.format == FileFormat::json) return tokenize<Json>(input.text, input.options, sink);
  return tokenize<Xml>(input.text, input.options, sink);
}

template <class Work>
Status timed_if(bool is_timed, Work work) {
  Status status;
  if (!is_timed) return work();
  widen_bench_timed([&] { status = work(); });
  return status;
}

Result<Profile> profile_of(const Input& input, bool times_sink) {
  Profiler profiler(input.options, {}, {ProfileDepth::types});
  WIDEN_TRY(
      scan(input, {[&](const Batch& batch) { return timed_if(times_sink, [&] { return profiler.consume(batch); }); }}));
  return profiler.take();
}

Result<Digest> digest_of(const Result<Profile>& profile, const Options& options) {
  WIDEN_ASSIGN(const Inference inference, profile ? infer(*profile, options) : profile.error());
  return to_ddl(inference.schema) + "; " + std::to_string(profile->rows()) + " rows";
}

Result<Digest> convert_under(const Schema& schema, const Input& input, bool times_sink) {
  Converter converter(schema, input.options);
  converter.lists_rescued_values = false;
  Summary summary;
  std::size_t hash = 0;
  const auto consume = [&](const Batch& batch) -> Status {
    WIDEN_TRY(converter.consume(batch));
    if (converter.pending_bytes() < (1U << 20U) && !batch.window.last) return {};
    const RecordBatch rows = converter.take();
    summary.merge(rows.summary);
    for (const char c : input.is_checked ? to_json_lines(rows) : "") hash = 31 * hash + static_cast<unsigned char>(c);
    return {};
  };
  WIDEN_TRY(scan(input, {[&](const Batch& batch) { return timed_if(times_sink, [&] { return consume(batch); }); }}));
  return std::to_string(summary.rows) + " rows, " + std::to_string(summary.rescued) + " rescued, " +
         std::to_string(hash);
}

Result<RecordBatch> convert_whole(const Input& input) {
  const FileFormat format = input.options.format.value_or(FileFormat::csv);
  return (format == FileFormat::csv    ? convert<Csv>
          : format == FileFormat::json ? convert<Json>
                                       : convert<Xml>)(input.text, input.schema, input.options, {});
}

Result<Digest> digest_of(const Result<RecordBatch>& rows, const Input& input) {
  WIDEN_TRY(rows);
  return std::to_string(rows->rows()) + " rows, " +
         std::to_string(std::hash<std::string>{}(input.is_checked ? to_json_lines(*rows) : ""));
}

/// So that a cast has to write every number and date again.
void make_wider(Type& type) {
  for (Field& part : type.fields) make_wider(part.type);
  if (type == date) type = timestamp_ntz;
  if (type == int32 || type == int64 || type.id() == TypeId::decimal)
    type = type == int32 ? int64 : decimal(max_decimal_precision, type.scalar.scale + 1);
}

}  // namespace

Result<Schema> schema_of(const Input& input) {
  const Result<Profile> profile = profile_of(input, false);
  WIDEN_ASSIGN(const Inference inference, profile ? infer(*profile, input.options) : profile.error());
  return inference.schema;
}

Result<Digest> tokenize_stage(const Input& input) {
  std::size_t rows = 0;
  std::size_t cells = 0;
  const auto count = [&](const Batch& batch) {
    rows += batch.rows();
    for (const Column* column : batch.root().children()) cells += column->size();
    return Status();
  };
  WIDEN_TRY(timed_if(true, [&] { return scan(input, {count}); }));
  return std::to_string(rows) + " rows, " + std::to_string(cells) + " cells";
}

Result<Digest> classify_stage(const Input& input) { return digest_of(profile_of(input, true), input.options); }

Result<Digest> profile_stage(const Input& input) {
  Result<Profile> whole = Profile();
  widen_bench_timed([&] {
    const FileFormat format = input.options.format.value_or(FileFormat::csv);
    whole = (format == FileFormat::csv    ? profile<Csv>
             : format == FileFormat::json ? profile<Json>
                                          : profile<Xml>)(input.text, input.options, {}, {});
  });
  WIDEN_TRY(whole);
  return serialize(*whole);
}

Result<Digest> merge_stage(const Input& input) {
  Profile merged;
  const auto add = [&](const Batch& batch) -> Status {
    Profiler profiler(input.options);
    WIDEN_TRY(profiler.consume(batch));
    widen_bench_timed([&merged, piece = profiler.take()] { merged.merge(piece); });
    return {};
  };
  WIDEN_TRY(scan(input, {add}));
  return digest_of(merged, input.options);
}

Result<Digest> convert_stage(const Input& input) { return convert_under(input.schema, input, true); }

Result<Digest> whole_stage(const Input& input) {
  Result<RecordBatch> rows = RecordBatch();
  widen_bench_timed([&] { rows = convert_whole(input); });
  return digest_of(rows, input);
}

Result<Digest> cast_stage(const Input& input) {
  Result<RecordBatch> rows = convert_whole(input);
  WIDEN_TRY(rows);
  Schema wider = input.schema;
  for (Field& field : wider.fields) make_wider(field.type);
  widen_bench_timed([&] { rows = cast(*std::move(rows), wider, input.options); });
  return digest_of(rows, input);
}

Result<Digest> end_to_end_stage(const Input& input) {
  Result<Digest> digest = Digest();
  widen_bench_timed([&] {
    const Result<Schema> schema = schema_of(input);
    digest = schema ? convert_under(*schema, input, false) : schema.error();
  });
  return digest;
}

}  // namespace widen::bench
