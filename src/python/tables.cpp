// The calls that work with a table or a checkpoint.
#include "call.hpp"
#include "command/retype_options.hpp"
#include "loader/loader.hpp"
#include "loader/state_rows.hpp"
#include "sql/relations.hpp"
#include "stream.hpp"
#include "widen/detail/columns/rows.hpp"

namespace widen::tools {
namespace {

using BatchTuple =
    std::tuple<std::int64_t, std::uint64_t, std::uint64_t, double, Schema, SummaryTuple, std::uint64_t, std::string>;
using OnBatch = std::function<void(BatchTuple)>;

void listen(LoadRequest& request, Call& call, const OnBatch& on_batch) {
  request.on_warning = [&call](const std::string& warning) { call.add_warning(warning); };
  request.on_batch = [&on_batch](const LoadedBatch& batch) {
    SummaryTuple summary = tuple_of(batch.summary);
    if (batch.replaced != 0) std::get<0>(summary)["replaced"] = batch.replaced;
    on_batch({batch.number, batch.files, batch.bytes, std::chrono::duration<double>(batch.duration).count(),
              batch.schema, summary, batch.outstanding.files,
              batch.remedy ? printable(batch.remedy(batch.summary)) : ""});
  };
}

void load(Call& call, const std::string& source, const std::string& table, const Settings& settings,
          const OnBatch& on_batch, std::optional<std::int64_t> interval_millis) {
  LoadRequest request{call.request_of({}, settings, {"Reading", "Files", "Loader", "Table", "Stores"})};
  listen(request, call, on_batch);
  Loader loader = must(Loader::open(source, table, std::move(request)));
  must(interval_millis ? loader.watch(std::chrono::milliseconds(*interval_millis)) : loader.run_once());
}

SharedRows rows_in_memory(const Rows& rows) {
  return std::make_shared<RepeatableRead>(rows.schema, std::nullopt,
                                          [open = must(keep_in_memory(rows.next))] { return Pass::over(open()); });
}

SharedRows run_sql(Call& call, const std::string& script, const std::string& warehouse, const Settings& settings,
                   const OnBatch& on_batch) {
  SqlRequest request;
  request.read = call.plain_request({}, std::get<3>(settings));
  request.warehouse = warehouse;
  listen(request, call, on_batch);
  SqlSession session(std::move(request));
  for (const auto& [name, value] : std::get<0>(settings)) must(session.set(name, value));
  SharedRows last;
  must(session.run(script, [&](const Rows& rows, bool is_last) {
    if (!is_last) return for_each_batch(rows.next, [](const RecordBatch&) { return Status(); });
    last = rows_in_memory(rows);
    return Status();
  }));
  return last;
}

SharedRows file_states(Call& call, const std::string& table, const Settings& settings) {
  const ReadRequest request = call.request_of({}, settings, {"Loader", "Stores"});
  return rows_in_memory(must(state_rows_with_reasons(must(inspect_loads(table, request)).state)));
}

DeltaTable open_table(const std::string& location, const ReadRequest& request) {
  DeltaTable table = must(DeltaTable::open(location, request.options, request.libraries));
  table.on_notice = request.on_notice;
  return table;
}

SharedRows scan_table(Call& call, const std::string& location, std::optional<std::int64_t> version,
                      const Settings& settings) {
  const auto table = std::make_shared<DeltaTable>(open_table(location, call.request_of({}, settings, {"Stores"})));
  must(table->check_exists());
  // A preview may open its pass beside an engine's.
  const auto open = [table, number = version.value_or(table->version()),
                     mutex = std::make_shared<std::mutex>()]() -> Result<Rows> {
    const std::scoped_lock lock(*mutex);
    return table->scan(number);
  };
  const Rows first = must(open());
  return std::make_shared<RepeatableRead>(first.schema, Pass::over(first.next), [open]() -> Result<Pass> {
    WIDEN_ASSIGN(const Rows rows, open());
    return Pass::over(rows.next);
  });
}

auto append(Call& call, const nb::capsule& stream, const std::string& location, const Settings& settings) {
  Rows rows = rows_in(stream);
  const nb::gil_scoped_release unlocked;
  DeltaTable table = open_table(location, call.request_of({}, settings, {"Table", "Stores"}));
  const Schema before = table.schema();
  const Pass pass = Pass::over(std::move(rows.next));
  must(table.append({rows.schema, [&]() -> Result<std::optional<RecordBatch>> {
                       WIDEN_TRY(check_interrupt());
                       return pass.next();
                     }}));
  for (const Change& change : before.fields.empty() ? std::vector<Change>() : diff(before, table.schema()))
    call.add_change(change);
  return std::tuple(table.version(), pass.summary().rows, table.schema());
}

auto retype(Call& call, const std::string& location, const std::string& ddl, const Settings& settings) {
  DeltaTable table = open_table(location, call.request_of({}, settings, retype_options));
  const RetypeOutcome done = must(table.retype(ddl));
  for (const Change& change : done.changes) call.add_change(change);
  const RetypeCounts& counts = done.counts;
  return std::tuple(table.schema(), done.files, counts.taken_back, counts.rescued, counts.left, counts.null_markers);
}

}  // namespace

void bind_tables(nb::module_& module) {
  module.def("load", load, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());
  module.def("sql", run_sql, Unlocked());
  module.def("state", file_states, Unlocked());
  module.def("scan", scan_table, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), Unlocked());
  module.def("append", append);
  module.def("retype", retype, Unlocked());
}

}  // namespace widen::tools
