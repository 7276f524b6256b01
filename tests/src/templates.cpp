// A large module as users' C++ makes them: mostly templates, exceptions and debug information.
#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <regex>
#include <sstream>
#include <unordered_map>
#include <utility>
#include <vector>

template <int N> struct Record {
  std::string name;
  long values[N + 1];
  bool operator<(const Record &other) const { return values[N] < other.values[N]; }
};

template <int N> std::string summarise(const std::vector<std::string> &words) {
  std::deque<Record<N>> queue;
  std::map<std::string, std::shared_ptr<Record<N>>> ordered;
  std::unordered_map<long, std::function<long(Record<N> &)>> actions;
  for (const std::string &word : words) {
    queue.push_back({word, {std::stol(word)}});
    ordered[word] = std::make_shared<Record<N>>(queue.front());
    actions[queue.back().values[0]] = [word](Record<N> &it) { return it.name.compare(word); };
  }
  std::vector<Record<N>> sorted(queue.begin(), queue.end());
  std::stable_sort(sorted.begin(), sorted.end());
  std::ostringstream out;
  for (Record<N> &record : sorted)
    out << actions.at(record.values[0])(record) << ordered.at(record.name)->name;
  return out.str();
}

template <int... N> std::string all(const std::vector<std::string> &words, std::integer_sequence<int, N...>) {
  return (summarise<N>(words) + ...);
}

std::string report(const std::vector<std::string> &words, const std::string &pattern) {
  return std::regex_replace(all(words, std::make_integer_sequence<int, 12>()), std::regex(pattern), "$1");
}
