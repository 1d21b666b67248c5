// The stages of the core that are measured. Each prepares what it needs, and gives the work of one iteration. That
// passes only its own part through `timed`.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/detail/base/hash.hpp"
#include "widen/detail/parse/any_parser.hpp"
#include "widen/widen.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline std::chrono::duration<double> timed_so_far;

/// It has a plain name, so that callgrind can count the instructions from its start to its end.
extern "C" inline void widen_bench_timed(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  timed_so_far += std::chrono::steady_clock::now() - start;
}

/// `work` gives a Result or a Status.
template <class Work>
auto timed(const Work& work) {
  decltype(work()) result = Error();
  // Through such a pointer the compiler can neither inline the function, nor call a copy that has another name.
  void (*const volatile call)(const std::function<void()>&) = widen_bench_timed;
  call([&] { result = work(); });
  return result;
}

struct StageInput {
  Parser parser = nullptr;
  Result<Feed::Step> (*read_feed)(Feed&, std::string_view) = nullptr;
  std::string_view text;
  Options options;   ///< These have all that is needed to read the text without sniffing.
  Options sniffing;  ///< These are of a call without flags, but for what the user has given.
  Schema schema{};
  bool is_checked = false;  ///< A digest then covers every value, which takes far longer than the stage.

  Status scan(const Options& with, CallbackSink sink) const { return parser({&text, 1}, with, std::move(sink)); }
};

/// The work gives a digest, which is equal for equal results.
using StageWork = std::function<Result<std::string>()>;

/// The input outlives the work.
using Stage = std::function<Result<StageWork>(const StageInput&)>;

/// Sums up rows in a way that does not depend on where their batches were cut.
class RowDigest {
 public:
  explicit RowDigest(const StageInput& input) : covers_values_(input.is_checked) {}

  Status add(const RecordBatch& batch) {
    rows_ += batch.rows();
    if (covers_values_) lines_ += to_json_lines(batch);
    return {};
  }
  std::string text() const { return counted(rows_, "row") + " with the hash " + std::to_string(stable_hash(lines_)); }

 private:
  bool covers_values_;
  std::size_t rows_ = 0;
  std::string lines_;
};

inline Result<std::string> digest_of(const Result<RecordBatch>& rows, const StageInput& input) {
  RowDigest digest(input);
  WIDEN_TRY(rows ? digest.add(*rows) : rows.error());
  return digest.text();
}

inline Result<std::string> digest_of(const Result<Profile>& profile, const Options& options) {
  WIDEN_ASSIGN(const Inference inference, profile ? infer(*profile, options) : profile.error());
  return to_ddl(inference.schema) + "; " + counted(profile->rows(), "row");
}

/// Gives a sink that only passes each batch on. With `is_timed` its work counts, and the tokenizer's does not.
template <class Consume>
CallbackSink sink_for(Consume consume, bool is_timed = false) {
  return {[=](const Batch& batch) { return is_timed ? timed([&] { return consume(batch); }) : consume(batch); }};
}

inline Result<Profile> profile_of(const StageInput& input, const Options& options, const ProfileScope& scope,
                                  bool times_sink = false) {
  Profiler profiler(options, {}, scope);
  WIDEN_TRY(input.scan(options, sink_for([&](const Batch& batch) { return profiler.consume(batch); }, times_sink)));
  return profiler.take();
}

inline Result<Schema> schema_of(const StageInput& input) {
  WIDEN_ASSIGN(const Profile profile, profile_of(input, input.options, {ProfileDepth::types}));
  WIDEN_ASSIGN(Inference inference, infer(profile, input.options));
  return std::move(inference.schema);
}

inline Result<RecordBatch> whole_batch(const StageInput& input) {
  Converter converter(input.schema, input.options);
  WIDEN_TRY(input.scan(input.options, sink_for([&](const Batch& batch) { return converter.consume(batch); })));
  return converter.take();
}

/// Hands rows on in pieces, as a reader does.
inline Result<std::string> convert_in_pieces(const Schema& schema, const StageInput& input, bool times_sink) {
  Converter converter(schema, input.options);
  converter.lists_rescued_values = false;
  RowDigest digest(input);
  const auto consume = [&](const Batch& batch) -> Status {
    WIDEN_TRY(converter.consume(batch));
    return converter.pending_bytes() < (1U << 20U) && !batch.window.last ? Status() : digest.add(converter.take());
  };
  WIDEN_TRY(input.scan(input.options, sink_for(consume, times_sink)));
  return digest.text();
}

inline Result<Sniffed> sniffed_from(const StageInput& input) {
  return sniff([&](const Options& options, const ProfileScope& scope) { return profile_of(input, options, scope); },
               input.sniffing);
}

inline StageWork tokenize_stage(const StageInput& input) {
  return [&input]() -> Result<std::string> {
    std::size_t rows = 0;
    std::size_t cells = 0;
    const auto count = [&](const Batch& batch) {
      rows += batch.rows();
      for (const Column* column : batch.root().children()) cells += column->size();
      return Status();
    };
    WIDEN_TRY(timed([&] { return input.scan(input.options, {count}); }));
    return counted(rows, "row") + " with " + counted(cells, "cell");
  };
}

inline StageWork classify_stage(const StageInput& input) {
  return [&input] { return digest_of(profile_of(input, input.options, {ProfileDepth::types}, true), input.options); };
}

/// Keeps all the evidence, as `profile<F>` does.
inline StageWork profile_stage(const StageInput& input) {
  return [&input]() -> Result<std::string> {
    WIDEN_ASSIGN(const Profile whole, timed([&] { return profile_of(input, input.options, {}); }));
    return serialize(whole);
  };
}

