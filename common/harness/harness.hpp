// All that a check needs. docs/writing-an-exercise.md shows how it is used.
#pragma once

#include <doctest/doctest.h>

#include "harness/benchmark.hpp"
#include "harness/buffers.hpp"
#include "harness/cases.hpp"
#include "harness/expect.hpp"
#include "harness/huge_sizes.hpp"
#include "harness/library_rules.hpp"
#include "harness/picture_file.hpp"
#include "harness/process.hpp"
#include "harness/program.hpp"
#include "harness/rules.hpp"
#include "harness/sparse_buffer.hpp"
#include "harness/stream_rules.hpp"
#include "harness/text.hpp"
#include "harness/values.hpp"
