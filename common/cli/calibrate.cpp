// `warpbook calibrate`.
#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "judge/speed/cards.hpp"

namespace warpbook::cli {

int calibrate(std::string file) {
    if (file.empty()) file = "card.json";
    if (fs::exists(file) && !(fs::is_regular_file(file) && fs::is_empty(file))) {
        try {
            judge::card_named(fs::absolute(file));
        } catch (const Error&) {
            throw Error(file + " is there already, and is no card file. Name another.");
        }
    }
    if (const fs::path folder = fs::absolute(file).parent_path(); !fs::is_directory(folder))
        throw Error("There is no folder " + folder.string() + ".");
    const toolchain::Gpu gpu = toolchain::find_gpu();
    if (!gpu.usable())
        throw Error("Calibrating needs a GPU that can be used. " + gpu.problem +
                    " The cards h100 and h200 come with Warpbook.");
    std::optional<StatusLine> status_line(std::in_place, "Measuring " + gpu.name);
    const report::CardConstants card = judge::calibrate(toolchain::Toolchain{}, gpu);
    status_line.reset();
    write_file(file, report::card_file_text(card));
    say("Wrote " + file + ", for " + card.name + ". Give it to `check`, `run` or `exec` with --card.");
    return 0;
}

}  // namespace warpbook::cli
