#include "cli/picture_offer.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"
#include "book/book.hpp"
#include "formats/pictures/photo.hpp"

namespace warpbook::cli {
namespace {

constexpr int seconds_to_decode = 60;

void require_taker_of_pictures(const CheckOptions& options) {
    const book::Book book = book::read_book(book::book_root());
    Words named = options.exercises;
    if (named.empty() && !options.file.empty()) named = {fs::path(options.file).stem()};
    if (!named.empty() && std::ranges::any_of(book.find_all(named), &Exercise::takes_picture)) return;
    Words takers;
    for (const Exercise& exercise : book.exercises) {
        if (exercise.takes_picture) takers.push_back(exercise.name);
    }
    throw Error("With --picture, name an exercise that works on one: " + joined(takers, ", ") + ".");
}

}  // namespace

std::optional<ScratchFolder> offer_picture(const CheckOptions& options) {
    ::unsetenv(pictures::pixels_variable);
    if (!options.picture) return std::nullopt;
    const std::string& picture = *options.picture;
    require_taker_of_pictures(options);
    if (stamp_of(picture).empty()) throw Error("There is no file \"" + picture + "\".");

    ScratchFolder folder;
    const fs::path pixels = fs::absolute(folder.path() / "pixels.ppm");
    const Activity activity("Reading " + picture);
    const Outcome outcome = run_process({.arguments = {installation().picture_reader(), picture, pixels},
                                         .limits = {.cpu_seconds = seconds_to_decode}});
    if (outcome.exit_code == 1) throw Error(picture + " " + outcome.output.text);
    if (outcome.exit_code != 0)
        throw Error(picture + " could not be decoded. Save it again with another program. " +
                    outcome.output.text);
    ::setenv(pictures::pixels_variable, pixels.c_str(), 1);
    // The real name, since the result's is made from it, and a link may lead to an earlier result.
    ::setenv(pictures::name_variable, fs::canonical(picture).filename().c_str(), 1);
    return folder;
}

}  // namespace warpbook::cli
