name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Test on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      # As root, it installs the system's libraries and the .deb, which it then runs as another user.
      - name: Every check
        if: runner.os == 'Linux'
        run: sudo --set-home env "PATH=$PATH" .ci/run

      # The other tests read /proc, or need an X display or a POSIX shell.
      - name: The checks that any system can run
        if: runner.os != 'Linux'
        run: |
          npm run lint
          npm run typecheck
          npm run test:unit -- test/core/ parser.test recordings.test

      - uses: actions/upload-artifact@v5
        if: failure()
        with:
          name: test-results-${{ matrix.os }}
          path: test-results
          if-no-files-found: ignore

  package:
    name: Package on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      # Apart from the next steps, so that no dependency's install script sees a certificate.
      - name: Set up
        run: npm run setup

      - name: Build for Linux
        if: runner.os == 'Linux'
        run: npm run package -- deb tar.gz appimage

      - name: Build for macOS, signed and notarised if the secrets are set
        if: runner.os == 'macOS'
        run: npm run package
        env:
          CSC_LINK: ${{ github.event_name != 'pull_request' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ github.event_name != 'pull_request' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ github.event_name != 'pull_request' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ github.event_name != 'pull_request' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ github.event_name != 'pull_request' && secrets.APPLE_TEAM_ID || '' }}
          # A pull request has no certificate, but Apple silicon needs at least the ad hoc signature.
          CSC_FOR_PULL_REQUEST: true

      - name: Build for Windows, signed if the secrets are set
        if: runner.os == 'Windows'
        run: npm run package
        env:
          WIN_CSC_LINK: ${{ github.event_name != 'pull_request' && secrets.WINDOWS_CERTIFICATE || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ github.event_name != 'pull_request' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}

      - name: Install and smoke-test the .deb, the tar.gz and the AppImage
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes ./dist/*.deb xvfb
          npm run smoke -- /usr/bin/signalbox

          # The other two have no setuid helper, so their sandbox needs the namespaces that Ubuntu restricts.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          tar --extract --file dist/*.tar.gz --directory "$RUNNER_TEMP"
          npm run smoke -- "$RUNNER_TEMP"/signalbox-*/signalbox
          npm run smoke -- dist/*.AppImage

      - name: Install and smoke-test both disk images
        if: runner.os == 'macOS'
        run: |
          for arch in arm64 x64; do
            app="$RUNNER_TEMP/$arch/Signalbox.app"
            hdiutil attach dist/*-"$arch".dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
            ditto "$RUNNER_TEMP/image/Signalbox.app" "$app"
            hdiutil detach "$RUNNER_TEMP/image"
            codesign --verify --deep --strict "$app"
            npm run smoke -- "$app/Contents/Resources/bin/signalbox"
          done

      - name: Install and smoke-test the installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = Join-Path $env:RUNNER_TEMP Signalbox
          Start-Process (Get-Item dist/*.exe).FullName -ArgumentList '/S', "/D=$folder" -Wait
          if ([Environment]::GetEnvironmentVariable('Path', 'User') -split ';' -notcontains "$folder\bin") {
            throw 'The signalbox command is not on the PATH.'
          }
          node scripts/smoke.js "$folder\bin\signalbox.cmd"

      - uses: actions/upload-artifact@v5
        with:
          name: signalbox-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*.AppImage
            dist/*.dmg
            dist/*.exe
          compression-level: 0
          if-no-files-found: error
