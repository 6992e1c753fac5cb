// The picture that the learner gave with --picture, for an exercise whose entry says `takes_picture = true`.
#pragma once

#include <string_view>

#include "formats/pictures/photo.hpp"
#include "harness/buffers/element.hpp"
#include "harness/cases.hpp"

namespace warpbook::harness {

using pictures::Photo;

bool has_own_picture();

// Whether this is the last run of a check that is going well, which is the one to make pictures in.
bool is_run_for_pictures();

// Runs once or not at all. The picture is scaled down, with a note, if it is too large for the simulator or
// for the card's memory.
Cases<Photo> own_picture();

// Saves what became of photo.jpg as photo-SUFFIX.png, so never under the name of the picture itself.
void save_own_picture(std::string_view suffix, Shape shape, Values pixels);

}  // namespace warpbook::harness
