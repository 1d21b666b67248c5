#include "call.hpp"
#include "io/option_groups.hpp"
#include "widen/adapters/request.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "command/instruction_set.hpp"
#include "io/libraries.hpp"
#include "io/recipe_json.hpp"
#include "plugins/modules.hpp"

namespace widen::tools {

Pairs pairs_of(const Recipe& recipe) {
  Pairs pairs;
  for (const auto& [name, value] : recipe) pairs.emplace_back(name, value);
  return pairs;
}

SummaryTuple tuple_of(const Summary& summary) {
  SummaryTuple tuple;
  auto& [counts, misfits, passed] = tuple;
  for (const PassedText& text : summary.passed_texts)
    passed.emplace_back(text.what, text.text, printable(text.file), text.line);
  counts = {{"rows", summary.rows},
            {"rescued", summary.rescued},
            {"dropped", summary.dropped},
            {"malformed", summary.malformed}};
  for (const auto& kind : summary.passed_over) counts["passed_over"] += kind.second;
  if (summary.null_markers != 0) counts["null_markers"] = summary.null_markers;
  for (const auto& entry : summary.misfits) {
    misfits.emplace_back(entry.first.first, to_string(entry.first.second), entry.second.count,
                         printable(entry.second.file), entry.second.line, remedy_for(entry));
  }
  return tuple;
}

void Call::lend(const std::string& name, int descriptor) {
  const int own = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (own < 0) throw std::system_error(errno, std::generic_category(), name);
  copies_[name] = LocalFile(new std::string("/dev/fd/" + std::to_string(own)), [own](const std::string* path) {
    ::close(own);  // It was only read, so no failure can lose anything.
    delete path;
  });
}

ReadRequest Call::plain_request(Options options, unsigned threads) {
  ReadRequest request{{}, std::move(options)};
  must(choose_instruction_set(request.options));
  request.threads = threads;
  request.lists_rescued_values = false;
  request.copies = copies_;
  request.libraries = libraries_in_modules();
  if (is_dry_run) start_dry_run(request.libraries);
  request.stop = request.libraries.stop = &stop;
  request.progress = &progress;
  const std::shared_ptr<Call> self = shared_from_this();
  request.on_change = [self](const Change& change) { self->add_change(change); };
  request.on_advice = [self](const Advice& advice) {
    std::vector<Pairs> choices;
    for (const Recipe& choice : advice.choices) choices.push_back(pairs_of(choice));
    const std::scoped_lock lock(self->mutex_);
    self->advice_.push_back(advice);
    std::get<1>(self->told_)
        .emplace_back(advice.to_string(), advice.path, printable(advice.message), choices, advice.is_proved,
                      advice.is_taken);
  };
  request.on_notice = [self](const std::string& note) {
    const std::scoped_lock lock(self->mutex_);
    std::get<2>(self->told_).push_back(printable(note));
  };
  return request;
}

ReadRequest Call::request_of(Texts paths, const Settings& settings, Groups groups, bool infers) {
  const auto& [options, schema, is_automatic, threads] = settings;
  ReadRequest request = plain_request(!is_automatic   ? Options::usual()
                                      : *is_automatic ? Options::automatic()
                                                      : Options(),
                                      threads);
  request.paths = std::move(paths);
  if (infers) request.options.infer_column_types.suggest(true);
  request.options.either_json_layout |= infers;
  if (schema) request.schema = must(parse_ddl(*schema));
  const std::vector<OptionInfo> taken = options_in(groups);
  Recipe given;
  for (const auto& [name, value] : options) given.push_back({name, value});
  for (const auto& [name, value] : with_lists_joined(std::move(given)))
    must(set_option(request.options, name, value, taken));
  return request;
}

void Call::add_change(const Change& change) {
  const std::scoped_lock lock(mutex_);
  std::get<0>(told_).emplace_back(
      change.to_string(), static_cast<int>(change.kind), change.path, to_ddl(change.from), to_ddl(change.to),
      change.value ? std::optional(printable(*change.value)) : std::nullopt, printable(change.file), change.line);
}

void Call::add_warning(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  std::get<3>(told_).push_back(printable(text));
}

Told Call::take() {
  const std::scoped_lock lock(mutex_);
  for (AdviceLine& line : advice_lines(std::exchange(advice_, {})))
    std::get<4>(told_).emplace_back(std::move(line.text), line.is_taken);
  return std::exchange(told_, {});
}

void bind_call(nb::module_& module) {
  module.def("printable", [](const std::string& text) { return printable(text); });
  nb::class_<Call>(module, "Call")
      .def(nb::new_([] { return std::make_shared<Call>(); }))
      .def("lend", &Call::lend)
      .def("take", &Call::take)
      .def_rw("is_dry_run", &Call::is_dry_run)
      .def("stop", [](Call& call) { call.stop = true; })
      .def("progress", [](const Call& call) {
        return std::tuple(call.progress.done.load(), call.progress.total.load(), call.progress.is_converting.load());
      });
}

}  // namespace widen::tools
