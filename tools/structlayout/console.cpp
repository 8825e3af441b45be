#include "console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "model/format.h"
#include "report/messages.h"

namespace structlayout {
namespace {

using Clock = std::chrono::steady_clock;

const Clock::time_point kStart = Clock::now();

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets variables.
  return value != nullptr ? value : "";
}

void print_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("file", {}, "cannot write the output: " + std::generic_category().message(errno),
                "check where it goes");
  }
}

bool wants_color(int stream, const std::string& color) {
  if (color != "auto") return color == "always";
  return isatty(stream) != 0 && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

void print_messages(const Diagnostics& diagnostics, const std::string& color) {
  Output out{.color = wants_color(STDERR_FILENO, color)};
  write_messages_text(diagnostics, out);
  print_to_stderr(out.text);
}

std::size_t terminal_width() {
  winsize size{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0;
  return known ? std::clamp<std::size_t>(size.ws_col, 40, 160) : 80;
}

void show_progress(std::size_t done, std::size_t total) {
  if (Clock::now() - kStart < std::chrono::milliseconds(300) || isatty(STDERR_FILENO) == 0) return;
  print_to_stderr(done == total ? "\r\033[K" : text("\rparsed {} of {}", done, total));
}

}  // namespace structlayout
