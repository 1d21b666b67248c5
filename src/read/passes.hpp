// The plain passes over the splits of files: one profiles, and one converts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/input_file.hpp"
#include "read/parallel_scan.hpp"
#include "widen/convert.hpp"
#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/infer/profile_data.hpp"
#include "widen/detail/types/fields.hpp"
#include "widen/profile.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr SplitSizes profile_splits{std::uint64_t{512} << 10U, std::uint64_t{16} << 20U, 4096};

/// Merges the profile of the next split.
Status add_evidence(Profile& merged, Profile more, const Options& options);

/// Moves the places of a summary that was made of a part of a file, whose lines were counted from 1.
void shift_lines(Summary& summary, std::uint64_t lines);

struct ProfilePass {
  static constexpr bool joins_files = true;

  struct Output {
    Profile profile;
    std::vector<std::string> notices;

    static std::size_t weight() { return 0; }
    void shift_lines(std::uint64_t lines) { data_of(profile).shift_lines(lines); }
  };

  class Sink {
   public:
    Sink(const ProfilePass& pass, const InputFile& file)
        : profiler_(pass.options, file.source, pass.scope), file_(&file) {}

    void go_on_with(const InputFile& file) { detail::go_on_with(profiler_, (file_ = &file)->source); }

    Status consume(const Batch& batch) {
      for (const std::string& notice : batch.notices) notices_.push_back(notice_about(file_->source.name, notice));
      return profiler_.consume(batch);
    }
    static bool is_full() { return false; }
    Output take() { return {profiler_.take(), std::move(notices_)}; }

   private:
    Profiler profiler_;
    const InputFile* file_;
    std::vector<std::string> notices_;
  };

  const Options& options;
  ProfileScope scope;

  std::unique_ptr<Sink> start(std::span<const InputFile> files, std::uint64_t begin, std::uint64_t end) const;
};

struct ConvertPass {
  static constexpr bool joins_files = false;

  struct Output {
    RecordBatch batch;

    std::size_t weight() const { return batch.arrays.bytes(); }
    void shift_lines(std::uint64_t lines) { detail::shift_lines(batch.summary, lines); }
  };

  class Sink {
   public:
    Sink(const ConvertPass& pass, const InputFile& file, std::uint64_t size)
        : converter_(pass.schema, pass.options, file.source),
          // Small enough to stay in the cache, and large enough that a consumer's work per column hardly counts.
          batch_bytes_(std::clamp<std::size_t>(count_fields(pass.schema.fields) << 14U, 1U << 20U, 32U << 20U)),
          input_size_(file.is_stream || file.compression != Compression::none ? UINT64_MAX : size) {
      converter_.lists_rescued_values = pass.lists_rescued_values;
    }

    Status consume(const Batch& batch) {
      const bool is_first = converter_.pending_rows() == 0;
      WIDEN_TRY(converter_.consume(batch));
      if (!is_first || batch.rows() == 0) return {};
      // The first window shows how large the batch will get, so that its columns need not be copied as they grow.
      const auto ratio = [](std::uint64_t a, std::uint64_t b) {
        return static_cast<double>(a) / static_cast<double>(b + 1);
      };
      const double windows =
          std::min(ratio(batch_bytes_, converter_.pending_bytes()), ratio(input_size_, batch.window.text.size()));
      if (windows > 1)
        converter_.reserve(static_cast<std::size_t>((1.1 * windows + 2) * static_cast<double>(batch.rows())));
      return {};
    }
    bool is_full() { return converter_.pending_bytes() >= batch_bytes_; }
    Output take() { return {converter_.take()}; }

   private:
    Converter converter_;
    std::size_t batch_bytes_;
    std::uint64_t input_size_;
  };

  const Options& options;
  const Schema& schema;
  bool lists_rescued_values;

  std::unique_ptr<Sink> start(std::span<const InputFile> files, std::uint64_t begin, std::uint64_t end) const;
};

}}}  // namespace widen
