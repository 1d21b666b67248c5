// A format without its type, so that files, threads and the loader take a user's as they take widen's own.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include "widen/parse/tokenizer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

namespace detail {

using BatchHandler = std::function<Status(const Batch&)>;

/// Holds what a format knows between two records.
struct FormatState {
  std::shared_ptr<const void> value;
  bool (*are_equal)(const void*, const void*) = nullptr;

  bool operator==(const FormatState& other) const { return are_equal(value.get(), other.value.get()); }
};

/// The last three functions are called only for a SplittableFormat.
class FileTokenizer : public AnyTokenizer {
 public:
  using AnyTokenizer::AnyTokenizer;
  virtual FormatState state() = 0;
  virtual void resume(const FormatState& state) = 0;
  virtual std::size_t guess_record(std::string_view text, std::string_view first_record) = 0;
};

template <Format F>
class FileTokenizerOf final : public FileTokenizer {
 public:
  FileTokenizerOf(const Options& given, BatchHandler sink)
      : FileTokenizer(given, F::syntax), sink_(std::move(sink)), format_(options()) {}

  FormatState state() override {
    if constexpr (SplittableFormat<F>) {
      using State = typename F::State;
      return {std::make_shared<const State>(format_.state()), [](const void* a, const void* b) -> bool {
                return *static_cast<const State*>(a) == *static_cast<const State*>(b);
              }};
    }
    return {};
  }

  void resume([[maybe_unused]] const FormatState& saved) override {
    if constexpr (SplittableFormat<F>) format_.resume(*static_cast<const typename F::State*>(saved.value.get()));
  }

  std::size_t guess_record([[maybe_unused]] std::string_view text,
                           [[maybe_unused]] std::string_view first_record) override {
    if constexpr (SplittableFormat<F>) return format_.guess_record(text, first_record);
    return std::string_view::npos;
  }

 private:
  Result<Parsed> parse(Batch& batch) override { return format_.parse(batch); }
  Status consume(const Batch& batch) override { return sink_(batch); }

  BatchHandler sink_;
  F format_;
};

struct ParserFacts {
  Syntax syntax;
  bool is_splittable;
  std::unique_ptr<FileTokenizer> (*make)(const Options&, BatchHandler);
};

template <Format F>
inline constexpr ParserFacts facts_of{F::syntax, SplittableFormat<F>,
                                      [](const Options& options, BatchHandler sink) -> std::unique_ptr<FileTokenizer> {
                                        return std::make_unique<FileTokenizerOf<F>>(options, std::move(sink));
                                      }};

/// Stands for a Format in a ReadRequest.
using FileParser = const ParserFacts*;

}  // namespace detail

/// Wraps a format of your own for `ReadRequest::parser`. Threads take a file each or, of a SplittableFormat, parts of a
/// large one. Each has its own object of the format.
template <Format F>
constexpr detail::FileParser file_parser() {
  return &detail::facts_of<F>;
}

}}  // namespace widen
