// The benchmark's command line. Google Benchmark's own flags, such as --benchmark_filter, work too.
#include <benchmark/benchmark.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "command/heap.hpp"
#include "datasets.hpp"
#include "suite.hpp"
#include "widen/options.hpp"

namespace widen::bench { namespace {

struct Arguments {
  std::vector<std::string> files;
  std::vector<std::string> options;
  std::string folder;
  double megabytes = 4;
  double misfits = 0;
  SuiteSettings settings;

  std::size_t bytes() const { return static_cast<std::size_t>(megabytes * 1e6); }
};

Status add_file(const std::filesystem::path& path, const Arguments& arguments) {
  Options options = Options::automatic();
  const std::string extension = path.extension();
  options.format = extension == ".xml"                           ? FileFormat::xml
                   : extension.find("json") != std::string::npos ? FileFormat::json
                                                                 : FileFormat::csv;
  for (const std::string_view option : arguments.options) {
    WIDEN_TRY(set_option(options, option.substr(0, option.find('=')), option.substr(option.find('=') + 1)));
  }
  const auto read = [path](double /*misfits*/) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
  };
  register_stages({path.filename(), options, read}, arguments.settings);
  return {};
}

Status add_datasets(const Arguments& arguments) {
  for (const Dataset& dataset : datasets()) {
    Options options = Options::automatic();
    options.format = dataset.format;
    options.row_tag = "row";
    WIDEN_TRY(apply_recipe(options, dataset.recipe));
    const auto make = [&dataset, bytes = arguments.bytes()](double misfits) {
      return generate(dataset, bytes, misfits);
    };
    register_stages({dataset.name, options, make, dataset.ddl}, arguments.settings);
  }
  register_join(arguments.settings);
  return {};
}

bool write_datasets(const Arguments& arguments) {
  std::filesystem::create_directories(arguments.folder);
  return std::all_of(datasets().begin(), datasets().end(), [&](const Dataset& dataset) {
    std::ofstream file(std::filesystem::path(arguments.folder) / dataset.name, std::ios::binary);
    return (file << generate(dataset, arguments.bytes(), arguments.misfits)).flush().good();
  });
}

int run(int count, char** words) {
  Arguments arguments;
  CLI::App app("Measures each stage of widen, on generated data or on your files.");
  app.set_help_flag("-h,--usage", "Show this; --help shows the flags of Google Benchmark");
  app.add_option("FILE", arguments.files, "Your own files, instead of the generated data")->check(CLI::ExistingFile);
  app.add_option("-o", arguments.options, "An option for them, as key=value")->allow_extra_args(false);
  app.add_option("--mb", arguments.megabytes, "The size of each generated input")->check(CLI::PositiveNumber);
  app.add_option("--write", arguments.folder, "Only write the generated data into this folder");
  app.add_option("--misfits", arguments.misfits, "The share of the written values that misfit");
  app.add_flag("--once", arguments.settings.once, "Run one iteration of each benchmark");
  app.add_flag("--best", arguments.settings.best_only, "Only the fastest instruction set");
  app.add_flag("!--unchecked", arguments.settings.checks, "Do not first compare the results with the general path");
  benchmark::Initialize(&count, words);
  CLI11_PARSE(app, count, words);

  if (!arguments.folder.empty()) return write_datasets(arguments) ? 0 : 1;
  Status status = arguments.files.empty() ? add_datasets(arguments) : Status();
  for (const std::string& file : arguments.files) {
    if (status) status = add_file(file, arguments);
  }
  if (!status) {
    std::cerr << status.error().to_string() << '\n';
    return 2;
  }
  return benchmark::RunSpecifiedBenchmarks() != 0 && all_were_right() ? 0 : 1;
}

}  // namespace
}  // namespace widen::bench

int main(int count, char** words) {
  widen::tools::keep_freed_memory();
  try {
    return widen::bench::run(count, words);
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
