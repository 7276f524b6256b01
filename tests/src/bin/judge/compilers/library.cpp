// Draws in much of the C++ library: regular expressions, threads and exceptions.
#include <atomic>
#include <iostream>
#include <map>
#include <mutex>
#include <regex>
#include <stdexcept>
#include <thread>

thread_local std::string last_word;
std::atomic<long> matches;

int main() try {
  std::map<std::string, long double> seen;
  std::mutex lock;
  std::thread worker([&] {
    const std::regex pattern("([a-z]+)-[0-9]*");
    for (const char *word : {"one-1", "Two-2", "three-", "one-1"})
      if (std::regex_match(last_word = word, pattern)) {
        std::lock_guard<std::mutex> guard(lock);
        seen[last_word] += 0.7L * matches.fetch_add(1, std::memory_order_relaxed);
      }
  });
  worker.join();
  for (const auto &[word, weight] : seen)
    std::cout << word << ' ' << weight << '\n';
  if (!seen.count("Two-2"))
    throw std::runtime_error("no match");
} catch (const std::exception &error) {
  std::cout << error.what() << '\n';
}
