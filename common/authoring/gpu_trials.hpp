// What a real GPU makes of a file, with the simulator left out.
#pragma once

#include "authoring/trial.hpp"

namespace warpbook::authoring {

// The GPU too must find the result wrong.
TestOutcome try_wrong_answer_on_gpu(const book::Exercise& exercise, const KnownAnswer& answer);

// It must pass its check, less the timed cases, under each of compute-sanitizer's four tools.
TestOutcome try_under_sanitizer(const book::Exercise& exercise, const fs::path& file);

}  // namespace warpbook::authoring
