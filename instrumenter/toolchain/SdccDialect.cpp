#include "instrumenter/toolchain/SdccDialect.h"
#include "instrumenter/toolchain/GnuOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace ct {
namespace {

constexpr StringLiteral SdccQualifiers =
    "__data __idata __pdata __xdata __code __near __far __banked __nonbanked __critical "
    "__interrupt __reentrant __trap __shadowregs __wparam __smallc __raisonance __iar __cosmic "
    "__z88dk_fastcall __z88dk_callee __z88dk_params_offset(...) __z88dk_shortcall(...) "
    "__preserves_regs(...) __sdcccall(...) __interrupt<value> __using<value> __at<value>";

constexpr std::pair<StringLiteral, StringLiteral> SdccForms[] = {
    {"__bit", "_Bool"},
    {"__sbit", "volatile _Bool"},
    {"__sfr", "volatile unsigned char"},
    {"__sfr16", "volatile unsigned int"},
    {"__sfr32", "volatile unsigned long"},
    {"__asm ... __endasm", "__asm__(\"\")"},
    {"__naked", "__attribute__((__naked__))"},
    // SDCC allows C in such a body, and Clang does not.
    {"__naked ... { ... }", "__attribute__((__naked__)) { }"},
    // SDCC has checked it, with the sizes that it alone knows.
    {"_Static_assert(...)", ""},
};

/// The registers that compiled code uses, by the names that assembly has for them.
struct SdccRegisters {
  /// `name=registers`, with a letter for each register.
  StringLiteral Names;
  /// Instructions that set their first operand without reading it.
  StringLiteral Loads;
};
constexpr SdccRegisters Mcs51Registers = {
    "a=a acc=a b=b ab=ab dptr=lh dpl=l dph=h r0=0 r1=1 r2=2 r3=3 r4=4 r5=5 r6=6 r7=7 "
    "ar0=0 ar1=1 ar2=2 ar3=3 ar4=4 ar5=5 ar6=6 ar7=7 sp=s _bp=s",
    "mov movx movc clr pop"};
constexpr SdccRegisters Stm8Registers = {"a=a x=lh xl=l xh=h y=mn yl=m yh=n sp=s",
                                         "ld ldw ldf clr clrw pop popw"};

bool continuesName(char C) { return isAlnum(C) || C == '_'; }

/// The first register that `Assembly` reads before it has set it, or nothing.
std::string inheritedRegister(StringRef Assembly, const SdccRegisters &Chip) {
  std::string Set;
  const std::string Lower = Assembly.lower();
  for (StringRef Line : split(Lower, '\n')) {
    Line = Line.split(';').first;
    Line = Line.substr(Line.rfind(':') + 1).ltrim();
    const StringRef Operation = Line.take_while(continuesName);
    const StringRef Target = Line.drop_front(Operation.size()).split(',').first.trim();
    // What is pushed is only being kept safe.
    if (Operation.starts_with("push"))
      continue;
    std::string Loaded;
    for (StringRef Rest = Line; !(Rest = Rest.drop_until(continuesName)).empty();) {
      const StringRef Word = Rest.take_while(continuesName);
      Rest = Rest.drop_front(Word.size());
      for (StringRef Entry : split(Chip.Names, ' ')) {
        const auto [Name, Registers] = Entry.split('=');
        if (Name != Word)
          continue;
        if (Word.data() == Target.data() && Word == Target && isOneOf(Operation, Chip.Loads))
          Loaded += Registers;
        else if (Registers.find_first_not_of(Set) != StringRef::npos)
          return Word.str();
      }
    }
    Set += Loaded;
  }
  return "";
}

/// The text of each `__asm ... __endasm` and `__asm__("...")`, with an instruction a line.
std::vector<std::string> assemblyIn(StringRef Code) {
  std::vector<std::string> Blocks;
  while (!(Code = Code.split("__asm").second).empty()) {
    std::string &Block = Blocks.emplace_back();
    if (!Code.starts_with("__")) {
      // The preprocessor joins the lines of a macro with this byte.
      Block = Code.split("__endasm").first;
      std::replace(Block.begin(), Block.end(), '\x87', '\n');
      continue;
    }
    for (Code = Code.split('(').second.ltrim(); Code.consume_front("\""); Code = Code.ltrim())
      for (; !Code.empty() && !Code.consume_front("\""); Code = Code.drop_front())
        Block += !Code.consume_front("\\") ? Code[0] : Code.starts_with("n") ? '\n' : ' ';
  }
  return Blocks;
}

/// Whether `Keyword` stands in the head of any declaration of the function.
bool isDeclaredWith(const FunctionText &F, StringRef Keyword) {
  const Regex Head("(^|[^[:alnum:]_])" + Regex::escape(F.Name) + "[[:space:]]*\\(");
  const StringRef Text(F.Before.data(), F.Before.size() + F.Definition.size());
  for (size_t At = Text.find(Keyword); At != StringRef::npos; At = Text.find(Keyword, At + 1))
    if (Head.match(Text.slice(Text.find_last_of(";{}", At) + 1, At)))
      return true;
  return false;
}

/// The names in the last `#pragma NAME a, b` of `Text`, or in all of them.
Words pragmaOperands(StringRef Text, StringRef Name, bool OnlyLast) {
  Words Names;
  while (!(Text = Text.split(("#pragma " + Name + " ").str()).second).empty()) {
    SmallVector<StringRef> Found;
    SplitString(Text.split('\n').first, Found, ", \t\r");
    if (OnlyLast)
      Names.clear();
    Names.insert(Names.end(), Found.begin(), Found.end());
  }
  return Names;
}

/// Whether an 8051's register or bit at this address is one that compiled code works with: DPL,
/// DPH, PSW but for its two free flags, ACC or B.
bool isWorkingRegister(unsigned Address, bool IsBit) {
  if (IsBit)
    return is_contained({0xD0U, 0xE0U, 0xF0U}, Address & ~7U) && Address != 0xD1 && Address != 0xD5;
  return is_contained({0x82U, 0x83U, 0x8382U, 0xD0U, 0xE0U, 0xF0U}, Address);
}

/// The first name in the function that is declared as such a register, or nothing.
std::string namedRegister(const FunctionText &F) {
  const Regex Declaration("^__s(fr|fr16|bit)[[:space:]]+__at[[:space:](]*(0[xX][0-9A-Fa-f]+|[0-9]+)"
                          "[uU) ]*([+^|][ (]*([0-7]))?[[:space:])]*([A-Za-z_][A-Za-z0-9_]*)");
  const StringRef Text(F.Before.data(), F.Before.size() + F.Definition.size());
  for (size_t At = Text.find("__s"); At != StringRef::npos; At = Text.find("__s", At + 1)) {
    SmallVector<StringRef> Parts;
    unsigned Address = 0, Bit = 0;
    if (!Declaration.match(Text.slice(At, Text.find(';', At)), &Parts) ||
        Parts[2].getAsInteger(0, Address) || (!Parts[4].empty() && Parts[4].getAsInteger(0, Bit)))
      continue;
    if (isWorkingRegister(Address + Bit, Parts[1] == "bit") &&
        Regex(("[^[:alnum:]_.]" + Parts[5] + "[^[:alnum:]_]").str()).match(F.Definition))
      return Parts[5].str();
  }
  return "";
}

std::string whyProbesBreak(const FunctionText &F, const SdccRegisters &Chip,
                           const Words &CalleeSaves) {
  const std::vector<std::string> Blocks = assemblyIn(F.Definition);
  for (const std::string &Block : Blocks) {
    if (std::string Register = inheritedRegister(Block, Chip); !Register.empty())
      return "its assembly takes '" + Register + "' from earlier code, and a probe may change it";
    if (Regex("^([^;]*:)?[ \t]*(ret[if]?|iret)[ \t\r]*(;|$)", Regex::Newline | Regex::IgnoreCase)
            .match(Block))
      return "its assembly returns, past a stack frame that probes may need";
  }

  if (const StringRef Code = F.Definition;
      !Blocks.empty() && !Code.contains("return") &&
      !Code.split('(').first.rsplit(F.Name).first.rtrim().ends_with("void"))
    return "a probe may overwrite the result that its assembly leaves";
  if (std::string Register = namedRegister(F); !Register.empty())
    return "it uses the processor's register '" + Register + "', which a probe may change";

  const bool IsHandler = isDeclaredWith(F, "__interrupt");
  if (Words Unsaved = pragmaOperands(F.Before, "exclude", /*OnlyLast=*/true);
      IsHandler && !Unsaved.empty() && Unsaved[0] != "none")
    return "`#pragma exclude` keeps it from saving the registers that a probe may change";
  if (!F.GetsCalls || IsHandler)
    return "";
  const std::string Remedy = "; give it `probe: flag` and `calls: false` in a rule";
  if (isDeclaredWith(F, "__using"))
    return "a call would overwrite register bank 0, which it does not use" + Remedy;
  if (is_contained(CalleeSaves, F.Name) ||
      is_contained(pragmaOperands(F.Before, "callee_saves", /*OnlyLast=*/false), F.Name))
    return "a call would overwrite registers that it must save for its callers" + Remedy;
  return "";
}

} // namespace