/// Merges the profiles of the input's windows, as threads do with their splits.
inline Result<StageWork> merge_stage(const StageInput& input) {
  std::vector<Profile> pieces;
  const auto add = [&](const Batch& batch) -> Status {
    Profiler profiler(input.options);
    WIDEN_TRY(profiler.consume(batch));
    pieces.push_back(profiler.take());
    return {};
  };
  WIDEN_TRY(input.scan(input.options, {add}));
  return StageWork([&input, pieces = std::move(pieces)] {
    const auto merge_all = [&]() -> Result<Profile> {
      Profile merged;
      for (const Profile& piece : pieces) merged.merge(piece);
      return merged;
    };
    return digest_of(timed(merge_all), input.options);
  });
}

/// Draws a first schema from a finished profile, and then the next from the same.
inline Result<StageWork> evolve_stage(const StageInput& input) {
  WIDEN_ASSIGN(Profile whole, profile_of(input, input.options, {}));
  return StageWork([&input, whole = std::move(whole)]() -> Result<std::string> {
    const auto twice = [&]() -> Result<Evolution> {
      WIDEN_ASSIGN(const Evolution first, evolve({}, whole, input.options));
      return evolve(first.schema, whole, input.options);
    };
    WIDEN_ASSIGN(const Evolution second, timed(twice));
    return to_ddl(second.schema);
  });
}

/// Has all of sniffing, with its passes.
inline StageWork sniff_stage(const StageInput& input) {
  return [&input]() -> Result<std::string> {
    WIDEN_ASSIGN(const Sniffed found, timed([&] { return sniffed_from(input); }));
    return to_json(recipe_of(found.options));
  };
}

/// Has only the reasoning of sniffing, which its passes would hide.
inline Result<StageWork> advise_stage(const StageInput& input) {
  WIDEN_ASSIGN(Sniffed found, sniffed_from(input));
  return StageWork([found = std::move(found)]() -> Result<std::string> {
    WIDEN_ASSIGN(const std::vector<Advice> advice, timed([&] { return advise(found.profile, found.options); }));
    return std::to_string(advice.size());
  });
}

inline StageWork convert_stage(const StageInput& input) {
  return [&input] { return convert_in_pieces(input.schema, input, true); };
}

/// Makes any input have values to rescue, by leaving every other column out of its schema.
inline StageWork unknown_columns_stage(const StageInput& input) {
  Schema half;
  for (std::size_t i = 1; i < input.schema.fields.size(); i += 2) half.fields.push_back(input.schema.fields[i]);
  return [&input, half] { return convert_in_pieces(half, input, true); };
}

/// Gives one batch, as `convert<F>` does.
inline StageWork whole_stage(const StageInput& input) {
  return [&input] { return digest_of(timed([&] { return whole_batch(input); }), input); };
}

/// Changes a type so that a cast has to write every number and date again.
inline void make_wider(Type& type) {
  for (Field& part : type.fields) make_wider(part.type);
  if (type == date) type = timestamp_ntz;
  if (type == int32 || type == int64 || type.id() == TypeId::decimal)
    type =
        type == int32 ? int64 : decimal(max_decimal_precision, std::min(type.scalar.scale + 1, max_decimal_precision));
}

inline StageWork cast_stage(const StageInput& input) {
  Schema wider = input.schema;
  for (Field& field : wider.fields) make_wider(field.type);
  return [&input, wider]() -> Result<std::string> {
    WIDEN_ASSIGN(RecordBatch rows, whole_batch(input));
    return digest_of(timed([&] { return cast(std::move(rows), wider, input.options); }), input);
  };
}

/// Writes JSON Lines, as the command does.
inline StageWork print_stage(const StageInput& input) {
  return [&input]() -> Result<std::string> {
    WIDEN_ASSIGN(RecordBatch batch, whole_batch(input));
    const Rows rows = rows_of(std::move(batch));
    std::size_t bytes = 0;
    const auto count = [&](std::string_view chunk) {
      bytes += chunk.size();
      return Status();
    };
    WIDEN_TRY(timed([&] { return write_json_lines(rows, count); }));
    return counted(bytes, "byte");
  };
}

/// Takes rows out through Arrow's C stream, and in again.
inline StageWork arrow_stage(const StageInput& input) {
  return [&input]() -> Result<std::string> {
    WIDEN_ASSIGN(RecordBatch batch, whole_batch(input));
    const Rows rows = rows_of(std::move(batch));
    RowDigest digest(input);
    WIDEN_TRY(timed([&]() -> Status {
      ArrowArrayStream stream{};
      export_stream(rows.schema, rows.next, &stream);
      WIDEN_ASSIGN(const Rows imported, import_stream(&stream));
      return for_each_batch(imported.next, [&](const RecordBatch& some) { return digest.add(some); });
    }));
    return digest.text();
  };
}

/// Has both passes, and the inference between them.
inline StageWork end_to_end_stage(const StageInput& input) {
  return [&input] {
    return timed([&]() -> Result<std::string> {
      WIDEN_ASSIGN(const Schema schema, schema_of(input));
      return convert_in_pieces(schema, input, false);
    });
  };
}

/// Restores a feed that has had the input, and reads that again.
inline Result<StageWork> feed_stage(const StageInput& input) {
  Feed first(input.sniffing);
  WIDEN_TRY(input.read_feed(first, input.text));
  return StageWork([&input, saved = first.state()] {
    const auto next_day = [&]() -> Result<RecordBatch> {
      WIDEN_ASSIGN(Feed feed, Feed::restore(saved, input.sniffing));
      WIDEN_ASSIGN(Feed::Step step, input.read_feed(feed, input.text));
      return std::move(step.rows);
    };
    return digest_of(timed(next_day), input);
  });
}

}}}  // namespace widen
