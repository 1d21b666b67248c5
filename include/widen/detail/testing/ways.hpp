// The ways to run one input that must all give one result.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "widen/convert.hpp"
#include "widen/detail/parse/any_parser.hpp"
#include "widen/detail/simd/instruction_sets.hpp"
#include "widen/detail/testing/difference.hpp"
#include "widen/profile.hpp"
#include "widen/testing/trial.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

struct Way {
  Options options;
  std::size_t longest_chunk = 0;  ///< With 0 the input comes whole.

  Status parse(Parser parser, std::string_view data, CallbackSink sink) const {
    std::minstd_rand random(static_cast<std::uint32_t>(data.size()));
    std::vector<std::string_view> chunks;
    while (!data.empty()) {
      chunks.push_back(longest_chunk == 0 ? data : data.substr(0, 1 + random() % longest_chunk));
      data.remove_prefix(chunks.back().size());
    }
    return parser(chunks, options, std::move(sink));
  }

  std::string name() const {
    return std::string(options.tuning.kernels->name) + ", windows of " + std::to_string(options.tuning.block_size) +
           ", chunks of up to " + std::to_string(longest_chunk) +
           (options.json_engine == JsonEngine::simdjson ? ", jsonEngine=simdjson" : "");
  }
};

/// The first has no fast lane, and is what the others are compared with. They depend on the trial alone.
inline std::vector<Way> ways_for(const testing::Trial& trial) {
  std::minstd_rand random(static_cast<std::uint32_t>(std::hash<std::string_view>{}(trial.data)));
  std::vector<Way> ways;
  const auto add = [&](const Kernels* kernels, std::size_t window, std::size_t longest_chunk) {
    ways.push_back({trial.options, longest_chunk});
    ways.back().options.tuning = {kernels, window};
  };
  // A window far larger than the input would only cost the time to allocate it.
  const std::size_t usual = std::min(trial.options.tuning.block_size, trial.data.size() + 64);
  add(&reference_kernels(), usual, 0);
  for (const Kernels* kernels : runnable_kernels()) add(kernels, usual, 0);
  // JSON's second engine matters only where there is an object.
  if (trial.data.find('{') != std::string_view::npos) {
    add(ways.back().options.tuning.kernels, usual, 0);
    ways.back().options.json_engine = JsonEngine::simdjson;
  }
  add(ways.back().options.tuning.kernels, 1 + random() % 24, 1 + random() % 4);
  add(ways.back().options.tuning.kernels, 24 + random() % 400, 1 + random() % 1000);
  ways.back().options.tuning.most_rows = 1 + random() % 8;
  return ways;
}

template <class S>
auto run_sink(S& sink, Parser parser, const Way& way, std::string_view data) -> Result<decltype(sink.take())> {
  WIDEN_TRY(way.parse(parser, data, {[&](const Batch& batch) { return sink.consume(batch); }}));
  return sink.take();
}

inline Result<Profile> profile_with(Parser parser, const Way& way, std::string_view data, Source source = {},
                                    ProfileScope scope = {}) {
  Profiler profiler(way.options, std::move(source), scope);
  return run_sink(profiler, parser, way, data);
}

inline Result<RecordBatch> convert_with(Parser parser, const Way& way, std::string_view data, const Schema& schema) {
  Converter converter(schema, way.options);
  return run_sink(converter, parser, way, data);
}

}}}  // namespace widen
