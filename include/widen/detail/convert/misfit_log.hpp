// Collects a batch's misfits, and counts them by path with a type that would hold them.
#pragma once

#include <cstddef>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "widen/detail/columns/summary_rules.hpp"
#include "widen/detail/convert/field_target.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class MisfitLog {
 public:
  MisfitLog(BatchValues& values, const std::string& file) : values_(values), file_(file) {}

  std::vector<Misfit> misfits;
  Summary summary;
  bool is_paused = false;  ///< While values are written a second time.
  /// A column without a field has had more than nulls, such as `[]`. Those may be no misfits, and yet fill a field.
  bool has_strays = false;

  /// A value that its column's type does not hold.
  void add_mismatch(FieldTarget& target, const Run& run, std::size_t slot) {
    if (is_paused || (run.count > 1 && values_.is_null(run))) return;
    if (target.mismatches == nullptr) {
      target.mismatches = &tally_for(target.path(), RescueReason::type_mismatch, run);
      tallied_.push_back(&target);
    }
    Misfits& tally = *target.mismatches;
    if (tally.holder.scalar != string) {
      const Type& type = target.field->type;
      const Type holder =
          run.count > 1 ? Type::array(type) : holder_of_both(type, own_type_of(run, target.lanes.classifier.get()));
      tally.holder = holder_of_both(tally.holder, holder == type ? string : holder);
    }
    ++tally.count;
    misfits.push_back({run, narrow(slot), RescueReason::type_mismatch});
  }

  /// A value inside the struct or map `target` that has no place there.
  void add_stray(const FieldTarget& target, const Run& run, std::size_t slot, RescueReason reason) {
    if (is_paused || values_.is_null(run)) return;
    if (last_stray_ != std::tuple(&target, run.column, reason)) {
      Path path = target.path();
      if (reason != RescueReason::mixed_content) path.push_back(run.column->name());
      stray_tally_ = &tally_for(std::move(path), reason, run);
      last_stray_ = {&target, run.column, reason};
    }
    Type& holder = stray_tally_->holder;
    if (reason == RescueReason::unknown_column && holder.scalar != string)
      holder = holder_of_both(holder, own_type_of(run));
    ++stray_tally_->count;
    misfits.push_back({run, narrow(slot), reason});
  }

  void start_batch() {
    misfits.clear();
    last_stray_ = {};
  }

  Summary take_summary() {
    for (FieldTarget* target : std::exchange(tallied_, {})) target->mismatches = nullptr;
    return std::exchange(summary, {});
  }

 private:
  Misfits& tally_for(Path path, RescueReason reason, const Run& run) {
    std::pair key(std::move(path), reason);
    if (summary.misfits.size() >= Summary::most_listed && !summary.misfits.contains(key)) return unlisted_;
    Misfits& tally = summary.misfits[std::move(key)];
    if (tally.count == 0)
      tally = {0, {}, file_, values_.batch().window.line_at(values_.batch().offset_of(run.first()))};
    return tally;
  }

  Scalar own_type_of(const Run& run, Classifier* of_column = nullptr) {
    const Cell cell = run.as_cell();
    Classifier& classifier = of_column != nullptr ? *of_column : values_.classifier;
    return cell.is_nested() ? string : own_type(classifier.classify(values_.token(cell, classifier)));
  }

  BatchValues& values_;
  const std::string& file_;
  std::vector<FieldTarget*> tallied_;
  std::tuple<const FieldTarget*, const Column*, RescueReason> last_stray_;
  Misfits* stray_tally_ = nullptr;
  Misfits unlisted_;
};

}}}  // namespace widen