void addSdccDialect(const PredefinedMacros &Defined, const CompilerCommand &Command,
                    CompilerFacts &Facts) {
  for (StringRef Qualifier : split(SdccQualifiers, ' '))
    Facts.FamilyKeywords[Qualifier.str()] = "";
  for (const auto &[Written, Read] : SdccForms)
    Facts.FamilyKeywords[Written.str()] = Read;

  // Of Clang's targets this has SDCC's sizes: 16-bit int, 32-bit double, and no padding.
  Facts.Triple = "avr-unknown-none-elf";
  if (Defined.has("__SDCC_CHAR_UNSIGNED"))
    Facts.ParseFlags.push_back("-funsigned-char");
  Facts.ParseFlags.push_back("-fshort-enums");
  Facts.Can.RefuseMixedOperands = true;
  Facts.Can.MixDeclarations =
      Defined.number("__STDC_VERSION__") >= 199901 && Defined.number("__SDCC_VERSION_MAJOR") >= 4;

  const bool Is8051 = Defined.has("__SDCC_mcs51");
  if (Is8051) {
    Facts.AddressSpaces = {"data", "idata", "pdata", "xdata"};
    // The small model's own is the direct RAM, which programs fill. It may have no external RAM.
    Facts.CounterSpace = Defined.has("__SDCC_MODEL_SMALL") ? "idata" : "";
    Facts.PointerBytes = 3;
    Facts.Reentrant = " __reentrant";
    Facts.NoOverlayPragma = "#pragma nooverlay";
  } else if (!Defined.has("__SDCC_stm8")) {
    // Nothing is known here of its registers, or of where it keeps locals.
    Facts.Triple.clear();
    return;
  }
  Words CalleeSaves;
  for (const std::string &List : Command.values({"--callee-saves"}))
    for (StringRef Name : split(List, ','))
      CalleeSaves.push_back(Name.str());
  Facts.WhyUntouchable = [=, All = Command.has("--all-callee-saves")](const FunctionText &F) {
    return whyProbesBreak(F, Is8051 ? Mcs51Registers : Stm8Registers,
                          All ? Words{std::string(F.Name)} : CalleeSaves);
  };
}

} // namespace ct
