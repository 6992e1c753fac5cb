#include "authoring/figures/pages.hpp"

#include <algorithm>

#include "authoring/figures/blocks.hpp"
#include "authoring/figures/plots.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"

namespace warpbook::figures {
namespace {

// Git may have been told to check text out with CRLF.
std::string text_in(const fs::path& path) {
    std::string text = read_file(path).value_or("");
    std::erase(text, '\r');
    return text;
}

void add_page(Pages& pages, const fs::path& path, const Measurements& data, const std::string& chapter) {
    const std::string text = text_in(path);
    if (!contains(text, "<!-- measured")) return;
    try {
        const FilledPage filled = fill_blocks(text, data, chapter);
        if (filled.text != text) pages.stale.push_back({path, filled.text});
        for (const std::string& why : filled.missing) pages.missing.push_back(shown(path) + ":" + why);
    } catch (const Error& error) {
        throw Error(shown(path) + ":" + error.what());
    }
}

}  // namespace

report::BenchRun read_runs(const std::vector<fs::path>& files) {
    report::BenchRun all;
    for (const fs::path& file : files) {
        const std::optional<std::string> text = read_file(file);
        if (!text) throw Error("Cannot read " + shown(file) + ".");
        std::optional<report::BenchRun> run = report::read_bench_json(*text);
        if (!run)
            throw Error(shown(file) + " is not from `warpbook bench --json`, or its run timed nothing.");
        try {
            merge(all, std::move(*run));
        } catch (const Error& error) {
            throw Error(shown(file) + ": " + error.what());
        }
    }
    return all;
}

Pages make_pages(const Measurements& data) {
    const fs::path& root = data.book().root;
    Pages pages;
    add_page(pages, root / "README.md", data, "");
    std::vector<fs::path> documents(fs::directory_iterator(root / "docs"), {});
    std::ranges::sort(documents);
    for (const fs::path& path : documents) {
        if (path.extension() == ".md") add_page(pages, path, data, "");
    }
    for (const book::Exercise& exercise : data.book().exercises) {
        if (exercise.opens_chapter) add_page(pages, exercise.lesson(), data, exercise.chapter);
    }
    for (const Plot& plot : draw_plots(data)) {
        const fs::path path = root / "docs/figures" / (plot.name + ".svg");
        if (plot.svg != text_in(path)) pages.stale.push_back({path, plot.svg});
        if (!plot.missing.empty()) pages.missing.push_back(shown(path) + ": " + plot.missing);
    }
    return pages;
}

}  // namespace warpbook::figures
