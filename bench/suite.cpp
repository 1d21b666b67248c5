#include "suite.hpp"

#include <benchmark/benchmark.h>

#include <chrono>
#include <map>
#include <memory>
#include <span>

#include "stages.hpp"
#include "widen/detail/simd/instruction_sets.hpp"
#include "widen/types.hpp"

namespace {
std::chrono::duration<double> timed_so_far;
bool has_wrong_result = false;
}  // namespace

extern "C" WIDEN_NOINLINE void widen_bench_timed(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  timed_so_far += std::chrono::steady_clock::now() - start;
}

/// Tells callgrind that a benchmark has ended.
extern "C" WIDEN_NOINLINE void widen_bench_ended() { benchmark::ClobberMemory(); }

namespace widen::bench {
namespace {

/// A subject's text and right results, made once for all its benchmarks.
class Prepared {
 public:
  explicit Prepared(Subject subject) : subject_(std::move(subject)) {}

  Result<Input> input(double misfits) {
    if (!schema_) {
      WIDEN_ASSIGN(const Schema schema, schema_of({text(0), subject_.options}));
      if (!to_ddl(schema).starts_with(subject_.ddl)) return wrong(to_ddl(schema), subject_.ddl);
      schema_ = schema;
    }
    return Input{text(misfits), subject_.options, *schema_};
  }

  Status check(const std::string& name, Stage stage, Input input) {
    input.is_checked = true;
    WIDEN_ASSIGN(const Digest actual, stage(input));
    if (!expected_.contains(name)) {
      WIDEN_TRY(use_instruction_set(input.options, "reference"));
      WIDEN_ASSIGN(const Digest expected, stage(input));
      expected_[name] = expected;
    }
    return actual == expected_[name] ? Status() : wrong(actual, expected_[name]);
  }

 private:
  static Error wrong(const std::string& actual, const std::string& expected) {
    return Error{ErrorKind::bad_input, "WRONG_RESULT", "Got " + actual + " instead of " + expected};
  }

  const std::string& text(double misfits) {
    if (!texts_.contains(misfits)) texts_[misfits] = subject_.make(misfits);
    return texts_[misfits];
  }

  Subject subject_;
  std::map<double, std::string> texts_;
  std::optional<Schema> schema_;
  std::map<std::string, Digest> expected_;
};

/// `prepare` gives the work of one iteration, which returns its bytes.
using Iteration = std::function<Result<std::size_t>()>;

void add(const std::string& name, const SuiteSettings& settings, const std::function<Result<Iteration>()>& prepare) {
  const auto iteration = std::make_shared<std::optional<Result<Iteration>>>();
  auto* const added = benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    if (!*iteration) *iteration = prepare();
    Result<std::size_t> bytes = 0;
    while (bytes && state.KeepRunning()) {
      timed_so_far = {};
      bytes = **iteration ? (***iteration)() : (*iteration)->error();
      state.SetIterationTime(timed_so_far.count());
    }
    widen_bench_ended();
    if (bytes) return state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(*bytes));
    has_wrong_result = true;
    state.SkipWithError(bytes.error().to_string().c_str());
  });
  added->UseManualTime()->Unit(benchmark::kMicrosecond);
  if (settings.once) added->Iterations(1);
}

struct NamedStage {
  const char* name;
  Stage run;
  double misfits = 0;
  JsonEngine engine = JsonEngine::lane;
};

}  // namespace

void register_stages(const Subject& subject, const SuiteSettings& settings) {
  const auto prepared = std::make_shared<Prepared>(subject);
  const std::vector<std::string_view> sets = instruction_sets();
  for (const NamedStage stage : {NamedStage{"tokenize", tokenize_stage},
                                 {"classify", classify_stage},
                                 {"profile", profile_stage},
                                 {"merge", merge_stage},
                                 {"convert", convert_stage},
                                 {"rescue", convert_stage, 0.1},
                                 {"convert_whole", whole_stage},
                                 {"cast", cast_stage},
                                 {"end_to_end", end_to_end_stage},
                                 {"tokenize_simdjson", tokenize_stage, 0, JsonEngine::simdjson},
                                 {"end_to_end_simdjson", end_to_end_stage, 0, JsonEngine::simdjson}}) {
    if (stage.misfits != 0 && subject.ddl.empty()) continue;
    if (stage.engine == JsonEngine::simdjson && subject.options.format != FileFormat::json) continue;
    const bool has_one_set = settings.best_only || stage.run == merge_stage || stage.run == whole_stage ||
                             stage.run == cast_stage || stage.engine == JsonEngine::simdjson;
    for (const std::string_view set : std::span(sets).last(has_one_set ? 1 : sets.size())) {
      add(stage.name + ("/" + subject.name) + "/" + std::string(set), settings, [=]() -> Result<Iteration> {
        WIDEN_ASSIGN(Input input, prepared->input(stage.misfits));
        WIDEN_TRY(use_instruction_set(input.options, set));
        input.options.json_engine = stage.engine;
        if (settings.checks) WIDEN_TRY(prepared->check(stage.name, stage.run, input));
        return Iteration([stage, ready = input]() -> Result<std::size_t> {
          WIDEN_TRY(stage.run(ready));
          return ready.text.size();
        });
      });
    }
  }
}

void register_join(const SuiteSettings& settings) {
  std::vector<Scalar> types{int8, int32, int64, float32, float64, date, timestamp_ntz, string};
  for (int digits = 1; digits <= max_decimal_precision; ++digits) types.push_back(decimal(digits, digits / 3));
  const auto join_all_pairs = [types]() -> Result<std::size_t> {
    bool are_bounds = true;
    widen_bench_timed([&] {
      for (const Scalar a : types) {
        for (const Scalar b : types) are_bounds = widens_to(a, join(a, b).value_or(a)) && are_bounds;
      }
    });
    if (!are_bounds) return Error{ErrorKind::bad_input, "WRONG_RESULT", "A join is no bound"};
    return types.size() * types.size() * 2 * sizeof(Scalar);
  };
  add("join/types/any", settings, [=] { return Iteration(join_all_pairs); });
}

bool all_were_right() { return !has_wrong_result; }

}  // namespace widen::bench
