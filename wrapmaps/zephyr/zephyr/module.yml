name: ct-instrument
build:
  cmake: .
  kconfig: Kconfig
