#include "words.h"

#include <sstream>

std::map<std::string, int> CountWords(const std::string& text) {
  std::map<std::string, int> counts;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) ++counts[word];
  return counts;
}
