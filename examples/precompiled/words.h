#pragma once

#include <map>
#include <string>

std::map<std::string, int> CountWords(const std::string &text);
