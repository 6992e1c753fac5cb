#include "grader/judging/store.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <random>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "toolchain/toolchain.hpp"

namespace warpbook::grader {
namespace {

constexpr std::string_view format_name = "warpbook-grading ";
constexpr std::string_view format_line = "warpbook-grading 1\n";

}  // namespace

Store::Store(const fs::path& out) : folder_(fs::weakly_canonical(fs::absolute(out)) / ".work") {
    const fs::path stamp = folder_ / "format";
    const std::string format = read_file(stamp).value_or("");
    if (format == format_line) return;
    if (format.starts_with(format_name)) {
        throw Error(shown(out) +
                    " was written by a later release of Warpbook. Update, or give --out another folder.");
    }
    std::error_code error;
    for (const fs::path& file : fs::directory_iterator(folder_, error)) {
        if (file.filename().native().starts_with("format")) continue;  // The first run was killed right here.
        throw Error(shown(folder_) + " is not the grader's. Move it, or give --out another folder.");
    }
    write_file(stamp, format_line);
    // It holds every student's work and the seed.
    fs::permissions(folder_, fs::perms::others_all, fs::perm_options::remove, error);
}

Descriptor Store::claim() const {
    Descriptor lock(::open((folder_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!lock.is_open())
        throw Error("Cannot write in " + shown(folder_) + ": " + std::generic_category().message(errno) +
                    ".");
    if (::flock(lock.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw Error("Another `warpbook grade` is at work in " + shown(folder_.parent_path()) +
                    ". Wait for it, or give --out another folder.");
    }
    return lock;
}

void Store::keep_new_answers() const {
    fs::create_directories(answers());
    for (const fs::path& old : std::vector<fs::path>(fs::directory_iterator(answers()), {})) {
        if (!old.filename().native().starts_with(added_mark)) fs::remove_all(old);
    }
    std::error_code none;
    for (const fs::path& upload : std::vector<fs::path>(fs::directory_iterator(new_answers(), none), {}))
        fs::rename(upload, answers() / upload.filename());
    fs::remove_all(new_answers());
}

std::string Store::private_seed() const {
    std::string seed(trimmed(read_file(folder_ / "seed").value_or("")));
    if (!seed.empty()) return seed;
    std::random_device source;
    seed = digest_of(std::to_string(source()) + " " + std::to_string(source()));
    write_file(folder_ / "seed", seed + "\n");
    return seed;
}

fs::path Store::scratch() const {
    return fs::absolute(toolchain::Toolchain::default_cache()) / "grading" / digest_of(folder_.native());
}

fs::path Store::verdict_file(const PendingAnswer& answer) const {
    return folder_ / "verdicts" / answer.upload / (answer.exercise->chapter + "." + answer.exercise->name);
}

std::optional<report::Result> Store::load(const PendingAnswer& answer) const {
    const std::string text = read_file(verdict_file(answer)).value_or("");
    if (!text.starts_with(answer.key + '\n')) return std::nullopt;
    return report::read_stored(std::string_view(text).substr(answer.key.size() + 1));
}

void Store::save(const PendingAnswer& answer, const report::Result& result) const {
    write_file(verdict_file(answer), answer.key + '\n' + report::stored_text(result));
}

void Store::forget(const PendingAnswer& answer) const {
    fs::remove(verdict_file(answer));
}

}  // namespace warpbook::grader
