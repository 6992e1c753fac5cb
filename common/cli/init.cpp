#include "base/errors.hpp"
#include "base/installation.hpp"
#include "book/copy.hpp"
#include "cli/commands.hpp"

namespace warpbook::cli {

int init(const std::string& folder, const book::CopyOptions& options) {
    if (folder.empty()) throw Error("Name the folder to make, as in `warpbook init handout`.");
    book::copy_book(book::read_book(book::book_root()), folder, options);
    const bool has_solutions = fs::exists(fs::path(folder) / "solutions");
    say(folder + " is a fresh copy of " + (options.only.empty() ? "the book" : "those exercises") +
        (has_solutions ? "" : ", without solutions, known answers or hidden cases") + ". Run " +
        (installation().is_installed ? "`warpbook check` or `make`" : "`make`") + " there to begin.");
    return 0;
}

}  // namespace warpbook::cli
