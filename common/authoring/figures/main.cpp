// Keeps the measured figures in the lessons, the docs and the plots true to docs/measurements.json.
#include <cstdio>

#include "authoring/figures/accuracy.hpp"
#include "authoring/figures/pages.hpp"
#include "base/errors.hpp"

namespace warpbook::figures {
namespace {

constexpr const char* usage = R"(usage: figures check | figures write [RUN.json...] | figures estimates FOLDER
  check     fails if a page or a plot has drifted from docs/measurements.json
  write     brings them up to date
  RUN.json  from `warpbook bench --solution --steps --json`; these become docs/measurements.json first
  estimates makes docs/estimates.json from what estimate/validation/compare.sh left in FOLDER, and then writes)";

int run(std::vector<std::string> arguments) {
    if (arguments.size() == 2 && arguments[0] == "estimates") {
        write_file(book::book_root() / accuracy_file, accuracy_json(gather_accuracy(arguments[1])));
        arguments = {"write"};
    }
    const bool writes = !arguments.empty() && arguments[0] == "write";
    if (!writes && arguments != std::vector<std::string>{"check"}) throw Error(usage);

    const fs::path root = book::book_root();
    std::vector<fs::path> sources(arguments.begin() + 1, arguments.end());
    const bool has_new_data = !sources.empty();
    if (!has_new_data && fs::exists(root / data_file)) sources.push_back(root / data_file);
    const report::BenchRun measured = read_runs(sources);
    const Pages pages = make_pages({book::read_book(root), measured});

    if (has_new_data) write_file(root / data_file, bench_json(measured));
    for (const std::string& why : pages.missing) std::printf("not yet measured: %s\n", why.c_str());
    for (const auto& [path, text] : pages.stale) {
        if (writes) write_file(path, text);
        std::printf("%s: %s\n", writes ? "written" : "out of date", shown(path).c_str());
    }
    if (writes || pages.stale.empty()) return 0;
    std::printf("Those differ from what %s gives. `make figures` writes them anew.\n", data_file);
    return 1;
}

}  // namespace
}  // namespace warpbook::figures

int main(int count, char** arguments) {
    try {
        return warpbook::figures::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
