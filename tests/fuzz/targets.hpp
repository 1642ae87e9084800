#pragma once

#include <string>

/// Gives `input` to one reader or parser, and uses what comes out. Any failure but an Error is a fault.
void run_fuzz_target(const std::string& target, const std::string& input);
