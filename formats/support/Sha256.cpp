#include "formats/support/Sha256.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SHA256.h"
#include <array>
#include <cmath>
#include <fstream>
#include <vector>
#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

using namespace llvm;

namespace ct {
namespace {

/// Gives the next bytes, and none at the end. All but the last piece are whole blocks.
using NextPiece = function_ref<StringRef()>;

#ifdef __x86_64__
// LLVM's is portable C, at a fraction of the speed at which a capture is read.

constexpr size_t ShaBlockBytes = 64;

bool hasShaInstructions() {
  unsigned A = 0, B = 0, C = 0, D = 0;
  return __get_cpuid_count(7, 0, &A, &B, &C, &D) && (B & bit_SHA);
}

/// The standard's constants: the first bits after the point, of the roots of the first primes.
template <size_t Count>
std::array<uint32_t, Count> rootsOfPrimes(long double (*Root)(long double)) {
  std::array<uint32_t, Count> Bits{};
  size_t Found = 0;
  for (unsigned Number = 2; Found < Count; ++Number) {
    unsigned Divisor = 2;
    while (Number % Divisor)
      ++Divisor;
    if (Divisor == Number)
      Bits[Found++] = uint32_t(uint64_t(std::ldexp(Root(Number), 32)));
  }
  return Bits;
}

// NOLINTBEGIN(portability-simd-intrinsics)
[[gnu::target("sha,ssse3")]] void addShaBlocks(std::array<uint32_t, 8> &State, StringRef Bytes) {
  alignas(16) static const auto Constants = rootsOfPrimes<64>(cbrtl);
  const __m128i BigEndian = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
  auto &[A, B, C, D, E, F, G, H] = State;
  __m128i Abef = _mm_set_epi32(int(A), int(B), int(E), int(F));
  __m128i Cdgh = _mm_set_epi32(int(C), int(D), int(G), int(H));
  for (; Bytes.size() >= ShaBlockBytes; Bytes = Bytes.drop_front(ShaBlockBytes)) {
    const __m128i AbefBefore = Abef, CdghBefore = Cdgh;
    __m128i Words[4];
#pragma GCC unroll 16
    for (size_t Step = 0; Step < 16; ++Step) {
      __m128i &Now = Words[Step % 4];
      if (Step < 4) {
        const auto *Block = reinterpret_cast<const __m128i *>(Bytes.data());
        Now = _mm_shuffle_epi8(_mm_loadu_si128(Block + Step), BigEndian);
      } else {
        const __m128i Last = Words[(Step + 3) % 4];
        Now = _mm_add_epi32(_mm_sha256msg1_epu32(Now, Words[(Step + 1) % 4]),
                            _mm_alignr_epi8(Last, Words[(Step + 2) % 4], 4));
        Now = _mm_sha256msg2_epu32(Now, Last);
      }
      const __m128i Sum =
          _mm_add_epi32(Now, reinterpret_cast<const __m128i *>(Constants.data())[Step]);
      Cdgh = _mm_sha256rnds2_epu32(Cdgh, Abef, Sum);
      Abef = _mm_sha256rnds2_epu32(Abef, Cdgh, _mm_srli_si128(Sum, 8));
    }
    Abef = _mm_add_epi32(Abef, AbefBefore);
    Cdgh = _mm_add_epi32(Cdgh, CdghBefore);
  }
  uint32_t Lanes[8];
  _mm_storeu_si128(reinterpret_cast<__m128i *>(Lanes), Abef);
  _mm_storeu_si128(reinterpret_cast<__m128i *>(Lanes + 4), Cdgh);
  State = {Lanes[3], Lanes[2], Lanes[7], Lanes[6], Lanes[1], Lanes[0], Lanes[5], Lanes[4]};
}
// NOLINTEND(portability-simd-intrinsics)

std::string sha256ByInstructions(NextPiece Next) {
  static const auto Start = rootsOfPrimes<8>(sqrtl);
  std::array<uint32_t, 8> State = Start;
  uint64_t Size = 0;
  std::string Tail;
  for (StringRef Piece = Next(); !Piece.empty(); Piece = Next()) {
    addShaBlocks(State, Piece);
    Size += Piece.size();
    Tail = Piece.take_back(Piece.size() % ShaBlockBytes);
  }
  Tail += '\x80';
  Tail.resize(alignTo(Tail.size() + sizeof Size, ShaBlockBytes));
  support::endian::write64be(&Tail[Tail.size() - sizeof Size], Size * 8);
  addShaBlocks(State, Tail);
  std::string Hex;
  for (uint32_t Word : State)
    Hex += utohexstr(Word, /*LowerCase=*/true, /*Width=*/8);
  return Hex;
}
#endif

std::string sha256OfPieces(NextPiece Next) {
#ifdef __x86_64__
  if (static const bool IsQuick = hasShaInstructions(); IsQuick)
    return sha256ByInstructions(Next);
#endif
  SHA256 Sum;
  for (StringRef Piece = Next(); !Piece.empty(); Piece = Next())
    Sum.update(Piece);
  return toHex(Sum.final(), /*LowerCase=*/true);
}

} // namespace

std::string sha256Of(StringRef Bytes) {
  return sha256OfPieces([&] { return std::exchange(Bytes, {}); });
}

std::string sha256OfFile(StringRef Path, uint64_t Size) {
  if (!sys::fs::is_regular_file(Path))
    return "";
  std::ifstream File(Path.str(), std::ios::binary);
  std::vector<char> Piece(size_t(1) << 16);
  const std::string Sum = sha256OfPieces([&] {
    File.read(Piece.data(), std::streamsize(std::min<uint64_t>(Piece.size(), Size)));
    Size -= File.gcount();
    return StringRef(Piece.data(), File.gcount());
  });
  return File.is_open() && !File.bad() ? Sum : "";
}

} // namespace ct
