#include "analyzer/live/Terminal.h"
#include "llvm/ADT/StringExtras.h"
#include <climits>
#include <csignal>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

using namespace llvm;

namespace ct {

constexpr StringLiteral TakeScreen = "\x1b[?1049h\x1b[?25l",
                        GiveScreenBack = "\x1b[?25h\x1b[?1049l";

static std::atomic<bool> ScreenWasLent;

/// For Ctrl-Z and Ctrl-\, which would otherwise leave the shell on our screen.
static void lendScreen(int Signal) {
  std::ignore = write(STDOUT_FILENO, GiveScreenBack.data(), GiveScreenBack.size());
  if (Signal == SIGQUIT) {
    std::signal(SIGQUIT, SIG_DFL);
    raise(SIGQUIT);
    return;
  }
  raise(SIGSTOP);
  std::ignore = write(STDOUT_FILENO, TakeScreen.data(), TakeScreen.size());
  ScreenWasLent = true;
}

void Terminal::open() {
  IsOpen = isatty(STDOUT_FILENO) && StringRef(getenv("TERM")) != "dumb";
  if (!IsOpen)
    return;
  for (int Signal : {SIGTSTP, SIGQUIT})
    std::signal(Signal, lendScreen);
  print(STDOUT_FILENO, TakeScreen);
}

void Terminal::close() {
  if (!std::exchange(IsOpen, false))
    return;
  print(STDOUT_FILENO, GiveScreenBack);
  for (int Signal : {SIGTSTP, SIGQUIT})
    std::signal(Signal, SIG_DFL);
}

void Terminal::draw(std::vector<Panel> Panels) {
  winsize Size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &Size) != 0 || !Size.ws_row || !Size.ws_col)
    Size = {.ws_row = 24, .ws_col = 80};
  // Terminals differ in what they do at the last column.
  const size_t Columns = std::max(Size.ws_col - 1, 1);
  const std::string Frame =
      "\x1b[H" + join(fitToScreen(std::move(Panels), Size.ws_row, Columns), "\x1b[K\r\n") +
      "\x1b[J";
  const std::string AtSize = Frame + utostr(Size.ws_row) + "x" + utostr(Size.ws_col);
  if (ScreenWasLent.exchange(false) || AtSize != Drawn)
    print(STDOUT_FILENO, Frame);
  Drawn = AtSize;
}

void Terminal::print(int Descriptor, StringRef Text) const {
  while (!Text.empty()) {
    const bool WasLeaving = Leaving;
    pollfd Ready{Descriptor, POLLOUT, 0};
    if (poll(&Ready, 1, /*timeout=*/2000) == 0) {
      if (WasLeaving)
        return;
      continue;
    }
    const ssize_t Length = write(Descriptor, Text.data(), std::min<size_t>(Text.size(), PIPE_BUF));
    if (Length < 0 && errno != EINTR && errno != EAGAIN)
      return;
    Text = Text.drop_front(std::max<ssize_t>(Length, 0));
  }
}

} // namespace ct
