// The sources that are read through a file descriptor: serial devices, pipes and sockets.
#include "analyzer/server/ByteSource.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

using namespace llvm;

namespace ct {
namespace {

class DescriptorSource : public Connection {
public:
  DescriptorSource(int Descriptor, std::string Name, bool Listening = false)
      : Descriptor(Descriptor), Name(std::move(Name)), Listening(Listening) {}
  ~DescriptorSource() override { close(Descriptor); }

  std::string name() const override { return Name; }

  Expected<std::optional<size_t>> read(MutableArrayRef<char> Buffer,
                                       std::chrono::milliseconds Patience) override {
    pollfd Ready{Descriptor, POLLIN, 0};
    if (poll(&Ready, 1, int(Patience.count())) <= 0)
      return 0;
    if (Listening)
      return acceptConnection();
    ssize_t Length = ::read(Descriptor, Buffer.data(), Buffer.size());
    if (Length > 0)
      return size_t(Length);
    // A device that was unplugged and a sender that was killed have ended their streams too.
    if (Length == 0 || errno == EIO || errno == ECONNRESET)
      return std::nullopt;
    return nothingYet();
  }

  bool write(StringRef Bytes) override {
    while (!Bytes.empty()) {
      ssize_t Length =
          sys::RetryAfterSignal(-1, send, Descriptor, Bytes.data(), Bytes.size(), MSG_NOSIGNAL);
      if (Length < 0)
        return false;
      Bytes = Bytes.drop_front(Length);
    }
    // Short requests and replies take turns, so neither side should wait to gather more.
    int On = 1;
    for (int Option : {TCP_NODELAY, TCP_QUICKACK})
      setsockopt(Descriptor, IPPROTO_TCP, Option, &On, sizeof On);
    return true;
  }

private:
  Expected<std::optional<size_t>> nothingYet() const {
    if (errno == EINTR || errno == EAGAIN || errno == ECONNABORTED)
      return 0;
    return createStringError("cannot read " + Name + ": " + sys::StrError());
  }

  Expected<std::optional<size_t>> acceptConnection() {
    int Accepted = accept(Descriptor, nullptr, nullptr);
    if (Accepted < 0)
      return nothingYet();
    close(std::exchange(Descriptor, Accepted));
    Listening = false;
    return 0;
  }

  int Descriptor;
  std::string Name;
  bool Listening;
};

Error failure(const Twine &What) {
  std::string Cause = sys::StrError();
  return createStringError("cannot " + What + ": " + Cause);
}

constexpr std::pair<unsigned, speed_t> BaudRates[] = {
    {1200, B1200},       {2400, B2400},       {4800, B4800},       {9600, B9600},
    {19200, B19200},     {38400, B38400},     {57600, B57600},     {115200, B115200},
    {230400, B230400},   {460800, B460800},   {500000, B500000},   {921600, B921600},
    {1000000, B1000000}, {1500000, B1500000}, {2000000, B2000000}, {3000000, B3000000},
    {4000000, B4000000}};

std::string localAddress(int Socket) {
  sockaddr_storage Storage{};
  socklen_t Size = sizeof Storage;
  auto *Address = reinterpret_cast<sockaddr *>(&Storage);
  char Host[NI_MAXHOST] = "", Port[NI_MAXSERV] = "";
  getsockname(Socket, Address, &Size);
  getnameinfo(Address, Size, Host, sizeof Host, Port, sizeof Port, NI_NUMERICHOST | NI_NUMERICSERV);
  return formatv(Storage.ss_family == AF_INET6 ? "[{0}]:{1}" : "{0}:{1}", Host, Port);
}

bool startListening(int Socket, const addrinfo &Address) {
  int On = 1;
  setsockopt(Socket, SOL_SOCKET, SO_REUSEADDR, &On, sizeof On);
  return bind(Socket, Address.ai_addr, Address.ai_addrlen) == 0 && listen(Socket, 1) == 0;
}

Expected<std::unique_ptr<Connection>> openTcp(StringRef Where, bool Listen) {
  auto [Host, Port] = Where.contains(':') ? Where.rsplit(':') : std::pair(StringRef(), Where);
  if (uint16_t Number; Port.getAsInteger(10, Number))
    return createStringError("'" + Where + "' names no TCP port; write PORT or ADDRESS:PORT, " +
                             "with a port up to 65535");
  std::string Name = Host.empty() ? "127.0.0.1" : Host.trim("[]").str();
  addrinfo Hints{}, *Addresses = nullptr;
  Hints.ai_socktype = SOCK_STREAM;
  if (int Code = getaddrinfo(Name.c_str(), Port.str().c_str(), &Hints, &Addresses))
    return createStringError("cannot find the address '" + Name + "': " + gai_strerror(Code));
  std::unique_ptr<addrinfo, void (*)(addrinfo *)> Owned(Addresses, freeaddrinfo);

  for (addrinfo *Address = Addresses; Address; Address = Address->ai_next) {
    int Socket = socket(Address->ai_family, SOCK_STREAM, 0);
    if (Socket < 0)
      continue;
    if (Listen && startListening(Socket, *Address))
      return std::make_unique<DescriptorSource>(Socket, localAddress(Socket), true);
    if (!Listen && connect(Socket, Address->ai_addr, Address->ai_addrlen) == 0)
      return std::make_unique<DescriptorSource>(Socket, (Name + ":" + Port).str());
    close(Socket);
  }
  return failure((Listen ? "listen on " : "connect to ") + Name + ":" + Port);
}

} // namespace

OpenedSource openSerial(StringRef Device, unsigned Baud) {
  const auto *Rate = find_if(BaudRates, [&](auto Entry) { return Entry.first == Baud; });
  if (Rate == std::end(BaudRates))
    return createStringError(formatv("{0} is not a standard baud rate; use one of {1}", Baud,
                                     make_first_range(BaudRates)));
  int Descriptor = open(Device.str().c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK);
  if (Descriptor < 0)
    return failure("open " + Device);
  auto Source = std::make_unique<DescriptorSource>(Descriptor, Device.str());
  termios Settings;
  if (tcgetattr(Descriptor, &Settings) != 0)
    return createStringError(Device + " is not a serial device; use --pipe for a pipe or file");
  cfmakeraw(&Settings);
  Settings.c_iflag &= ~IXOFF;
  Settings.c_cflag = (Settings.c_cflag | CLOCAL | CREAD) & ~(CSTOPB | CRTSCTS);
  cfsetspeed(&Settings, Rate->second);
  if (tcsetattr(Descriptor, TCSANOW, &Settings) != 0)
    return failure("set up " + Device);
  return Source;
}

OpenedSource openPipe(StringRef Path) {
  if (Path == "-")
    return std::make_unique<DescriptorSource>(STDIN_FILENO, "standard input");
  if (mkfifo(Path.str().c_str(), 0600) != 0 && errno != EEXIST)
    return failure("make the pipe " + Path);
  int Descriptor = open(Path.str().c_str(), O_RDONLY | O_NONBLOCK);
  if (Descriptor < 0)
    return failure("open " + Path);
  return std::make_unique<DescriptorSource>(Descriptor, Path.str());
}

OpenedSource listenOnTcp(StringRef Where) { return openTcp(Where, true); }
Expected<std::unique_ptr<Connection>> connectToTcp(StringRef Where) {
  return openTcp(Where, false);
}

} // namespace ct
