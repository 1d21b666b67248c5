// Registers stages with Google Benchmark, for each instruction set, and checks their results.
#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "widen/detail/simd/instruction_sets.hpp"
#include "widen/detail/testing/stages.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline bool has_failed_stage = false;

/// The output of Google Benchmark begins with these notes, and bench/regress.py repeats them.
inline void note_unmeasured(const std::string& what) {
  static std::set<std::string> told;
  if (told.insert(what).second) benchmark::AddCustomContext("not measured " + std::to_string(told.size()), what);
}

/// `prepare` is called when the benchmark first runs. It gives the work of one iteration, which gives its bytes.
inline void add_benchmark(const std::string& name, bool once,
                          const std::function<Result<std::function<Result<std::size_t>()>>()>& prepare) {
  const auto work = std::make_shared<std::optional<decltype(prepare())>>();
  const auto run = [=](benchmark::State& state) {
    if (!*work) *work = prepare();
    Result<std::size_t> bytes = 0;
    while (bytes && state.KeepRunning()) {
      timed_so_far = {};
      bytes = **work ? (***work)() : (*work)->error();
      state.SetIterationTime(timed_so_far.count());
    }
    if (bytes) return state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(*bytes));
    has_failed_stage = true;
    state.SkipWithError(printable(bytes.error().to_string()).c_str());
  };
  auto* const added = benchmark::RegisterBenchmark(name.c_str(), run)->UseManualTime()->Unit(benchmark::kMicrosecond);
  if (once) added->Iterations(1);
}

inline Error wrong_result(const std::string& actual, const std::string& expected) {
  return input_error("WRONG_RESULT", "A stage gives " + cited(actual) + " instead of " + cited(expected), "");
}

struct NamedStage {
  const char* name;
  Stage stage;
  bool is_for_each_set = false;  ///< Otherwise it spends little in the kernels, or has only stages that are so.
  bool takes_misfits = false;
  JsonEngine engine = JsonEngine::lane;
};

/// Holds one input for all its benchmarks. Its text is made when the first of them needs it.
class Subject {
 public:
  std::string name;
  StageInput base;  ///< It lacks the text and the schema.
  std::function<std::string()> make_text;
  std::function<std::string()> make_misfits{};  ///< If set, this gives the like text with values that fit no column.
  std::string ddl{};                            ///< Its schema must begin so.

  std::vector<NamedStage> stages_of_core() const {
    std::vector<NamedStage> stages{{"tokenize", tokenize_stage, true},
                                   {"classify", classify_stage, true},
                                   {"profile", profile_stage, true},
                                   {"merge", merge_stage},
                                   {"evolve", evolve_stage},
                                   {"sniff", sniff_stage, true},
                                   {"advise", advise_stage},
                                   {"convert", convert_stage, true},
                                   {"rescue", make_misfits ? convert_stage : unknown_columns_stage, true, true},
                                   {"convert_whole", whole_stage},
                                   {"cast", cast_stage},
                                   {"print", print_stage},
                                   {"arrow", arrow_stage},
                                   {"end_to_end", end_to_end_stage, true},
                                   {"feed", feed_stage}};
    if (base.options.format == FileFormat::json) {
      stages.push_back({"tokenize_simdjson", tokenize_stage, false, false, JsonEngine::simdjson});
      stages.push_back({"end_to_end_simdjson", end_to_end_stage, false, false, JsonEngine::simdjson});
    }
    return stages;
  }

  Result<StageInput> input_for(const NamedStage& stage, std::string_view instruction_set) {
    if (!text_) {
      base.text = text_.emplace(make_text());
      schema_ = schema_of(base);
    }
    WIDEN_TRY(schema_);
    if (!to_ddl(*schema_).starts_with(ddl)) return wrong_result(to_ddl(*schema_), ddl);
    StageInput input = base;
    input.schema = *schema_;
    if (stage.takes_misfits && make_misfits) input.text = misfits_ ? *misfits_ : misfits_.emplace(make_misfits());
    for (Options* options : {&input.options, &input.sniffing}) {
      WIDEN_TRY(use_instruction_set(*options, instruction_set));
      options->json_engine = stage.engine;
    }
    return input;
  }

  /// Compares every value with that of the general path, which has no vector and takes no shortcut.
  Status check(const NamedStage& stage, std::string_view instruction_set) {
    const auto digest_with = [&](std::string_view set) -> Result<std::string> {
      WIDEN_ASSIGN(StageInput input, input_for(stage, set));
      input.is_checked = true;
      WIDEN_ASSIGN(const StageWork work, stage.stage(input));
      return work();
    };
    if (!expected_.contains(stage.name)) {
      WIDEN_ASSIGN(std::string digest, digest_with("reference"));
      expected_[stage.name] = std::move(digest);
    }
    WIDEN_ASSIGN(const std::string actual, digest_with(instruction_set));
    return actual == expected_[stage.name] ? Status() : wrong_result(actual, expected_[stage.name]);
  }

 private:
  std::optional<std::string> text_;
  std::optional<std::string> misfits_;
  Result<Schema> schema_ = Schema();
  std::map<std::string, std::string> expected_;
};

inline void add_stage(const std::shared_ptr<Subject>& subject, const NamedStage& stage, std::string_view set,
                      bool checks, bool once) {
  using Iteration = std::function<Result<std::size_t>()>;
  add_benchmark(stage.name + ("/" + subject->name) + "/" + std::string(set), once, [=]() -> Result<Iteration> {
    if (checks) WIDEN_TRY(subject->check(stage, set));
    WIDEN_ASSIGN(StageInput ready, subject->input_for(stage, set));
    const auto input = std::make_shared<const StageInput>(std::move(ready));
    WIDEN_ASSIGN(const StageWork work, stage.stage(*input));
    return Iteration([input, work]() -> Result<std::size_t> {
      WIDEN_TRY(work());
      return input->text.size();
    });
  });
}

}}}  // namespace widen
