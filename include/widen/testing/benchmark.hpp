// Measures every stage of widen on a format, yours or widen's. Link Google Benchmark too. With widen::files the stages
// go on to a Reader, and with widen::loader to a Delta table.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "widen/detail/testing/suite.hpp"
#ifdef WIDEN_WITH_ADAPTERS
#include "widen/detail/testing/file_stages.hpp"
#endif

namespace widen { inline namespace WIDEN_NAMESPACE {
namespace testing {

/// Tells how the stages are run.
struct StageSettings {
  bool checks = true;      ///< Before a stage is timed, its result is compared with that of the general path.
  bool best_only = false;  ///< Only the fastest instruction set is measured.
  bool once = false;       ///< Each benchmark has one iteration.
#ifdef WIDEN_WITH_ADAPTERS
  Libraries libraries{};  ///< The stages of Parquet and of the loader need `add_arrow` here.
#endif
};

}  // namespace testing

namespace detail {

template <Format F>
std::vector<NamedStage> stages_of_adapters([[maybe_unused]] const testing::StageSettings& settings) {
#ifdef WIDEN_WITH_ADAPTERS
  constexpr bool is_own = std::is_same_v<F, Csv> || std::is_same_v<F, Json> || std::is_same_v<F, Xml>;
  const FileStages files(is_own ? nullptr : file_parser<F>(), settings.libraries);
  std::vector<NamedStage> stages{{"reader", std::bind_front(&FileStages::reader, files), true},
                                 {"reader_gzip", std::bind_front(&FileStages::gzip_reader, files)}};
  if (!settings.libraries.added) {
    note_unmeasured("Parquet and the loader, which need add_arrow(settings.libraries)");
    return stages;
  }
  stages.push_back({"parquet", std::bind_front(&FileStages::parquet_reader, files)});
#ifdef WIDEN_WITH_LOADER
  stages.push_back({"loader", std::bind_front(&FileStages::loader, files)});
#else
  note_unmeasured("the loader, which needs widen::loader");
#endif
  return stages;
#else
  note_unmeasured("Reader, Parquet and the loader, which need widen::files, widen::arrow and widen::loader");
  return {};
#endif
}

template <Format F>
void register_subject(Subject given, const testing::StageSettings& settings) {
  given.base.parser = parse_as<F>;
  given.base.read_feed = [](Feed& feed, std::string_view text) { return feed.read<F>(text); };
  const auto subject = std::make_shared<Subject>(std::move(given));
  subject->base.sniffing.apply(Preset::sniff);
  // The temporary file has no name that tells its format.
  subject->base.sniffing.format = format_of(F::syntax);
  std::vector<NamedStage> stages = subject->stages_of_core();
  for (NamedStage& stage : stages_of_adapters<F>(settings)) stages.push_back(std::move(stage));

  const std::vector<std::string_view> sets = instruction_sets();
  for (const NamedStage& stage : stages) {
    for (const std::string_view set :
         std::span(sets).last(stage.is_for_each_set && !settings.best_only ? sets.size() : 1))
      add_stage(subject, stage, set, settings.checks, settings.once);
  }
  if (settings.best_only) note_unmeasured("the kernels of " + join_text({sets.begin(), sets.end() - 1}, ", "));
#ifdef __x86_64__
  if (sets.back() != "avx512")
    note_unmeasured("the kernels past " + std::string(sets.back()) +
                    ", such as AVX-512, which this program, this processor or valgrind lacks");
#endif
  note_unmeasured("a second thread, other encodings, retyping, SQL, object stores and Python");
}

}  // namespace detail

namespace testing {

/// Registers a benchmark `STAGE/name/SET` for each stage and instruction set, which reads this text with the format F.
/// The options must read it without sniffing. What cannot be measured is named at the top of the output.
template <Format F>
void register_stages(std::string name, std::string text, Options options = Options::automatic(),
                     const StageSettings& settings = {}) {
  detail::Subject subject;
  subject.name = std::move(name);
  subject.make_text = [text = std::move(text)]() mutable { return std::move(text); };
  subject.base.sniffing = subject.base.options = std::move(options);
  detail::register_subject<F>(std::move(subject), settings);
}

/// Tells whether every stage that has run so far gave the right result.
inline bool stages_were_right() { return !detail::has_failed_stage; }

}
}}  // namespace widen
