appId: org.lockbench.app
directories:
  output: dist/package
  buildResources: build
files:
  - out/**
  - models/**
  - '!node_modules/onnxruntime-node/bin/*/{linux,win32}/**'
# The engine is a plain Node process that loads a native library and reads weights by byte range: all real files.
asar: false
npmRebuild: false
fileAssociations:
  - ext: lockbench
    name: Lockbench session
    role: Editor
mac:
  target:
    - target: dmg
      arch: arm64
  icon: build/icon.svg
  category: public.app-category.developer-tools
  minimumSystemVersion: '14.0' # ONNX Runtime's
  # Signed ad hoc, which is the least that Apple silicon runs. The hardened runtime would refuse such libraries.
  identity: '-'
  hardenedRuntime: false
